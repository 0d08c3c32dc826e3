import type { Grid } from '../cells/grid.ts'
import { quote, type Reading } from '../reading.ts'
import { isValue, kindOf } from '../spelling/kind.ts'
import type { Layout } from './layout.ts'
import { isPlaceName } from './names.ts'
import { areApart, extent, filledCells, isComment, type Row } from './row.ts'

const TOTAL = /^((grand |sub)?totals?|summe|gesamt|totaal|totale)\b:?$/i
const SUMMARY = /^(total|sum|average|mean)\b/i

/** The first line of one sort, and how many there are. */
class Tally {
  first = 0
  count = 0

  add(line: number): void {
    if (this.count++ === 0) this.first = line
  }
}

/** Takes the rows below the header into a grid, and deals with those that are not data. */
export class Body {
  readonly #blank = new Tally()
  readonly #asides = new Tally()
  readonly #short = new Tally()

  constructor(
    private readonly layout: Layout,
    private readonly grid: Grid,
    private readonly reading: Reading,
  ) {}

  add(row: Row): void {
    const { columns } = this.grid
    const { header, shape } = this.layout
    const filled = extent(row)
    if (filled === 0) {
      this.#blank.add(row.line)
      return
    }
    const isShort = row.cells.length < columns.length
    const isRemark = isComment(row) && (isShort || isValue(shape.kinds[0]))
    const isHeader = shape.hasValues && header?.cells.every((name, at) => name === row.cells[at])
    if (isRemark || isHeader) {
      this.#asides.add(row.line)
      return
    }
    if (filled > columns.length) {
      throw this.reading.errorAt(
        row.line,
        `the row has ${filled} cells, but the table has ${columns.length} columns; put quotation marks around a cell that holds the separator, or set ${this.reading.key('separator')}`,
      )
    }
    const isHoliday = filled === 1 && kindOf(row.cells[0]) === 'time'
    if (row.cells.length < this.#namedWidth() && !isHoliday) this.#short.add(row.line)
    const index = this.grid.addRow(row.line)
    for (let at = 0; at < columns.length; at++) columns[at].set(index, row.cells[at] ?? '')
  }

  /** `tail` is the last rows of the file, which may end in totals and footnotes. */
  finish(tail: readonly Row[]): void {
    const rows = tail.filter((row) => extent(row) > 0)
    const footer = rows.slice(this.#footerStart(rows))
    const lastLine = rows[rows.length - footer.length - 1]?.line ?? 0
    for (const row of tail) if (row.line <= lastLine) this.add(row)

    const { reading, grid } = this
    if (grid.rows === 0) throw reading.error('has a header but no rows')
    this.#checkShortRows()
    reading.noteLines('skipped blank rows', this.#blank.first, this.#blank.count)
    reading.noteLines(
      'skipped comments or repeated headers',
      this.#asides.first,
      this.#asides.count,
    )
    if (footer.length > 0) {
      const what = `skipped ${quote(filledCells(footer[0]).join(' '))} below the data`
      reading.noteLines(what, footer[0].line, footer.length)
    }
    // Separators at the ends of lines make columns that have neither a name nor a cell.
    grid.columns = grid.columns.filter(({ name, forms, hasTimes, dictionary }) => {
      const isEmpty = !forms && !hasTimes && dictionary.size === 1 && dictionary.text(0) === ''
      return !(isEmpty && isPlaceName(name))
    })
  }

  #namedWidth(): number {
    const { header, shape } = this.layout
    return Math.max(shape.end, header ? extent(header) : 0)
  }

  #footerStart(rows: readonly Row[]): number {
    const { shape } = this.layout
    const startsWithValues = isValue(shape.kinds[shape.start])
    const isFootnote = (row: Row, at: number): boolean => {
      const [first, ...rest] = filledCells(row)
      if (kindOf(first) !== 'word') return false
      const isLeading = row.cells[shape.start] === first
      if (isLeading && startsWithValues && SUMMARY.test(String(first))) return true
      if (TOTAL.test(String(first))) {
        return shape.hasValues && !rows.slice(0, at).some(({ cells }) => cells.includes(first))
      }
      if (shape.kinds[shape.start] === 'time' && !isLeading && rest.length === 0) {
        return shape.fit(row).misfits > 0
      }
      if (!isLeading || shape.width === 1) return false
      const isApart = at > 0 && areApart(rows[at - 1], row)
      const isShort = row.cells.length < shape.end
      if (rest.length === 0) return startsWithValues || isShort || isApart
      return (isApart || shape.fit(row).values === 0) && (shape.isLabelled(row) || isShort)
    }
    let start = rows.length
    while (start > 0 && isFootnote(rows[start - 1], start - 1)) start--
    return start
  }

  /** Some programs leave out empty cells at the end of a row. A rare short row is a broken one. */
  #checkShortRows(): void {
    const { first, count } = this.#short
    if (count === 0) return
    const { columns, rows } = this.grid
    const width = this.#namedWidth()
    const lacking = columns[width - 1].codes.subarray(0, rows)
    const isEmpty = (code: number): boolean =>
      code > 0 && columns[width - 1].dictionary.text(code - 1) === ''
    const empty = lacking.find(isEmpty)
    const empties = lacking.reduce((sum, code) => sum + (code === empty ? 1 : 0), 0)
    if (empties < Math.max(2, rows / 100)) {
      throw this.reading.errorAt(
        first,
        `the row has fewer cells than the table's ${width} columns, so it may be cut off; complete it or delete it`,
      )
    }
    this.reading.noteLines('took cells left out at the end of a row as missing', first, count)
  }
}
