import type { Point } from '../domain.ts'
import type { Ranked } from '../ranking.ts'

const MOST_POINTS = 100
/** The variance, as a share of the signal's, of a loss that was estimated from a few folds. */
const PRUNED_DOUBT = 0.05
/** The warp is nearly straight up to this many times the median trial's gap to the best. */
const LINEAR_REACH = 1.5

/** What a Gaussian process learns from, best first. */
export interface Evidence {
  readonly points: readonly Point[]
  /**
   * Warped losses less the worst, which is what the process then expects far from all trials (De Ath
   * and others). Expecting the average would spend most trials on the corners of the space.
   */
  readonly values: Float64Array
  readonly doubts: readonly number[]
}

export function evidenceOf(all: readonly Ranked[]): Evidence {
  const ranked = nearTheBest(all)
  const warped = warp(ranked)
  const worst = warped[warped.length - 1]
  return {
    points: ranked.map(({ point }) => point),
    values: new Float64Array(warped.map((value) => value - worst)),
    doubts: ranked.map(({ pruned }) => (pruned ? PRUNED_DOUBT : 0)),
  }
}

/** The work grows with the number of trials cubed, and those around the best tell the most. */
function nearTheBest(ranked: readonly Ranked[]): readonly Ranked[] {
  if (ranked.length <= MOST_POINTS) return ranked
  const distances = ranked.map(({ point }) => squaredDistance(point, ranked[0].point))
  const radius = new Float64Array(distances).sort()[MOST_POINTS - 1]
  return ranked.filter((_, place) => distances[place] <= radius).slice(0, MOST_POINTS)
}

/** Over the axes that both points have. Different choices are 1 apart. */
function squaredDistance(a: Point, b: Point): number {
  let sum = 0
  for (let axis = 0; axis < a.length; axis++)
    sum += Math.min(1, (a[axis] - b[axis]) * (a[axis] - b[axis])) || 0
  return sum
}

/**
 * A logarithm keeps the differences among good trials and shrinks those among disasters, which
 * would otherwise be all that the process explains. Trials without a loss follow the worst in steps.
 */
function warp(ranked: readonly Ranked[]): number[] {
  const gaps = ranked.map(({ loss }) => loss - ranked[0].loss).filter(Number.isFinite)
  const unit = LINEAR_REACH * (gaps.slice(gaps.length >> 1).find((gap) => gap > 0) ?? 1)
  const values = gaps.map((gap) => Math.log1p(Math.min(gap / unit, 1e6)))
  const step = 1 / (ranked.length - gaps.length)
  for (let place = gaps.length; place < ranked.length; place++) {
    const tied = place > 0 && ranked[place].violation === ranked[place - 1].violation
    values.push((values.at(-1) ?? 0) + (tied ? 0 : step))
  }
  return values
}
