import { grown } from '../../../base/grown.ts'
import {
  DECIMAL_MARK,
  END,
  FORM,
  HASH,
  NO_MARK,
  OFFSET,
  Scanner,
  START,
  TEXT,
  TEXT_WITH_QUOTES,
  TIME,
} from '../scan/scanner.ts'
import type { Mark } from '../spelling/number-text.ts'
import { Dictionary } from './dictionary.ts'

/** A cell of a workbook, a JSON file or the head of a text file. An empty one is ''. */
export type Value = string | number

/** An empty array is slow to make, so all columns begin with these. */
const NO_VALUES = new Float64Array(0)
const NO_CODES = new Int32Array(0)

/** For the cells that come one by one. */
let alone: Scanner | undefined

/**
 * The cells of one column before its type is known. Plain numbers and ISO times go straight to
 * `values`. Every other cell goes to the dictionary, where each distinct text is judged once.
 */
export class Cells {
  values = NO_VALUES
  /** The code of each row's text plus one; 0 where `values` holds the cell. */
  codes = NO_CODES
  /** Each time's minutes ahead of UTC, or NaN; absent until one has an offset. */
  offsets: Float32Array | undefined = undefined
  readonly dictionary = new Dictionary()
  /** The forms of the plain numbers, as bits; 0 if there are none. */
  forms = 0
  hasTimes = false
  /** Whether a fraction came as a number, not as text, and so has a point for its mark. */
  hasTypedFractions = false
  /** What `codes` holds for an empty cell, once there was one. Gaps are too common to look up. */
  #empty = 0

  /** With `spelledOut` all cells go to the dictionary, so that they can be had as written. */
  constructor(
    readonly name: string,
    readonly spelledOut: boolean,
    private readonly mark: Mark,
  ) {}

  reserve(rows: number): void {
    // Pages that nothing is copied to take no memory.
    this.values = this.spelledOut ? this.values : grown(this.values, rows)
    this.codes = this.dictionary.size > 0 ? grown(this.codes, rows) : new Int32Array(rows)
    this.offsets &&= grown(this.offsets, rows).fill(Number.NaN, this.offsets.length)
  }

  set(row: number, value: Value): void {
    if (typeof value === 'number') {
      if (Number.isFinite(value) && !Number.isInteger(value)) this.hasTypedFractions = true
      if (Number.isFinite(value) && !this.spelledOut) {
        this.values[row] = value
        this.forms |= Number.isInteger(value) ? NO_MARK : DECIMAL_MARK
        return
      }
    }
    alone ??= new Scanner()
    this.take(alone, alone.scanAlone(String(value), this.mark.charCodeAt(0)), 0, row, row + 1)
  }

  /** Sets the rows from `row` up to `end` to the scanner's cells from `cell` on, `stride` apart. */
  take(scanner: Scanner, cell: number, stride: number, row: number, end: number): void {
    if (this.spelledOut) this.#takeTexts(scanner, cell, stride, row, end)
    else this.#takeValues(scanner, cell, stride, row, end)
  }

  #takeTexts(scanner: Scanner, cell: number, stride: number, row: number, end: number): void {
    const { words, view } = scanner
    const { codes, dictionary } = this
    scanner.hash(cell, stride, end - row)
    dictionary.foresee(words, cell + HASH, stride, end - row)
    for (; row < end; row++, cell += stride) {
      if (words[cell + FORM] === TEXT_WITH_QUOTES) this.set(row, scanner.text(cell))
      else
        codes[row] =
          dictionary.codeOf(view, words[cell + START], words[cell + END], words[cell + HASH]) + 1
    }
  }

  #takeValues(scanner: Scanner, cell: number, stride: number, row: number, end: number): void {
    const { words, floats, numbers } = scanner
    const { values } = this
    let forms = 0
    for (; row < end; row++, cell += stride) {
      const form = words[cell + FORM]
      const value = numbers[cell >> 1]
      if (form > TEXT && !Number.isNaN(value)) {
        values[row] = value
        forms |= form
      } else if (form === TIME) this.setTime(row, value, floats[cell + OFFSET])
      else if (words[cell + START] === words[cell + END]) this.#takeEmpty(scanner, cell, row)
      else if (form <= TEXT || !this.#takeRareNumber(scanner, cell, row)) {
        this.#takeTexts(scanner, cell, 0, row, row + 1)
      }
    }
    this.forms |= forms
  }

  #takeEmpty(scanner: Scanner, cell: number, row: number): void {
    if (this.#empty > 0) this.codes[row] = this.#empty
    else {
      this.#takeTexts(scanner, cell, 0, row, row + 1)
      this.#empty = this.codes[row]
    }
  }

  /** Rounds a number that the kernel could not. False if it is beyond any double. */
  #takeRareNumber(scanner: Scanner, cell: number, row: number): boolean {
    const value = Number(scanner.text(cell).replace(',', '.'))
    if (!Number.isFinite(value)) return false
    this.values[row] = value
    this.forms |= scanner.words[cell + FORM]
    return true
  }

  setTime(row: number, wall: number, offset: number): void {
    this.values[row] = wall
    this.hasTimes = true
    if (Number.isNaN(offset)) return
    this.offsets ??= new Float32Array(this.values.length).fill(Number.NaN)
    this.offsets[row] = offset
  }
}
