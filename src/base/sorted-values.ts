import { Ranker } from './ranker.ts'
import { countBelow } from './ranks.ts'

/** Values in ascending order, among which many others are to be placed. */
export class SortedValues {
  readonly values: Float64Array
  readonly #least: number
  readonly #scale: number
  /** For each of as many equal steps as there are values, how many values lie before it. */
  readonly #before: Int32Array

  /** NaN is left out. */
  constructor(unsorted: Float64Array) {
    const values = new Ranker(unsorted.length).sort(unsorted)
    const span = values[values.length - 1] - values[0]
    this.values = values
    this.#least = values[0]
    this.#scale = values.length / span
    this.#before = new Int32Array(values.length + 2)
    for (let at = 0; at < values.length; at++) this.#before[this.#stepOf(values[at]) + 1]++
    for (let step = 0; step <= values.length; step++) this.#before[step + 1] += this.#before[step]
  }

  /** How many are less than `value`. Only those in its own step need a search. */
  countBelow(value: number): number {
    const step = this.#stepOf(value)
    return countBelow(this.values, value, this.#before[step], this.#before[step + 1])
  }

  /** Never falls as `value` rises. Where the span is 0 or infinite, the steps are few but still in order. */
  #stepOf(value: number): number {
    const step = (value - this.#least) * this.#scale
    return step >= this.values.length ? this.values.length : step > 0 ? step | 0 : 0
  }
}
