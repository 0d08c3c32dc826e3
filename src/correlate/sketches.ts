import { Random } from '../base/random.ts'
import { roundUp } from '../base/vectors.ts'
import type { Sieve, Workspace } from './workspace.ts'

/** The kernel works out 64 signs and compares all but the last. */
const SIGNS = 64
const BITS = 63
/** The chance of missing a pair that lies exactly at the threshold; a stronger pair's is less. */
const MISS = 0.01
const STREAMS_AT_ONCE = 128
/** The bytes of an outline, to which a rounded window is padded too. */
const LINE = 64
/** A stream's share of the table of counts, in bytes. */
const COUNTS = (9 * 128 * 3) / 8

/**
 * StatStream's structured sketches. Each of 63 random vectors of ±1 is one short vector, a basic
 * window long, repeated with random signs, so a step reads only the newest basic window. Only the sign
 * of each dot product is kept: two windows at an angle θ disagree in a sign with probability θ / π.
 * The pairs that disagree in few are then compared in 16 bits, first in outline and then whole.
 */
export function sketches(space: Workspace): Sieve {
  const { kernel, blocks, views, followers } = space
  const { run } = kernel
  const { step, window, threshold, seed } = space.settings
  const count = roundUp(space.streams.length, STREAMS_AT_ONCE)
  const random = new Random(seed, 'sketches')
  const reach = reachOf(threshold)
  const most = run.farthest()
  // A vector that summed to 0 would be blind to a price's trend, so all get the typical sum.
  const ones = Math.round((step + Math.sqrt(step)) / 2)
  const vectors = kernel.copyIn(shortVectors(step, ones, random))
  const signs = kernel.copyIn(new Float32Array(blocks * SIGNS).map(() => 2 * random.below(2) - 1))
  const shifts = space.allocate(blocks * 4)
  const planes = space.allocate(count * 8)
  const counts = space.allocate(count * COUNTS)
  const windowBytes = roundUp(window * 2, LINE)
  const kept = views.map(() => ({
    rounded: space.allocate(count * blocks * roundUp(step, 2) * 2),
    projections: space.allocate(count * blocks * SIGNS * 4),
    bits: space.allocate(count * 8),
    outlines: space.allocate(count * LINE),
    windows: space.allocate(count * windowBytes + LINE),
    full: false,
  }))
  return {
    slide(index, row, slot) {
      const { moments } = views[index]
      const { rounded, projections, bits, outlines, windows } = kept[index]
      run.roundBlocks(space.addressOf(row), moments, slot, rounded)
      run.project(rounded, moments, slot, vectors, projections)
      if (row + step < window) return
      kept[index].full = true
      const oldest = (slot + 1) % blocks
      run.roundWindows(moments, oldest, rounded, windows, outlines)
      run.sketch(moments, oldest, signs, 2 * ones - step, projections, bits, shifts)
      if (index === 0) run.tabulate(bits, planes, counts)
    },
    candidates(index, leader, first) {
      const { bits, outlines, windows, full } = kept[index]
      if (!full) return 0
      let near = run.nearSketches(bits + leader * 8, first, counts, reach, followers)
      near &&= run.nearOutlines(outlines + leader * LINE, kept[0].outlines, most, followers, near)
      near &&= run.nearWindows(
        windows + leader * windowBytes,
        kept[0].windows,
        most,
        followers,
        near,
      )
      return near
    },
  }
}

/** Each has `ones` of +1 among its −1. They are interleaved as the kernel reads them. */
function shortVectors(step: number, ones: number, random: Random): Int16Array {
  const vectors = new Int16Array(roundUp(step, 2) * SIGNS)
  const vector = new Int16Array(step).fill(-1).fill(1, 0, ones)
  for (let bit = 0; bit < SIGNS; bit++) {
    random.shuffle(vector)
    for (let at = 0; at < step; at++) vectors[(at & ~1) * SIGNS + 2 * bit + (at & 1)] = vector[at]
  }
  return vectors
}

/** The most signs in which a pair may disagree: a quantile of the binomial distribution. */
function reachOf(threshold: number): number {
  const chance = Math.acos(threshold) / Math.PI
  let exactly = (1 - chance) ** BITS
  let reach = 0
  for (let atMost = exactly; atMost < 1 - MISS; atMost += exactly) {
    exactly *= ((BITS - reach) / (reach + 1)) * (chance / (1 - chance))
    reach++
  }
  // A dot product of 0 gets its sign by rounding, so even equal streams may disagree.
  return Math.max(reach, 4)
}
