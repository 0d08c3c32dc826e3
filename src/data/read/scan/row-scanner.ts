import type { Row } from '../layout/row.ts'
import type { Lookahead, Stretch } from './lookahead.ts'
import { type Batch, CELL, FILLED, LINES, NEXT, ROW, Scanner } from './scanner.ts'

/** The records of so many cells stay in the processor's cache. */
const BATCH_CELLS = 4096

/** The bytes of the separator and of the decimal mark. */
export interface Signs {
  readonly separator: number
  readonly mark: number
}

let common: Scanner | undefined

/**
 * Steps through the rows of delimited text, which it scans a batch at a time, and makes no strings.
 * Those without a `lookahead` share one kernel, so a new one ends the one before.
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
  #batch: Batch
  /** The next row's record, and how many the batch has from there on. */
  #record = 0
  #left = 0

  /** The last of `bytes` is a line feed that is not part of the text. */
  constructor(
    bytes: Buffer,
    private readonly signs: Signs,
    /** The line on which the next row starts. */
    public nextLine = 1,
    private readonly lookahead?: Lookahead,
  ) {
    common ??= new Scanner()
    const scanner = lookahead?.scanner ?? common
    this.scanner = scanner
    lookahead?.finish()
    scanner.kernel.reset()
    this.#text = scanner.allocate(bytes.length)
    this.#end = this.#text + bytes.copy(scanner.bytes, this.#text) - 1
    this.#batch = scanner.allocateBatch(BATCH_CELLS)
    lookahead?.begin(this.#text, this.#end, (stretch) => this.#argumentsOf(stretch, false))
  }

  /** Whether the next step overwrites the cells of the rows so far. */
  get endsBatch(): boolean {
    return this.#left === 0
  }

  /** Steps to a row. False if the text ends first; unless `isLast`, more text may complete the row. */
  next(isLast: boolean): boolean {
    if (this.#left > 0) this.cell += this.count * CELL
    else if (!this.#nextBatch(isLast)) return false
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
    return { line: this.line, cells: this.scanner.texts(this.cell, this.count) }
  }

  #nextBatch(isLast: boolean): boolean {
    const start = this.#text + this.position
    const ahead = this.lookahead?.at(start)
    if (ahead && ahead.count > 0) return this.#enter(ahead.stretch.batch, ahead.count)
    // Stopping with the stretch gives the next one its chance.
    const stop = ahead?.stretch.stop ?? this.#end
    for (; ; this.#batch = this.scanner.allocateBatch(2 * this.#batch.room)) {
      const batch = this.#batch
      const values = this.#argumentsOf({ start, stop, batch }, isLast)
      const count = this.scanner.kernel.run.scanRows(...values)
      if (count >= 0) return this.#enter(batch, count)
    }
  }

  #enter({ rows, cells }: Batch, count: number): boolean {
    this.#record = rows / 4
    this.cell = cells / 4
    this.#left = count
    return count > 0
  }

  /** Those of the kernel's `scanRows`. */
  #argumentsOf({ start, stop, batch }: Stretch, isLast: boolean): number[] {
    const { separator, mark } = this.signs
    return [start, stop, this.#end, +isLast, separator, mark, batch.rows, batch.cells, batch.room]
  }
}
