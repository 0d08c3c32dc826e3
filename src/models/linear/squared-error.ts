import type { Problem, Response } from './problem.ts'
import { ThroughRows } from './through-rows.ts'

/** Half the mean squared error as coordinate descent sees it. */
export interface SquaredError {
  /** Each feature's `pull` while all coefficients are 0. */
  readonly covariances: Float64Array
  /** The second derivative by each coefficient. */
  readonly curvatures: Float64Array
  /** The multiplications in a `pull` and a `move`, roughly. */
  readonly stepCost: number
  /** Those in a `hessian` of so many features. */
  hessianCost(size: number): number
  /** Forgets all earlier moves. */
  restart(coefficients: Float64Array): void
  /** Minus the first derivative: the feature's covariance with the residuals. */
  pull(feature: number): number
  /** Takes note that a coefficient has changed. */
  move(feature: number, change: number): void
  /** The lower triangle of the second derivatives by these features. */
  hessian(features: readonly number[]): Float64Array
}

export function squaredErrorOf(problem: Problem, { covariances }: Response): SquaredError {
  const { gram } = problem.sums
  return gram ? new ThroughGram(gram, covariances) : new ThroughRows(problem, covariances)
}

class ThroughGram implements SquaredError {
  readonly curvatures: Float64Array
  readonly stepCost: number
  readonly #pulls: Float64Array

  constructor(
    private readonly gram: Float64Array,
    readonly covariances: Float64Array,
  ) {
    const width = covariances.length
    this.curvatures = new Float64Array(width)
    for (let at = 0; at < width; at++) this.curvatures[at] = gram[at * width + at]
    this.stepCost = width
    this.#pulls = new Float64Array(width)
  }

  hessianCost(size: number): number {
    return size ** 2 / 2
  }

  restart(coefficients: Float64Array): void {
    this.#pulls.set(this.covariances)
    for (let feature = 0; feature < coefficients.length; feature++) {
      if (coefficients[feature] !== 0) this.move(feature, coefficients[feature])
    }
  }

  pull(feature: number): number {
    return this.#pulls[feature]
  }

  move(feature: number, change: number): void {
    const { gram } = this
    const pulls = this.#pulls
    const first = feature * pulls.length
    for (let at = 0; at < pulls.length; at++) pulls[at] -= change * gram[first + at]
  }

  hessian(features: readonly number[]): Float64Array {
    const size = features.length
    const hessian = new Float64Array(size * size)
    for (let row = 0; row < size; row++) {
      const first = features[row] * this.covariances.length
      for (let at = 0; at <= row; at++) hessian[row * size + at] = this.gram[first + features[at]]
    }
    return hessian
  }
}
