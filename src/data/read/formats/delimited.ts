import { availableParallelism } from 'node:os'
import { Grid } from '../cells/grid.ts'
import { Body } from '../layout/body.ts'
import { findLayout, type Layout } from '../layout/layout.ts'
import type { Row } from '../layout/row.ts'
import type { Reading } from '../reading.ts'
import type { Lookahead } from '../scan/lookahead.ts'
import { RowScanner } from '../scan/row-scanner.ts'
import { CELL, END, FORM, type Scanner, START, TEXT, TIME } from '../scan/scanner.ts'
import { isMissingValue } from '../spelling/missing.ts'
import { findDialect } from './dialect.ts'
import type { TextWindow } from './text-window.ts'

/** The rows in the last bytes of a file are held back, since a footer may be among them. */
const TAIL_BYTES = 8192
/** A smaller file is read before a second thread would be of use. */
const TWO_THREAD_BYTES = 2 ** 24
const QUOTE = 34
const NUMBER_SIGN = 35
const SLASH = 47

/** Reads CSV and its kin, a piece of the text at a time. */
export async function readDelimited(text: TextWindow, reading: Reading): Promise<Grid> {
  if (text.file.size < TWO_THREAD_BYTES || availableParallelism() < 2) return gridOf(text, reading)
  const { Lookahead } = await import('../scan/lookahead.ts')
  const lookahead = new Lookahead()
  return gridOf(text, reading, lookahead).finally(() => lookahead.close())
}

async function gridOf(text: TextWindow, reading: Reading, lookahead?: Lookahead): Promise<Grid> {
  const { separator, mark, head, headBytes } = findDialect(text.bytes, text.isLast, reading)
  if (head.length === 0 && text.bytes.includes('"')) throw unclosedQuote(1, reading)
  const layout = findLayout(head, reading)
  const grid = new Grid(reading, mark, separator)
  const signs = { separator: separator.charCodeAt(0), mark: mark.charCodeAt(0) }
  const lastLine = head[head.length - 1].line
  const written = writtenColumns(new RowScanner(text.bytes, signs), layout.firstLine, lastLine)
  for (const [column, name] of layout.names.entries()) grid.addColumn(name, written.has(column))
  grid.reserve((1.1 * text.file.size * head.length) / headBytes)

  const body = new Body(layout, grid, reading)
  let rows = new RowScanner(text.bytes, signs, 1, lookahead)
  for (;;) {
    takeRows(rows, text.bytes.length - TAIL_BYTES, layout, grid, body)
    if (text.isLast) break
    grid.checkSize()
    await text.advance(rows.position)
    rows = new RowScanner(text.bytes, signs, rows.nextLine, lookahead)
  }
  const tail: Row[] = []
  while (rows.next(true)) if (rows.line >= layout.firstLine) tail.push(rows.row())
  if (rows.position < text.bytes.length - 1) throw unclosedQuote(rows.nextLine, reading)
  body.finish(tail)
  return grid
}

/**
 * The hot loop, over the rows that start before `stop`. A run of ordinary rows goes to the grid a
 * column at a time. Rows that may be anything but data take the slow way, through `body`.
 */
function takeRows(rows: RowScanner, stop: number, layout: Layout, grid: Grid, body: Body): void {
  const { scanner } = rows
  const { columns } = grid
  const heading = Buffer.from(String(layout.header?.cells[0] ?? '\n'))
  let firstCell = 0
  let run = 0
  const takeRun = (): void => {
    for (let at = 0; at < columns.length && run > 0; at++) {
      columns[at].take(
        scanner,
        firstCell + at * CELL,
        columns.length * CELL,
        grid.rows - run,
        grid.rows,
      )
    }
    run = 0
  }
  while (rows.position < stop && rows.next(false)) {
    if (rows.line < layout.firstLine) continue
    if (
      rows.count !== columns.length ||
      rows.filled === 0 ||
      mayBeAside(scanner, rows.cell, heading)
    ) {
      takeRun()
      body.add(rows.row())
      continue
    }
    if (run++ === 0) firstCell = rows.cell
    grid.addRow(rows.line)
    if (rows.endsBatch) takeRun()
  }
  takeRun()
}

/** Whether a row's first cell starts a comment, or repeats that of the header and is no bare number. */
function mayBeAside({ bytes, words }: Scanner, cell: number, heading: Buffer): boolean {
  const start = words[cell + START]
  if (words[cell + FORM] > TEXT && bytes[start - 1] !== QUOTE) return false
  if (bytes[start] === NUMBER_SIGN || bytes[start] === SLASH) return true
  if (words[cell + END] - start !== heading.length) return false
  for (let at = 0; at < heading.length; at++) if (bytes[start + at] !== heading[at]) return false
  return true
}

/** The columns that hold more than plain numbers, ISO times and gaps, from one line up to another. */
function writtenColumns(rows: RowScanner, firstLine: number, endLine: number): Set<number> {
  const { scanner } = rows
  const written = new Set<number>()
  while (rows.next(false) && rows.line < endLine) {
    if (rows.line < firstLine) continue
    for (let column = 0; column < rows.count; column++) {
      const cell = rows.cell + column * CELL
      const form = scanner.words[cell + FORM]
      if (form > TEXT || form === TIME || written.has(column)) continue
      if (!isMissingValue(scanner.text(cell))) written.add(column)
    }
  }
  return written
}

function unclosedQuote(line: number, reading: Reading): Error {
  return reading.errorAt(line, 'a quotation mark in this row is never closed; close or remove it')
}
