import type { Random } from '../../base/random.ts'
import { type AgeCurve, ageAt } from './ages.ts'
import type { SlidingWindow } from './sliding-window.ts'

export interface Descent {
  readonly learning_rate: number
  readonly samples: number
  readonly alpha: number
  readonly ages: AgeCurve
}

/**
 * A linear model of how labels deviate from a window's centres, given how the features do. These
 * are its intercept, and they follow a price wherever it wanders.
 */
export class SlidingRegression {
  readonly #width: number
  /** Of the row that was scored last: its dense deviations, and the sum of all its squares. */
  readonly #deviations: Float64Array
  #square = 0

  /** It changes `coefficients`, outputs × features, in place. */
  constructor(
    private readonly window: SlidingWindow,
    private readonly coefficients: Float64Array,
    private readonly descent: Descent,
    private readonly random: Random,
  ) {
    this.#width = coefficients.length / window.outputs
    this.#deviations = new Float64Array(window.sums.length)
  }

  predict(row: number, into: Float64Array): void {
    const slot = this.window.visit(row)
    for (let output = 0; output < into.length; output++) {
      into[output] = this.window.labelCentre(output) + this.#score(slot, output)
    }
  }

  /** Takes a step on each of a few rows of the window, whose chances fall exponentially with age. */
  descend(): void {
    const { window, descent } = this
    for (let sample = 0; sample < descent.samples; sample++) {
      const slot = window.slotOf((ageAt(descent.ages, this.random.float()) * window.size) | 0)
      for (let output = 0; output < window.outputs; output++) this.#step(slot, output)
    }
  }

  /** The gradient is taken where the step ends, not where it starts, so no rate can overshoot. */
  #step(slot: number, output: number): void {
    const { window, coefficients, descent } = this
    const { denseFeatures, entries } = window.inputs
    const deviations = this.#deviations
    const rate = descent.learning_rate * window.weights[slot]
    const kept = 1 / (1 + rate * descent.alpha)
    const label = window.labels[slot * window.outputs + output] - window.labelCentre(output)
    const error = label - kept * this.#score(slot, output)
    const length = (rate * error) / (1 + rate * kept * this.#square)
    const first = output * this.#width
    for (let column = 0; column < deviations.length; column++) {
      const at = first + denseFeatures[column]
      coefficients[at] = (coefficients[at] + length * deviations[column]) * kept
    }
    if (entries.values.length === 0) return
    const row = window.rows[slot]
    for (let entry = entries.starts[row]; entry < entries.starts[row + 1]; entry++) {
      const at = first + entries.features[entry]
      coefficients[at] = (coefficients[at] + length * entries.values[entry]) * kept
    }
  }

  #score(slot: number, output: number): number {
    const { coefficients } = this
    const { dense, sums, share, rows, inputs } = this.window
    const { denseFeatures, entries } = inputs
    const deviations = this.#deviations
    const first = output * this.#width
    let score = 0
    let square = 0
    for (let column = 0, at = slot * sums.length; column < sums.length; column++, at++) {
      const deviation = dense[at] - sums[column] * share
      deviations[column] = deviation
      score += coefficients[first + denseFeatures[column]] * deviation
      square += deviation * deviation
    }
    if (entries.values.length > 0) {
      const { starts, features, values } = entries
      for (let entry = starts[rows[slot]]; entry < starts[rows[slot] + 1]; entry++) {
        score += coefficients[first + features[entry]] * values[entry]
        square += values[entry] * values[entry]
      }
    }
    this.#square = square
    return score
  }
}
