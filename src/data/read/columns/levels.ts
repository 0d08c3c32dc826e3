import type { Cells } from '../cells/cells.ts'
import type { Grid } from '../cells/grid.ts'
import { quote, type Reading } from '../reading.ts'
import { isMissingValue } from '../spelling/missing.ts'

/** The distinct texts of a column, by code, and the rows that hold them. */
export class Levels {
  readonly size: number
  readonly #stated: ReadonlySet<string> | undefined
  #counts: Int32Array | undefined

  constructor(
    readonly cells: Cells,
    readonly grid: Grid,
    readonly reading: Reading,
  ) {
    this.size = cells.dictionary.size
    const { missing } = reading.options
    this.#stated = missing?.length ? new Set(missing.map((cell) => String(cell).trim())) : undefined
  }

  /** How many rows hold each text. */
  get counts(): Int32Array {
    if (this.#counts) return this.#counts
    const { codes } = this.cells
    const counts = new Int32Array(this.size)
    for (let row = 0; row < this.grid.rows; row++) if (codes[row] > 0) counts[codes[row] - 1]++
    this.#counts = counts
    return counts
  }

  get name(): string {
    return this.cells.name
  }

  text(code: number): string {
    return this.cells.dictionary.text(code)
  }

  /** Whether the `missing` key lists the text. */
  isStatedMissing(text: string): boolean {
    return this.#stated?.has(text) ?? false
  }

  /** Whether the text would be missing among numbers or times. */
  isMissing(text: string): boolean {
    return this.isStatedMissing(text) || isMissingValue(text)
  }

  /** The code of the first text that passes the test, or -1. */
  find(test: (text: string) => boolean): number {
    for (let code = 0; code < this.size; code++) if (test(this.text(code))) return code
    return -1
  }

  /** How many rows hold any of the texts. */
  rowsWith(codes: readonly number[]): number {
    return codes.reduce((sum, code) => sum + this.counts[code], 0)
  }

  lineOf(code: number): number {
    return this.grid.lines[this.cells.codes.indexOf(code + 1)]
  }

  /** An error at the first row that holds a text. `fault` goes on from the cell and its column. */
  errorAt(code: number, fault: string): Error {
    const cell = `${quote(this.text(code))} in column ${quote(this.name)}`
    return this.reading.errorAt(this.lineOf(code), `${cell} ${fault}`)
  }

  strayError(code: number, expected: string): Error {
    const { reading } = this
    return this.errorAt(
      code,
      `is not ${expected}; correct it, list it under ${reading.key('missing')}, or set the column to text under ${reading.key('types')}`,
    )
  }

  /** A value for each row: that of its text, or else the plain one that it already has. */
  spread(byCode: ArrayLike<number>): Float64Array {
    const { rows } = this.grid
    const { codes, values: plain, spelledOut } = this.cells
    // A view is dear beside a few rows, since it moves them off the heap.
    const filled = plain.length === rows ? plain : plain.subarray(0, rows)
    const values = spelledOut ? new Float64Array(rows) : filled
    if (this.size === 0) return values
    for (let row = 0; row < rows; row++) if (codes[row] > 0) values[row] = byCode[codes[row] - 1]
    return values
  }

  /** The plain values, with NaN in the other rows. */
  plainValues(): Float64Array {
    return this.spread(new Array<number>(this.size).fill(Number.NaN))
  }
}
