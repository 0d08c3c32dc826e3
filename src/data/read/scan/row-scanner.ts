import type { Row } from '../layout/row.ts'
import { CELL, Scanner } from './scanner.ts'

/** A row's record, in 32-bit words. models/kernels/delimited lays it out. */
const ROW = 4
const FILLED = 1
const LINES = 2
const NEXT = 3

/** The records of so many cells stay in the processor's cache. */
const BATCH_CELLS = 4096

let shared: Scanner | undefined

/**
 * Steps through the rows of delimited text, which it scans a batch at a time, and makes no strings.
 * All share one kernel, so a new one ends the one before.
 */
export class RowScanner {
  readonly scanner: Scanner
  /** Where the next row starts. */
  position = 0

  /** The row in hand: its line, its first cell in `scanner`, and how many it has. */
  line = 0
  cell = 0
  count = 0
  /** How many of its cells are not empty. */
  filled = 0

  readonly #text: number
  readonly #end: number
  #room = 0
  #rows = 0
  #cells = 0
  /** The next row's record, and how many the batch has from there on. */
  #record = 0
  #left = 0

  /** The last of `bytes` is a line feed that is not part of the text. The signs are bytes too. */
  constructor(
    bytes: Buffer,
    private readonly separator: number,
    private readonly mark: number,
    /** The line on which the next row starts. */
    public nextLine = 1,
  ) {
    shared ??= new Scanner()
    this.scanner = shared
    shared.kernel.reset()
    this.#text = shared.allocate(bytes.length)
    this.#end = this.#text + bytes.copy(shared.bytes, this.#text) - 1
    this.#makeRoom(BATCH_CELLS)
  }

  /** Whether the next step overwrites the cells of the rows so far. */
  get endsBatch(): boolean {
    return this.#left === 0
  }

  /** Steps to a row. False if the text ends first; unless `isLast`, more text may complete the row. */
  next(isLast: boolean): boolean {
    if (this.#left > 0) this.cell += this.count * CELL
    else if (!this.#scanBatch(isLast)) return false
    const { words } = this.scanner
    const record = this.#record
    this.count = words[record]
    this.filled = words[record + FILLED]
    this.line = this.nextLine
    this.nextLine += words[record + LINES]
    this.position = words[record + NEXT] - this.#text
    this.#record += ROW
    this.#left--
    return true
  }

  row(): Row {
    const text = (_: unknown, at: number): string => this.scanner.text(this.cell + at * CELL)
    return { line: this.line, cells: Array.from({ length: this.count }, text) }
  }

  #scanBatch(isLast: boolean): boolean {
    const { scanRows } = this.scanner.kernel.run
    const { separator, mark } = this
    const start = this.#text + this.position
    for (; ; this.#makeRoom(2 * this.#room)) {
      this.#left = scanRows(
        start,
        this.#end,
        +isLast,
        separator,
        mark,
        this.#rows,
        this.#cells,
        this.#room,
      )
      if (this.#left >= 0) break
    }
    this.#record = this.#rows / 4
    this.cell = this.#cells / 4
    return this.#left > 0
  }

  #makeRoom(cells: number): void {
    this.#room = cells
    this.#rows = this.scanner.allocate(cells * ROW * 4)
    this.#cells = this.scanner.allocate(cells * CELL * 4)
  }
}
