import { type Rows, range } from '../../base/rows.ts'
import { roundUp } from '../../base/vectors.ts'
import type { Matrix } from '../../features/matrix.ts'
import type { Query } from '../model.ts'
import { DOUBLE, SINGLE } from '../numeric/bytes.ts'
import { type DenseColumn, denseColumns } from '../numeric/dense-columns.ts'
import { entriesOf } from '../numeric/entries.ts'
import type { Scaling } from '../numeric/standardise.ts'
import { threadKernel } from '../numeric/thread-kernel.ts'
import { Kernel } from '../wasm.ts'

export interface Descent {
  readonly window: number
  readonly learning_rate: number
  readonly decay: number
  readonly alpha: number
}

export interface Shape {
  readonly scaling: Scaling
  readonly outputs: number
  /** Whether the labels lie around 0. */
  readonly areMoves: boolean
}

/** kernels/online/ gives the arguments. */
type OnlineKernel = Record<
  | 'setColumns'
  | 'setRing'
  | 'setEntries'
  | 'setModel'
  | 'setDescent'
  | 'reseed'
  | 'learn'
  | 'predict'
  | 'measure',
  (...values: number[]) => void
>

const takeKernel = threadKernel(() => new Kernel<OnlineKernel>('online'))

/**
 * A linear model that learns from a sliding window, on the rows of the data set up to the last one
 * given. It owns the kernel's memory until the next one is made.
 */
export class SlidingRegression {
  /** One for each output: the labels for `learn`, and the results of `predict`. */
  readonly passed: Float64Array
  readonly #run: OnlineKernel
  readonly #shape: Shape
  readonly #dense: readonly DenseColumn[]
  /** Each feature's place in a row of `#coefficients`. */
  readonly #slots: Int32Array
  readonly #stride: number
  readonly #coefficients: Float64Array
  readonly #scales: Float64Array
  readonly #squares: Float64Array
  readonly #capacity: number
  readonly #recordBytes: number
  /** Addresses in the kernel's memory. */
  readonly #ring: number
  readonly #spare: number

  constructor({ features, rows }: Query, shape: Shape, descent: Descent) {
    const kernel = takeKernel()
    const { run } = kernel
    const { outputs } = shape
    const length = (rows.at(-1) ?? -1) + 1
    const dense = denseColumns(features)
    const padded = roundUp(dense.length, 2)
    this.#run = run
    this.#shape = shape
    this.#dense = dense
    this.#stride = padded + features.names.length
    this.#slots = range(padded, this.#stride)
    this.#capacity = Math.min(descent.window, length)
    this.#recordBytes = (2 + padded + roundUp(outputs, 2)) * DOUBLE

    run.setEntries(...copyEntries(kernel, features, length, shape.scaling))
    this.#ring = kernel.allocate((this.#capacity + 1) * this.#recordBytes)
    this.#spare = kernel.allocate(this.#recordBytes)
    // Columns that begin their cache lines in step are waited for together.
    const columnLength = roundUp(length, 16)
    const columns = kernel.allocate(padded * columnLength * SINGLE)
    const sizes = [2 * padded, padded, outputs * this.#stride, outputs]
    ;[this.#scales, this.#squares, this.#coefficients, this.passed] = sizes
      .map((size) => kernel.allocate(size * DOUBLE))
      .map((address, at) => new Float64Array(kernel.buffer, address, sizes[at]).fill(0))
    dense.forEach(({ feature, values }, slot) => {
      new Float32Array(kernel.buffer, columns).set(values.subarray(0, length), slot * columnLength)
      this.#slots[feature] = slot
    })
    run.setColumns(columns, columnLength, padded / 2, this.#scales.byteOffset)
    run.setModel(
      this.#coefficients.byteOffset,
      this.#stride,
      this.passed.byteOffset,
      Number(shape.areMoves),
    )
    run.setDescent(descent.learning_rate, descent.alpha, descent.decay)
  }

  /** Outputs × features. */
  get coefficients(): Float64Array {
    return new Float64Array(this.#shape.outputs * this.#slots.length).map(
      (_, at) => this.#coefficients[this.#placeOf(at)],
    )
  }

  set coefficients(values: Float64Array) {
    for (let at = 0; at < values.length; at++) this.#coefficients[this.#placeOf(at)] = values[at]
  }

  /** What each dense feature is multiplied by, once its mean is taken off. */
  set gains(gains: Float64Array) {
    this.#dense.forEach(({ feature }, slot) => {
      const place = 2 * slot - (slot % 2)
      this.#scales[place] = this.#shape.scaling.mean[feature]
      this.#scales[place + 2] = gains[feature]
    })
  }

  /** Empties the window, for a series of so many rows. Returns how many it will hold. */
  startSeries(rows: number, seed: number): number {
    const capacity = Math.min(this.#capacity, rows)
    this.#run.setRing(this.#ring, capacity, this.#recordBytes, this.#shape.outputs)
    this.#run.reseed(seed)
    return capacity
  }

  /** Adds a row to the window, and takes steps on `samples` rows drawn from it. */
  learn(row: number, weight: number, samples: number): void {
    this.#run.learn(row, weight, samples)
  }

  predict(row: number): void {
    this.#run.predict(row, this.#spare)
  }

  /**
   * For each dense feature, one over its typical distance from the window's mean, and 1 for the
   * others. Over one window a price moves far less than over all the rows, and a return as much.
   */
  measureGains(series: readonly Rows[]): Float64Array {
    const { gain } = this.#shape.scaling
    const squares = this.#squares.fill(0)
    const address = squares.byteOffset
    this.gains = gain
    let count = 0
    for (const rows of series) {
      this.startSeries(rows.length, 0)
      for (let at = 0; at < rows.length; at++) this.#run.measure(rows[at], address)
      count += rows.length
    }
    const gains = new Float64Array(gain.length).fill(1)
    this.#dense.forEach(({ feature }, slot) => {
      const varies = squares[slot] > Number.EPSILON * count
      gains[feature] = varies ? gain[feature] * Math.sqrt(count / squares[slot]) : 0
    })
    return gains
  }

  #placeOf(at: number): number {
    const width = this.#slots.length
    return Math.floor(at / width) * this.#stride + this.#slots[at % width]
  }
}

/** The addresses of the first rows' entries, or zeros if all features are dense. */
function copyEntries(
  kernel: Kernel<OnlineKernel>,
  matrix: Matrix,
  rows: number,
  { gain }: Scaling,
): number[] {
  if (matrix.blocks.every(({ kind }) => kind === 'dense')) return [0, 0]
  const { starts, entries } = entriesOf(matrix, range(0, rows), gain)
  return [kernel.copyIn(starts), kernel.copyIn(entries)]
}
