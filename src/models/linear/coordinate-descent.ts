import { Cholesky } from '../../base/cholesky.ts'
import type { Limits } from '../numeric/minimise.ts'
import { extrapolate } from './extrapolate.ts'
import type { SquaredError } from './squared-error.ts'

export interface Penalty {
  /** The factor of Σ |w|. */
  readonly l1: number
  /** The factor of Σ w² / 2. */
  readonly l2: number
  /** Whether coefficients may not be negative. */
  readonly positive: boolean
}

/** Passes over the features in use that follow each pass over all features. */
const ACTIVE_PASSES = 10
/** With dependent features in use, this sends a step far along the dependence, until one drops out. */
const DAMPING = 1e-10

/**
 * Minimises half the mean squared error plus a penalty, one coefficient at a time. Among collinear
 * features, such as the lags of a price, that alone takes thousands of passes. So it also solves for
 * all the features in use at once, as often as that costs no more than the passes do.
 */
export class CoordinateDescent {
  readonly #all: number[] = []

  /** A tolerance is a share of `spread`. */
  constructor(
    private readonly error: SquaredError,
    private readonly spread: number,
  ) {
    for (let feature = 0; feature < error.curvatures.length; feature++) {
      if (error.curvatures[feature] > Number.EPSILON) this.#all.push(feature)
    }
  }

  from(start: Float64Array, penalty: Penalty, limits: Limits): Float64Array {
    const { error } = this
    const all = this.#all
    const coefficients = start.slice()
    const enough = limits.tol * this.spread
    error.restart(coefficients)
    let credit = 0
    for (let passes = 0; passes < limits.max_iter; passes++) {
      const active = all.filter((feature) => coefficients[feature] !== 0)
      credit += ACTIVE_PASSES * active.length * error.stepCost
      if (credit >= error.hessianCost(active.length) + active.length ** 3 / 6) {
        credit -= this.#solveFor(active, penalty, coefficients)
      } else {
        passes += (this.#refine(active, penalty, coefficients, enough) * active.length) / all.length
      }
      if (!(this.#pass(all, penalty, coefficients) > enough)) break
    }
    return coefficients
  }

  /** Passes over the features in use, and jumps ahead if they converge slowly. Returns how many. */
  #refine(
    features: number[],
    penalty: Penalty,
    coefficients: Float64Array,
    enough: number,
  ): number {
    const points = [valuesOf(features, coefficients)]
    for (let count = 1; count <= ACTIVE_PASSES; count++) {
      if (!(this.#pass(features, penalty, coefficients) > enough)) return count
      points.push(valuesOf(features, coefficients))
    }
    const latest = points[ACTIVE_PASSES]
    const guess = extrapolate(points).map((value, at) => (value * latest[at] > 0 ? value : 0))
    const before = this.#objective(features, penalty, coefficients)
    this.#set(features, guess, coefficients)
    if (!(this.#objective(features, penalty, coefficients) < before)) {
      this.#set(features, latest, coefficients)
    }
    return ACTIVE_PASSES
  }

  /** Less a constant, when only these features are in use. */
  #objective(features: number[], { l1, l2 }: Penalty, coefficients: Float64Array): number {
    const { error } = this
    let objective = 0
    for (const feature of features) {
      const value = coefficients[feature]
      const slope = l2 * value - error.pull(feature) - error.covariances[feature]
      objective += (value * slope) / 2 + l1 * Math.abs(value)
    }
    return objective
  }

  #set(features: number[], values: Float64Array, coefficients: Float64Array): void {
    for (let at = 0; at < features.length; at++) {
      this.error.move(features[at], values[at] - coefficients[features[at]])
      coefficients[features[at]] = values[at]
    }
  }

  /** Puts each feature at its best value given the others. Returns the largest change in the fit. */
  #pass(features: number[], { l1, l2, positive }: Penalty, coefficients: Float64Array): number {
    const { error } = this
    let largest = 0
    for (let at = 0; at < features.length; at++) {
      const feature = features[at]
      const curvature = error.curvatures[feature]
      const pull = error.pull(feature) + curvature * coefficients[feature]
      const shrunk = pull > l1 ? pull - l1 : pull < -l1 && !positive ? pull + l1 : 0
      const best = shrunk / (curvature + l2)
      const change = best - coefficients[feature]
      if (change === 0) continue
      coefficients[feature] = best
      error.move(feature, change)
      largest = Math.max(largest, change * change * curvature)
    }
    return Math.sqrt(largest)
  }

  /**
   * While no sign changes the objective is a quadratic. This heads for its minimum, and wherever a
   * coefficient reaches zero on the way, goes on without it. Returns the multiplications spent.
   */
  #solveFor(features: number[], { l1, l2 }: Penalty, coefficients: Float64Array): number {
    const { error } = this
    const size = features.length
    const factor = new Cholesky(error.hessian(features), size, l2 + DAMPING)
    const values = valuesOf(features, coefficients)
    const pulls = features.map(
      (feature, at) => error.pull(feature) - l1 * Math.sign(values[at]) - l2 * values[at],
    )
    const step = new Float64Array(size)
    let spent = error.hessianCost(size) + size ** 3 / 6
    for (;;) {
      for (let at = 0; at < size; at++) step[at] = pulls[at]
      factor.solve(step)
      const blocked = firstToZero(values, step)
      const length = blocked < 0 ? 1 : -values[blocked] / step[blocked]
      for (let at = 0; at < size; at++) {
        values[at] = at === blocked ? 0 : values[at] + length * step[at]
        pulls[at] *= 1 - length
      }
      if (blocked < 0) break
      factor.drop(blocked)
      spent += 2 * size ** 2
    }
    this.#set(features, values, coefficients)
    return spent
  }
}

function valuesOf(features: readonly number[], coefficients: Float64Array): Float64Array {
  const values = new Float64Array(features.length)
  for (let at = 0; at < values.length; at++) values[at] = coefficients[features[at]]
  return values
}

/** The place of the value that a step takes across zero first, or -1. */
function firstToZero(values: Float64Array, step: Float64Array): number {
  let first = -1
  let least = 1
  for (let at = 0; at < values.length; at++) {
    const reach = -values[at] / step[at]
    if (!(reach > 0 && reach <= least)) continue
    least = reach
    first = at
  }
  return first
}
