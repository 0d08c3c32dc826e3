// Correlations of many streams over sliding windows. shape.ts gives the memory layout.
// Arguments named `values` point at the first stream's part of a window or basic window.

export { nearSketches, tabulate } from './distances'
export { farthest, nearOutlines, nearWindows } from './near'
export { pack, productCandidates, updateProducts } from './products'
export { roundBlocks, roundWindows } from './rounded'
export { configure } from './shape'
export { project, sketch } from './sketches'

import {
  blockOf,
  blocks,
  MOMENT,
  SPREAD,
  step,
  streams,
  strength,
  stride,
  threshold,
  windowOf,
} from './shape'

/** Takes in each stream's next basic window. Sums run from a first value, so a constant gives 0. */
export function slide(values: usize, moments: usize, slot: usize): void {
  for (let stream: usize = 0; stream < streams; stream++, values += stride * 8) {
    summarise(values, blockOf(moments, stream, slot))
    mergeBlocks(windowOf(moments, stream))
  }
}

function summarise(values: usize, block: usize): void {
  const pivot = load<f64>(values)
  const pivots = f64x2.splat(pivot)
  let sums = f64x2.splat(0)
  let squares = sums
  // The first value adds nothing, so an odd step can start after it.
  for (let at = values + (step & 1) * 8, end = values + step * 8; at < end; at += 16) {
    const offsets = f64x2.sub(v128.load(at), pivots)
    sums = f64x2.add(sums, offsets)
    squares = f64x2.add(squares, f64x2.mul(offsets, offsets))
  }
  const sum = total(sums)
  store<f64>(block, pivot + sum / f64(step))
  store<f64>(block, total(squares) - (sum * sum) / f64(step), SPREAD)
}

function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1)
}

function mergeBlocks(window: usize): void {
  const pivot = load<f64>(window + MOMENT)
  let sum = 0.0
  let between = 0.0
  let within = 0.0
  for (let block = window + MOMENT; block <= window + blocks * MOMENT; block += MOMENT) {
    const offset = load<f64>(block) - pivot
    sum += offset
    between += offset * offset
    within += load<f64>(block, SPREAD)
  }
  const squares = within + f64(step) * (between - (sum * sum) / f64(blocks))
  store<f64>(window, pivot + sum / f64(blocks))
  store<f64>(window, squares > 0 && isFinite(squares) ? sqrt(squares) : f64.NaN, SPREAD)
}

/**
 * Keeps those of the u32[count] `followers` whose correlation with the leader reaches the threshold,
 * writes these to the f64[] `correlations`, and returns how many there are.
 */
export function check(
  leader: usize,
  leaderValues: usize,
  leaderMoments: usize,
  values: usize,
  moments: usize,
  followers: usize,
  count: usize,
  correlations: usize,
): usize {
  const own = windowOf(leaderMoments, leader)
  const ownValues = leaderValues + leader * stride * 8
  let kept: usize = 0
  for (let at = followers; at < followers + count * 4; at += 4) {
    const follower = usize(load<u32>(at))
    const other = windowOf(moments, follower)
    const otherValues = values + follower * stride * 8
    const product = centredDot(ownValues, load<f64>(own), otherValues, load<f64>(other))
    const correlation = product / load<f64>(own, SPREAD) / load<f64>(other, SPREAD)
    store<u32>(followers + kept * 4, follower)
    store<f64>(correlations + kept * 8, max(min(correlation, 1), -1))
    kept += usize(strength(correlation) >= threshold - ROUNDING)
  }
  return kept
}

/** Lets a threshold of 1 find equal streams. */
const ROUNDING: f64 = 1e-13

function centredDot(a: usize, meanA: f64, b: usize, meanB: f64): f64 {
  const end = a + blocks * step * 8
  const centreA = f64x2.splat(meanA)
  const centreB = f64x2.splat(meanB)
  let even = f64x2.splat(0)
  let odd = even
  for (; a + 32 <= end; a += 32, b += 32) {
    const low = f64x2.mul(f64x2.sub(v128.load(a), centreA), f64x2.sub(v128.load(b), centreB))
    const high = f64x2.mul(
      f64x2.sub(v128.load(a, 16), centreA),
      f64x2.sub(v128.load(b, 16), centreB),
    )
    even = f64x2.add(even, low)
    odd = f64x2.add(odd, high)
  }
  let sum = total(f64x2.add(even, odd))
  for (; a < end; a += 8, b += 8) sum += (load<f64>(a) - meanA) * (load<f64>(b) - meanB)
  return sum
}
