import type { Cholesky } from '../../base/cholesky.ts'
import { dot } from '../../base/vectors.ts'
import { clamp } from '../axis.ts'
import type { Domain, Point } from '../domain.ts'
import { normalCdf, normalDensity } from '../normal.ts'
import { Ascent } from './ascent.ts'
import { Covariance, type Hyperparameters } from './covariance.ts'
import type { Evidence } from './evidence.ts'

const CLIMBING_STEPS = 10
/** Under noise the best trial need not have the best prediction, but one of these will. */
const CONTENDERS = 8
/** A process that is fitted to few trials is too sure of itself, so its variance is widened. */
const WIDENING = 2.4

/**
 * By how much a trial is expected to beat the best so far, under a Gaussian process. A running
 * trial is believed to end as predicted, which leaves little to expect near it.
 */
export class ExpectedImprovement {
  readonly #hyperparameters: Hyperparameters
  readonly #covariance: Covariance
  readonly #cholesky: Cholesky
  /** The predicted value is the sum of the correlations times these. */
  readonly #weights: Float64Array
  readonly #signal: number
  readonly #best: number
  // What the last prediction left behind, from which its gradient follows.
  readonly #row: Float64Array
  readonly #slopes: Float64Array
  #deviation = 0
  #z = 0

  constructor(
    domain: Domain,
    hyperparameters: Hyperparameters,
    { points, values, doubts }: Evidence,
    pending: readonly Point[],
  ) {
    this.#hyperparameters = hyperparameters
    this.#covariance = new Covariance(domain, [...points, ...pending])
    this.#cholesky = this.#covariance.factor(hyperparameters, doubts).cholesky
    this.#row = new Float64Array(this.#covariance.size)
    this.#slopes = new Float64Array(this.#covariance.size)
    const whitened = this.#cholesky.forward(values.slice())
    this.#signal = Math.sqrt(dot(whitened, whitened) / values.length) || 1
    this.#weights = this.#cholesky.backward(whitened)
    this.#best = Math.min(
      ...[...points.slice(0, CONTENDERS), ...pending].map((point) => this.#mean(point)),
    )
  }

  /** The logarithm, which still ranks points where the improvement itself would round to 0. */
  logAt(point: Point): number {
    const mean = this.#mean(point)
    const row = this.#cholesky.forward(this.#row)
    const unknown = WIDENING * Math.max(0, 1 - dot(row, row))
    this.#deviation = Math.sqrt(unknown + this.#hyperparameters.noise)
    const z = (this.#best - mean) / (this.#signal * this.#deviation)
    this.#z = z
    const standard = z > -4 ? Math.log(normalDensity(z) + z * normalCdf(z)) : logTail(z)
    return Math.log(this.#deviation) + standard
  }

  /**
   * The best point found by following the gradient from `start` along its numeric axes. `tolls` are
   * taken off the logarithm for each unit moved along each axis.
   */
  climb(start: Point, tolls: readonly number[]): Point {
    const point = [...start]
    const ascent = new Ascent(point.length, 0.03)
    let top = { point: start, score: -Infinity }
    let paid = 0
    for (let step = 0; step < CLIMBING_STEPS; step++) {
      const score = this.logAt(point) - paid
      if (score > top.score) top = { point: [...point], score }
      this.#gradient(point).forEach((slope, axis) => {
        const move = ascent.move(axis, slope - tolls[axis])
        if (move === 0) return
        const next = clamp(point[axis] + move, 0, 1)
        paid += tolls[axis] * (next - point[axis])
        point[axis] = next
      })
    }
    return top.point
  }

  #mean(point: Point): number {
    this.#covariance.row(point, this.#hyperparameters.relevance, this.#row, this.#slopes)
    return dot(this.#weights, this.#row)
  }

  /** Of `logAt`, at the point that it was last given. */
  #gradient(point: Point): Float64Array {
    const z = this.#z
    const deviation = this.#deviation
    // Φ(z) and φ(z) over φ(z) + z Φ(z), or the limits of these far below 0.
    const standard = normalDensity(z) + z * normalCdf(z)
    const byMean = (z > -4 ? normalCdf(z) / standard : -z) / (this.#signal * deviation)
    const byDeviation = (z > -4 ? normalDensity(z) / standard : z * z + 3) / deviation
    const byCorrelation = this.#cholesky.backward(this.#row)
    for (let i = 0; i < byCorrelation.length; i++) {
      const weight = i < this.#weights.length ? this.#weights[i] : 0
      byCorrelation[i] = -byMean * weight - (byDeviation * WIDENING * byCorrelation[i]) / deviation
    }
    const { relevance } = this.#hyperparameters
    return this.#covariance.gradient(point, relevance, this.#slopes, byCorrelation)
  }
}

/** The logarithm of φ(z) + z Φ(z) far below 0, where it tends to φ(z) / (z² + 3). */
function logTail(z: number): number {
  return -0.5 * z * z - Math.log((z * z + 3) * Math.sqrt(2 * Math.PI))
}
