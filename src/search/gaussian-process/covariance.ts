import { Cholesky } from '../../base/cholesky.ts'
import type { Domain, Point } from '../domain.ts'

/** The share of the signal's variance that is a sum of one smooth trend for each axis. */
const ADDITIVE = 0.65

/** How the loss varies over a domain. */
export interface Hyperparameters {
  /** One over the squared length scale of each axis. */
  readonly relevance: Float64Array
  /** The variance of the noise, as a share of the signal's. */
  readonly noise: number
}

/**
 * Correlations with a list of points, in two parts. Matérn 5/2 over all axes knows only about the
 * neighbourhood of a trial. A trend along each axis carries what a trial shows of one parameter to
 * all others with a like value; its kernel is Parzen's window, a cubic, which is quick to compute.
 *
 * Two different choices are one unit apart. An axis that a point lacks counts as the middle of its
 * range, or as one more choice.
 */
export class Covariance {
  readonly size: number
  readonly #ordered: readonly boolean[]
  readonly #points: readonly Point[]
  /** The points' coordinates, one point after the other. */
  readonly #coordinates: Float64Array
  /** Those of the point that `row` was last given. */
  readonly #own: Float64Array

  constructor(domain: Domain, points: readonly Point[]) {
    const axes = domain.axes.length
    this.size = points.length
    this.#ordered = domain.axes.map(({ ordered }) => ordered)
    this.#points = points
    this.#own = new Float64Array(axes)
    this.#coordinates = new Float64Array(points.length * axes)
    for (let i = 0; i < points.length; i++) this.#write(points[i], this.#coordinates, i * axes)
  }

  /**
   * Writes the correlations of `point` with as many points as `values` has room for, and to
   * `slopes` their derivatives by the squared distance.
   */
  row(point: Point, relevance: Float64Array, values: Float64Array, slopes: Float64Array): void {
    const coordinates = this.#coordinates
    const own = this.#own
    const axes = own.length
    this.#write(point, own, 0)
    for (let i = 0, at = 0; i < values.length; i++) {
      let squared = 0
      let drop = 0
      for (let axis = 0; axis < axes; axis++, at++) {
        const gap = gapBetween(own[axis], coordinates[at])
        squared += relevance[axis] * (gap * gap)
        drop += gap * gap * (2 - gap)
      }
      const distance = Math.sqrt(5 * squared)
      const decay = (1 - ADDITIVE) * Math.exp(-distance)
      const trends = ADDITIVE * (1 - (0.75 * drop) / axes)
      values[i] = (1 + distance + (distance * distance) / 3) * decay + trends
      slopes[i] = (-5 / 6) * (1 + distance) * decay
    }
  }

  /** Factors the points' own matrix. `doubts` are variances that single points add to the noise. */
  factor(
    { relevance, noise }: Hyperparameters,
    doubts: readonly number[],
  ): { cholesky: Cholesky; slopes: Float64Array } {
    const { size } = this
    const matrix = new Float64Array(size * size)
    const slopes = new Float64Array(size * size)
    for (let i = 0; i < size; i++) {
      const at = i * size
      this.row(this.#points[i], relevance, matrix.subarray(at, at + i), slopes.subarray(at))
      matrix[at + i] = 1 + noise + (doubts[i] ?? 0)
    }
    return { cholesky: new Cholesky(matrix, size), slopes }
  }

  /** For each axis, the sum over all pairs of their squared gap times their entry in `weights`. */
  weightedGaps(weights: Float64Array): Float64Array {
    const coordinates = this.#coordinates
    const axes = this.#own.length
    const sums = new Float64Array(axes)
    for (let i = 1; i < this.size; i++) {
      for (let j = 0; j < i; j++) {
        const weight = weights[i * this.size + j]
        for (let axis = 0; axis < axes; axis++) {
          const gap = gapBetween(coordinates[i * axes + axis], coordinates[j * axes + axis])
          sums[axis] += weight * gap * gap
        }
      }
    }
    return sums
  }

  /**
   * The derivatives, by each numeric coordinate of `point`, of the sum of its correlations times
   * `weights`. `slopes` are those that `row` wrote for it.
   */
  gradient(
    point: Point,
    relevance: Float64Array,
    slopes: Float64Array,
    weights: Float64Array,
  ): Float64Array {
    const coordinates = this.#coordinates
    const axes = point.length
    const perAxis = ADDITIVE / axes
    const gradient = new Float64Array(axes)
    for (let axis = 0; axis < axes; axis++) {
      const own = point[axis]
      if (!this.#ordered[axis] || Number.isNaN(own)) continue
      const stretch = 2 * relevance[axis]
      let sum = 0
      for (let i = 0, at = axis; i < weights.length; i++, at += axes) {
        const offset = own - coordinates[at]
        sum += weights[i] * offset * (stretch * slopes[i] - perAxis * (3 - 2.25 * Math.abs(offset)))
      }
      gradient[axis] = sum
    }
    return gradient
  }

  #write(point: Point, coordinates: Float64Array, at: number): void {
    for (let axis = 0; axis < point.length; axis++) {
      const absent = this.#ordered[axis] ? 0.5 : -1
      coordinates[at + axis] = Number.isNaN(point[axis]) ? absent : point[axis]
    }
  }
}

/** Numbers lie from 0 to 1, so only the indices of choices can be further apart. */
function gapBetween(a: number, b: number): number {
  const gap = Math.abs(a - b)
  // biome-ignore lint/complexity/useMathMinMax: it checks for NaN and −0, in the hottest loop
  return gap > 1 ? 1 : gap
}
