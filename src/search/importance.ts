import { mean } from '../base/moments.ts'
import { countBelow } from '../base/ranks.ts'
import { clamp } from './axis.ts'
import { Domain } from './domain.ts'
import type { Params, Space } from './space.ts'

const MOST_USED = 10_000
const MOST_BINS = 16
const PASSES = 8
/** An effect counts only so far as it exceeds this many times what chance would explain. */
const CHANCE_MARGIN = 1.5
/** A bound on how often parameters that all do nothing seem to differ in importance. */
const FALSE_ALARMS = 0.2
/** No loss counts as further from the rest than this many times their interquartile range. */
const FARTHEST = 100

export interface Importance {
  readonly name: string
  /** Not negative. All of them sum to 1, or to 0 if no parameter has a visible effect. */
  readonly importance: number
}

/** One parameter's part in an additive model of the loss. */
interface Effect {
  /** Each trial's bin; −1 where it lacks the parameter. */
  readonly bins: Int32Array
  readonly counts: Float64Array
  /** What each bin adds to the loss. */
  readonly shifts: Float64Array
}

/**
 * The share of the explained variation in the trials' losses that each parameter accounts for, most
 * important first. All effects are fitted together, so a parameter gets no credit for having been
 * tried alongside a good one. A conditional parameter is judged on the trials that have it, and the
 * gap between branches goes to their parent. Trials without a finite loss are left out.
 */
export function parameterImportance(
  space: Space,
  trials: readonly { readonly params: Params; readonly loss: number }[],
): Importance[] {
  const domain = new Domain(space)
  const scored = trials.filter(({ loss }) => Number.isFinite(loss))
  const stride = Math.ceil(scored.length / MOST_USED)
  // An irrational stride thins evenly without falling in step with a grid's order.
  const used = scored.filter((_, index) => ((index * 0.754877666246693) % 1) * stride < 1)
  const points = used.map(({ params }) => domain.encode(params))
  const effects = domain.axes.map(({ ordered }, axis) =>
    effectOf(
      points.map((point) => point[axis]),
      ordered,
    ),
  )
  const residuals = tamed(new Float64Array(used.map(({ loss }) => loss)))
  let surprise = 0
  for (let pass = 0; pass < PASSES; pass++)
    for (const effect of effects) surprise = Math.max(surprise, refit(effect, residuals))
  // Shares sum to 1, so without this test the luckiest of the idle parameters would get it all.
  if (surprise < Math.sqrt(2 * Math.log(effects.length / FALSE_ALARMS)))
    return space.map(({ name }) => ({ name, importance: 0 }))
  const explained = effects.map(({ counts, shifts }) =>
    shifts.reduce((sum, shift, bin) => sum + counts[bin] * shift * shift, 0),
  )
  const total = explained.reduce((sum, part) => sum + part, 0) || 1
  return space
    .map(({ name }, axis) => ({ name, importance: explained[axis] / total }))
    .sort((a, b) => b.importance - a.importance)
}

/**
 * Losses on a scale that is straight among most of them and logarithmic beyond. As they are, one
 * diverged trial would be all the variation there is. As ranks, a setting so bad that the sampler
 * soon left it would count for less than the small differences among the many good trials.
 */
function tamed(losses: Float64Array): Float64Array {
  const sorted = losses.toSorted()
  const [least, low, high, most] = [0, 0.25, 0.75, 1].map(
    (share) => sorted[Math.round(share * (sorted.length - 1))],
  )
  const unit = high - low || most - least || 1
  return losses.map((loss) =>
    Math.asinh(clamp((loss - (low + high) / 2) / unit, -FARTHEST, FARTHEST)),
  )
}

/**
 * A choice has a bin for each value. A number's bins are halfway between equally full and equally
 * wide, so that the few trials far from the best do not vanish among the many near it.
 */
function effectOf(coordinates: readonly number[], ordered: boolean): Effect {
  const sorted = new Float64Array(coordinates.filter((value) => !Number.isNaN(value))).sort()
  const count = Math.min(MOST_BINS, Math.ceil(Math.cbrt(sorted.length)))
  const binned = ordered && new Set(sorted).size > count
  const indices = new Map<number, number>()
  const bins = coordinates.map((value) => {
    if (Number.isNaN(value)) return -1
    const key = binned
      ? Math.floor((count * (countBelow(sorted, value) / sorted.length + value)) / 2)
      : value
    if (!indices.has(key)) indices.set(key, indices.size)
    return indices.get(key) as number
  })
  const counts = new Float64Array(indices.size)
  for (const bin of bins) if (bin >= 0) counts[bin]++
  return { bins: new Int32Array(bins), counts, shifts: new Float64Array(indices.size) }
}

/**
 * Fits one effect to what the others leave, shrunk as James and Stein do. Gives how far it stands
 * above chance, in standard deviations of a normal distribution.
 */
function refit({ bins, counts, shifts }: Effect, residuals: Float64Array): number {
  const sums = new Float64Array(counts.length)
  const own: number[] = []
  for (let trial = 0; trial < bins.length; trial++) {
    if (bins[trial] < 0) continue
    residuals[trial] += shifts[bins[trial]]
    sums[bins[trial]] += residuals[trial]
    own.push(residuals[trial])
  }
  const centre = mean(own)
  const raw = sums.map((sum, bin) => sum / counts[bin] - centre)
  const between = raw.reduce((sum, shift, bin) => sum + counts[bin] * shift * shift, 0)
  const within = own.reduce((sum, value) => sum + (value - centre) * (value - centre), -between)
  const chance = (Math.max(0, within) / (own.length - counts.length)) * (counts.length - 1)
  const share = between > 1e-9 ? 1 - (CHANCE_MARGIN * chance) / between : 0
  shifts.set(raw.map((shift) => (share > 0 ? share * shift : 0)))
  for (let trial = 0; trial < bins.length; trial++)
    if (bins[trial] >= 0) residuals[trial] -= shifts[bins[trial]]
  // The cube root of a ratio of variances is nearly normal (Wilson and Hilferty).
  const spread = 2 / (9 * (counts.length - 1))
  return share > 0 ? (Math.cbrt(between / chance) - 1 + spread) / Math.sqrt(spread) : 0
}
