import type { Rows } from '../../base/rows.ts'
import { roundUp } from '../../base/vectors.ts'
import { Kernel } from '../wasm.ts'
import { SINGLE, WORD } from './bytes.ts'
import { threadKernel } from './thread-kernel.ts'

/** kernels/standardise/ gives the arguments. */
type Exports = Record<'writeSums' | 'writeIntoTiles', (...values: number[]) => void>

/** The kernels take dense columns in tiles of so many rows. */
export const TILE_ROWS = 16

const takeKernel = threadKernel(() => new Kernel<Exports>('standardise'))

/** Shows the kernel the same rows of one column after another. It lasts until the next is made. */
export class ColumnReader {
  readonly run: Exports
  /** The addresses of the rows, and of `roomBytes` bytes for results. */
  readonly rows: number
  readonly room: number
  readonly buffer: ArrayBuffer
  readonly #first: number
  /** Room for a column from the lowest of the rows to the highest. */
  readonly #values: Float32Array

  constructor(rows: Rows, roomBytes: number) {
    const kernel = takeKernel()
    const [first, end] = spanOf(rows)
    const padded = roundUp(rows.length, TILE_ROWS)
    const values = kernel.allocate((end - first) * SINGLE)
    this.rows = kernel.allocate(padded * WORD)
    this.room = kernel.allocate(roomBytes)
    this.run = kernel.run
    this.buffer = kernel.buffer
    this.#first = first
    this.#values = new Float32Array(this.buffer, values, end - first)
    new Int32Array(this.buffer, this.rows, padded).fill(first, rows.length).set(rows)
  }

  /** Returns the address that the column's row 0 would have. */
  show(column: Float32Array): number {
    this.#values.set(column.subarray(this.#first, this.#first + this.#values.length))
    return this.#values.byteOffset - this.#first * SINGLE
  }
}

/** It trusts no order, since a row outside the span would be misread in silence. */
function spanOf(rows: Rows): [first: number, end: number] {
  let first = rows[0] ?? 0
  let last = first
  for (let at = 1; at < rows.length; at++) {
    if (rows[at] < first) first = rows[at]
    if (rows[at] > last) last = rows[at]
  }
  return [first, last + 1]
}
