import { standardised } from '../numeric/standardise.ts'
import type { Inputs } from './inputs.ts'

/**
 * The latest labelled rows of a series, and the centres of their dense features and labels. When the
 * labels are `moves` their centre is 0: a window's mean move is nearly all noise.
 */
export class SlidingWindow {
  /** How many rows it holds. */
  size = 0
  /** By slot: the row, its weight, its labels and its scaled dense features. */
  readonly rows: Int32Array
  readonly weights: Float64Array
  readonly labels: Float64Array
  readonly dense: Float32Array
  /** Times `share`, the weighted mean of each dense column. */
  readonly sums: Float64Array
  share = 0
  readonly #labelSums: Float64Array
  #totalWeight = 0
  #newest = -1

  constructor(
    readonly inputs: Inputs,
    readonly capacity: number,
    readonly outputs: number,
    private readonly moves: boolean,
  ) {
    this.rows = new Int32Array(capacity + 1)
    this.weights = new Float64Array(capacity)
    this.labels = new Float64Array(capacity * outputs)
    this.dense = new Float32Array((capacity + 1) * inputs.columns.length)
    this.sums = new Float64Array(inputs.columns.length)
    this.#labelSums = new Float64Array(outputs)
  }

  /** Takes the oldest row's slot, or an empty one, whose weight is 0. `weight` is positive. */
  add(row: number, labels: Float64Array, weight: number): void {
    const { dense, sums, outputs } = this
    const { columns, means, gains } = this.inputs
    const slot = this.#newest + 1 < this.capacity ? this.#newest + 1 : 0
    const dropped = this.weights[slot]
    for (let column = 0, at = slot * sums.length; column < sums.length; column++, at++) {
      const value = Math.fround(standardised(columns[column][row], means[column], gains[column]))
      sums[column] += weight * value - dropped * dense[at]
      dense[at] = value
    }
    for (let output = 0, at = slot * outputs; output < outputs; output++, at++) {
      this.#labelSums[output] += weight * labels[output] - dropped * this.labels[at]
      this.labels[at] = labels[output]
    }
    this.rows[slot] = row
    this.weights[slot] = weight
    this.#totalWeight += weight - dropped
    this.share = 1 / this.#totalWeight
    this.#newest = slot
    if (this.size < this.capacity) this.size++
  }

  /** Puts a row that has no label yet into a spare slot, which it returns. */
  visit(row: number): number {
    const { dense, capacity } = this
    const { columns, means, gains } = this.inputs
    for (let column = 0, at = capacity * columns.length; column < columns.length; column++, at++) {
      dense[at] = standardised(columns[column][row], means[column], gains[column])
    }
    this.rows[capacity] = row
    return capacity
  }

  /** The newest row has age 0. */
  slotOf(age: number): number {
    const slot = this.#newest - age
    // Without a branch, which could only be guessed.
    return slot + ((slot >> 31) & this.capacity)
  }

  labelCentre(output: number): number {
    return this.moves ? 0 : this.#labelSums[output] * this.share
  }
}
