import { DAY } from '../base/duration.ts'
import { onceInARow } from '../base/once-per.ts'
import { printable } from '../base/printable.ts'
import type { Clock, Column, Table } from './table.ts'
import { TextBuffer } from './text-buffer.ts'

export type CsvValue = string | number | boolean | null | undefined

type CellWriter = (row: number) => void

const CHUNK_LENGTH = 1 << 16
const LF = 10
const COMMA = 44
/** Readers skip a blank line. */
const LONE_EMPTY_CELL = '""'
const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/
const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i
/** CSV often goes to a terminal. Tabs and line ends are the only controls that text needs. */
const CONTROLS = /(?![\t\n]|\r\n)\p{Cc}/gu
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/

const padded = (value: number, digits: number): string => String(value).padStart(digits, '0')
const PAIRS = Array.from({ length: 60 }, (_, value) => padded(value, 2))

/** Ticks share their day. `toISOString` is slow, so it writes only the years that take a sign or zeros. */
const dateOf = onceInARow((day: number) => {
  const date = new Date(day * DAY)
  const year = date.getUTCFullYear()
  if (!(year >= 1000 && year <= 9999)) return date.toISOString().split('T')[0]
  return `${year}-${PAIRS[date.getUTCMonth() + 1]}-${PAIRS[date.getUTCDate()]}`
})

/** ISO 8601: `2024-01-31`, `2024-01-31T09:30:00` or `2024-01-31T14:30:00Z`. Empty when missing. */
export function formatTime(time: number, clock: Clock, keepsFraction = false): string {
  if (!Number.isFinite(time)) return ''
  const whole = Math.trunc(time)
  const day = Math.floor(whole / DAY)
  if (clock === 'date') return dateOf(day)
  const part = (unit: number, count: number): number =>
    Math.floor((whole - day * DAY) / unit) % count
  const shown = `${PAIRS[part(3_600_000, 24)]}:${PAIRS[part(60_000, 60)]}:${PAIRS[part(1000, 60)]}`
  const milliseconds = part(1, 1000)
  const fraction = keepsFraction || milliseconds > 0 ? `.${padded(milliseconds, 3)}` : ''
  return `${dateOf(day)}T${shown}${fraction}${clock === 'instant' ? 'Z' : ''}`
}

/** CSV text, in chunks, for a header and its rows. NaN, null and undefined are empty cells. */
export function* rowsToCsv(
  header: readonly string[],
  rows: Iterable<readonly CsvValue[]>,
): Generator<string> {
  let chunk = lineOf(header)
  for (const row of rows) {
    chunk += lineOf(row)
    if (chunk.length < CHUNK_LENGTH) continue
    yield chunk
    chunk = ''
  }
  if (chunk) yield chunk
}

/** CSV text, in chunks, with ISO times, plain numbers and empty cells for missing values. */
export function* tableToCsv({ rows, columns }: Table): Generator<string> {
  const text = new TextBuffer()
  const writers = columns.map((column) => writerOf(column, text))
  text.addText(lineOf(columns.map(({ name }) => name)))
  let row = 0
  do {
    for (; row < rows && text.length < CHUNK_LENGTH; row++) writeRow(writers, row, text)
    yield text.take()
  } while (row < rows)
}

function writeRow(writers: readonly CellWriter[], row: number, text: TextBuffer): void {
  const start = text.length
  for (let at = 0; at < writers.length; at++) {
    if (at > 0) text.addByte(COMMA)
    writers[at](row)
  }
  if (text.length === start) text.addText(LONE_EMPTY_CELL)
  text.addByte(LF)
}

/** A category is escaped once, and a run of equal times is formatted once. */
function writerOf(column: Column, text: TextBuffer): CellWriter {
  if (column.kind === 'text') {
    const { codes, levels } = column
    // Where few texts repeat, keeping them all escaped would only burden the heap.
    const cells = 2 * levels.length < codes.length ? levels.map(csvCell) : []
    return (row) => {
      if (codes[row] >= 0) text.addText(cells[codes[row]] ?? csvCell(levels[codes[row]]))
    }
  }
  const { values } = column
  if (column.kind !== 'time') {
    return (row) => {
      if (!Number.isNaN(values[row])) text.addNumber(values, row)
    }
  }
  // Times keep one precision down a column, since pandas leaves mixed ones as text.
  const hasFractions = values.some((time) => Math.abs(time % 1000) >= 1)
  const cellOf = onceInARow((time: number) => formatTime(time, column.clock, hasFractions))
  return (row) => text.addText(cellOf(values[row]))
}

/** An object for each row, with ISO times and null for missing values. */
export function recordsOf({ rows, columns }: Table): Record<string, CsvValue>[] {
  // Copies of one object share its shape, and a column named __proto__ is already their own.
  const blank = Object.fromEntries(columns.map(({ name }): [string, CsvValue] => [name, null]))
  return Array.from({ length: rows }, (_, row) => {
    const record = { ...blank }
    for (const column of columns) {
      const value = valueAt(column, row)
      record[column.name] = Number.isNaN(value) ? null : value
    }
    return record
  })
}

/** One cell of a table as a plain value; a time is ISO text. */
export function valueAt(column: Column, row: number): CsvValue {
  if (column.kind === 'text') return column.codes[row] < 0 ? null : column.levels[column.codes[row]]
  return column.kind === 'time' ? formatTime(column.values[row], column.clock) : column.values[row]
}

function lineOf(row: readonly CsvValue[]): string {
  return `${row.map(csvCell).join(',') || LONE_EMPTY_CELL}\n`
}

function csvCell(value: CsvValue): string {
  if (typeof value !== 'string') return value == null || Number.isNaN(value) ? '' : String(value)
  const safe = value.replace(CONTROLS, printable)
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  const text = FORMULA_START.test(safe) && !PLAIN_NUMBER.test(safe) ? `'${safe}` : safe
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
