import { addScaled, dotAt, roundUp } from '../../base/vectors.ts'
import { DOUBLE, SINGLE } from '../numeric/bytes.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import type { Design } from './design.ts'
import { type LinearKernel, takeKernel } from './kernel.ts'

/** A design with a share of the weight for each row, and what to subtract from each column. */
export interface Centred extends Design {
  readonly shares: Float64Array
  readonly centres: Float64Array
}

/** What the scores are held against. */
export interface Labels {
  readonly loss: 'log' | 'squared'
  /** The number of scores for each row: 1 for a squared error. */
  readonly scores: number
  /** For each training row a number, or which score is its class's, with -1 for none. */
  readonly values: ArrayLike<number>
}

/** Coefficients with the loss there, of which only a log loss has its `value` summed. */
export interface Evaluation {
  readonly point: Float64Array
  readonly value: number
  readonly gradient: Float64Array
  /** The rows' scores in the kernel's order, if the next evaluation is to be a step from here. */
  readonly scores?: Float64Array
}

/** The tiles pass through the kernel's memory in chunks of about so many values. */
const CHUNK_VALUES = 4096
/** Up to so many values are one chunk, which is then copied once for all passes. */
const MOST_RESIDENT_VALUES = 2 ** 22

/**
 * The mean log loss, or half the mean squared error, as a function of `scores` rows of coefficients,
 * each with its intercept last. It takes the kernel.
 */
export class Loss {
  readonly #kernel: LinearKernel
  readonly #chunkTiles: number
  /** Addresses in the kernel's memory. */
  readonly #chunk: number
  readonly #coefficients: number
  readonly #sums: number
  /** Allocated by the first step. */
  #scores?: number
  /** Set once the chunk holds all tiles. */
  #isResident = false

  constructor(
    private readonly design: Centred,
    private readonly labels: Labels,
  ) {
    const kernel = takeKernel()
    const { columns, width } = design
    const { scores } = labels
    const padded = (values: ArrayLike<number>): number =>
      kernel.copyPadded(values, roundUp(design.rows, TILE_ROWS))
    const [starts, entries] = [kernel.copyIn(design.starts), kernel.copyIn(design.entries)]
    kernel.run.setDesign(columns, width + 1, starts, entries, padded(design.shares))
    this.#kernel = kernel
    const values = design.tiles.length <= MOST_RESIDENT_VALUES ? design.tiles.length : CHUNK_VALUES
    this.#chunkTiles = Math.ceil(values / (columns * TILE_ROWS))
    this.#chunk = kernel.allocate(this.#chunkTiles * columns * TILE_ROWS * SINGLE)
    this.#coefficients = kernel.allocate(scores * (width + 1) * DOUBLE)
    const scratch = kernel.allocate(
      (columns + scores + 1) * TILE_ROWS * DOUBLE + scores * columns * SINGLE,
    )
    const isLog = Number(labels.loss === 'log')
    kernel.run.setLoss(isLog, scores, padded(labels.values), this.#coefficients, scratch)
    this.#sums = kernel.allocate(scores * (width + 1) * DOUBLE)
  }

  at(point: Float64Array): Evaluation {
    return { point, ...this.#sum(point, this.#kernel.run.addGradient) }
  }

  /** The same by a step from known scores, which over many dense columns is faster. */
  after(from: Float64Array, known: Float64Array, point: Float64Array): Evaluation {
    const kernel = this.#kernel
    this.#scores ??= kernel.allocate(known.byteLength)
    const scores = new Float64Array(kernel.buffer, this.#scores, known.length)
    scores.set(known)
    const step = point.slice()
    addScaled(step, -1, from)
    const sums = this.#sum(step, (...where) =>
      kernel.run.addGradientAfterStep(...where, scores.byteOffset),
    )
    return { point, ...sums, scores: scores.slice() }
  }

  #sum(
    coefficients: Float64Array,
    add: (chunk: number, first: number, end: number, sums: number) => number,
  ): Pick<Evaluation, 'value' | 'gradient'> {
    const { width, slots, centres } = this.design
    const sums = new Float64Array(this.#kernel.buffer, this.#sums, coefficients.length).fill(0)
    let value = 0
    this.#pass(coefficients, 1, (first, end) => {
      value += add(this.#chunk, first, end, this.#sums)
    })
    const gradient = new Float64Array(sums.length)
    for (let first = 0; first < sums.length; first += width + 1) {
      const ofOnes = sums[first + slots[width]]
      for (let feature = 0; feature < width; feature++) {
        gradient[first + feature] = sums[first + slots[feature]] - centres[feature] * ofOnes
      }
      gradient[first + width] = ofOnes
    }
    return { value, gradient }
  }

  /** Each score's own block of the Hessian, estimated from about `mostRows` evenly spread rows. */
  hessians(point: Float64Array, mostRows: number = this.design.rows): Float64Array[] {
    const { rows, width, shares } = this.design
    const { run } = this.#kernel
    const size = (width + 1) ** 2
    const address = this.#kernel.allocate(this.labels.scores * size * DOUBLE)
    const sums = new Float64Array(this.#kernel.buffer, address, this.labels.scores * size).fill(0)
    const every = Math.ceil(rows / mostRows)
    let seen = 0
    this.#pass(point, every, (first, end) => {
      run.addHessians(this.#chunk, first, end, address)
      for (let at = first * TILE_ROWS; at < Math.min(rows, end * TILE_ROWS); at++)
        seen += shares[at]
    })
    return Array.from({ length: this.labels.scores }, (_, score) =>
      centred(this.design, sums.subarray(score * size), every > 1 && seen > 0 ? 1 / seen : 1),
    )
  }

  /** Visits the chunks of tiles, or with `every` above 1 single tiles that far apart. */
  #pass(point: Float64Array, every: number, visit: (first: number, end: number) => void): void {
    const { width, slots, centres, tiles, columns } = this.design
    const { buffer } = this.#kernel
    const coefficients = new Float64Array(buffer, this.#coefficients, point.length)
    for (let first = 0; first < point.length; first += width + 1) {
      for (let at = 0; at <= width; at++) coefficients[first + slots[at]] = point[first + at]
      coefficients[first + slots[width]] -= dotAt(centres, 0, point, first, width)
    }
    const chunk = new Float32Array(buffer, this.#chunk)
    const size = columns * TILE_ROWS
    const length = every > 1 ? 1 : this.#chunkTiles
    for (let first = 0; first * size < tiles.length; first += length * every) {
      const end = Math.min(tiles.length / size, first + length)
      const isWhole = (end - first) * size === tiles.length
      if (!(isWhole && this.#isResident)) chunk.set(tiles.subarray(first * size, end * size))
      this.#isResident = isWhole
      visit(first, end)
    }
  }
}

/** The kernel's products of columns as those of the centred features and the ones, times `scale`. */
function centred(
  { width, slots, centres }: Centred,
  sums: Float64Array,
  scale: number,
): Float64Array {
  const size = width + 1
  const product = (a: number, b: number): number =>
    sums[slots[a] * size + slots[b]] + (a === b ? 0 : sums[slots[b] * size + slots[a]])
  const shifts = Float64Array.of(...centres, 0)
  const withOnes = shifts.map((_, feature) => product(feature, width))
  const block = new Float64Array(size * size)
  for (let a = 0; a < size; a++) {
    const left = withOnes[a] - shifts[a] * withOnes[width]
    for (let b = 0; b <= a; b++) {
      const value = scale * (product(a, b) - shifts[a] * withOnes[b] - shifts[b] * left)
      block[a * size + b] = value
      block[b * size + a] = value
    }
  }
  return block
}

/** Each centred column's mean product with `values`, which has one for each training row. */
export function meanProducts(design: Centred, values: Float64Array): Float64Array {
  const loss = new Loss(design, { loss: 'squared', scores: 1, values })
  const { gradient } = loss.at(new Float64Array(design.width + 1))
  return gradient.subarray(0, design.width).map((slope) => -slope)
}

/** Half the mean square of the scores, whose Hessian is the Gram matrix. */
export function meanSquare(design: Centred): Loss {
  return new Loss(design, { loss: 'squared', scores: 1, values: [] })
}
