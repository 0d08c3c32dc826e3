import { isAmong } from '../../names.ts'
import { quote, type Reading } from '../reading.ts'
import { isYear } from '../spelling/calendar.ts'
import { isValue, kindOf } from '../spelling/kind.ts'
import { heaviest } from '../votes.ts'
import { headerNames, isTimeName, placeName } from './names.ts'
import { areApart, extent, filledCells, isComment, type Row } from './row.ts'
import { Shape } from './shape.ts'

/** Where the table stands in a text file or a sheet. */
export interface Layout {
  /** As written; '' where there is none. */
  readonly names: readonly string[]
  readonly header?: Row
  /** The line on which the data starts. */
  readonly firstLine: number
  readonly shape: Shape
}

/** How many rows the layout is judged from, unless they are very wide. */
const HEAD_ROWS = 400
const HEAD_CELLS = 20_000
const FEWEST_HEAD_ROWS = 20

const UNIT = /^([([].*[)\]]|.{0,2}[%°$€£/].{0,3}|[A-Z]{3}|[kmc]?[gms]|units?|-*)$/

/** Takes as many rows as `findLayout` needs. */
export function headOf(rows: Iterable<Row>, { options: { header } }: Reading): Row[] {
  const above = typeof header === 'number' ? header : 0
  const head: Row[] = []
  let cells = 0
  for (const row of rows) {
    head.push(row)
    cells += row.cells.length
    const isEnough = above === 0 && cells >= HEAD_CELLS && head.length >= FEWEST_HEAD_ROWS
    if (isEnough || head.length === above + HEAD_ROWS) break
  }
  return head
}

/** Finds the header and the first row of data among the first rows of a file. */
export function findLayout(head: readonly Row[], reading: Reading): Layout {
  const rows = head.filter((row) => extent(row) > 0)
  if (rows.length === 0) throw reading.noRows('is empty')
  if (endsInTimeName(rows, reading)) throw reading.noRows('has a header but no rows')
  const stated = statedHeader(rows, reading)
  const shape = new Shape(rows.slice(Math.min(stated + 1, rows.length - 1)))
  const first = stated < 0 ? firstDataRow(rows, shape, reading) : afterHeader(rows, stated, shape)
  const above = rows.slice(0, first)
  const headless = reading.options.header === false
  const header = rows[stated] ?? (headless ? undefined : likeliestHeader(above, shape))
  if (first === rows.length) throw reading.noRows('has a header but no rows', header?.cells)

  const width = Math.max(shape.width, header ? extent(header) : 0)
  const others = above.filter((row) => row !== header)
  const nearby = others.filter((row) => header && row.line >= header.line - 1)
  const names = header ? headerNames(header, nearby, width) : Array<string>(width).fill('')
  if (header && header.cells.length < shape.end && !reading.options.names) {
    throw reading.errorAt(
      header.line,
      `the header has ${header.cells.length} cells, but the rows below it have ${shape.end}; quote the cells that hold the separator or, if the rows start with a name of their own, list every column under ${reading.key('names')}`,
    )
  }
  if (others.length > 0) {
    const what = `skipped ${quote(filledCells(others[0]).join(' '))} above the data`
    reading.noteLines(what, others[0].line, others.length)
  }
  if (!header && !reading.options.names) {
    reading.notes.add(`there is no header, so the columns are named from ${placeName(0)} on`)
  }
  return { names, header, firstLine: rows[first].line, shape }
}

/** pandas writes the name of its index on a last header row, even above no data. */
function endsInTimeName(rows: readonly Row[], { timeNames }: Reading): boolean {
  const last = rows[rows.length - 1]
  const hasValues = (row: Row): boolean => row.cells.some((cell) => isValue(kindOf(cell)))
  return extent(last) === 1 && isAmong(String(last.cells[0]), timeNames) && !rows.some(hasValues)
}

/** The index of the row that the `header` key names, or -1. */
function statedHeader(rows: readonly Row[], reading: Reading): number {
  const { header } = reading.options
  if (!header) return -1
  const at = header === true ? 0 : rows.findIndex((row) => row.line === header)
  if (at < 0) throw reading.error(`has no header on ${reading.place} ${header}`, 'header')
  return at
}

function firstDataRow(rows: readonly Row[], shape: Shape, reading: Reading): number {
  const isFull = (row: Row): boolean => 2 * filledCells(row).length > shape.end - shape.start
  const { header } = reading.options
  if (!shape.hasValues) {
    // Nothing tells a header from a row of words, so the first full row is taken for one.
    const full = rows.findIndex((row) => isFull(row) && !isComment(row) && !shape.isLabelled(row))
    return Math.max(full, 0) + (header === false ? 0 : 1)
  }
  const isHeading = (row: Row): boolean => {
    const { values, misfits } = shape.fit(row)
    const isLabel = isComment(row) || String(row.cells[shape.start]).endsWith(':')
    const isWide = isFull(row) && row.cells.length >= shape.end
    return isWide && !isLabel && (misfits > values || (misfits > 0 && row === rows[0]))
  }
  let heading = false
  for (let at = afterDetails(rows, isHeading); at < rows.length; at++) {
    const row = rows[at]
    if (heading) {
      if (!isExtraHeader(row, shape, rows[at - 1])) return at
    } else if (header !== false && (isHeading(row) || countsColumns(row, rows[at + 1]))) {
      heading = true
    } else if (row.cells.length >= shape.end && !isComment(row) && !shape.isLabelled(row)) {
      const isTitle = !isFull(row) && at + 1 < rows.length && isHeading(rows[at + 1])
      if (isTitle && header !== false) continue
      const { values, misfits } = shape.fit(row)
      if (values > 0 && (misfits === 0 || header === false)) return at
      heading = header !== false && misfits > 0 && filledCells(row).length > 1
    }
  }
  return rows.length
}

/** Details of an export may look like data. A gap and then a header show that they are not. */
function afterDetails(rows: readonly Row[], isHeading: (row: Row) => boolean): number {
  const top = rows.slice(0, Math.max(12, rows.length / 2))
  const at = top.findLastIndex((row, index) => {
    if (index === 0 || index + 1 === rows.length) return false
    if (!areApart(rows[index - 1], row) || areApart(row, rows[index + 1])) return false
    if (row.cells.some((cell) => isValue(kindOf(cell))) || !isHeading(row)) return false
    return !rows.slice(0, index).some((above) => above.cells.join() === row.cells.join())
  })
  return Math.max(at, 0)
}

function afterHeader(rows: readonly Row[], header: number, shape: Shape): number {
  let at = header + 1
  while (at < rows.length && isExtraHeader(rows[at], shape, rows[at - 1])) at++
  return at
}

/** Tells units, tickers and the like from a first row of data with a stray word, which is an error. */
function isExtraHeader(row: Row, shape: Shape, previous: Row): boolean {
  const { values, misfits } = shape.fit(row)
  if (shape.isLabelled(row) && (misfits > 0 || shape.isLabelled(previous))) return true
  if (row.cells.length < shape.end && isComment(row)) return true
  // Dashes underline a header, or say that columns have no unit.
  if (shape.width > 1 && filledCells(row).every((cell) => /^:?-+:?$/.test(String(cell))))
    return true
  if (values > 0 || misfits === 0) return false
  if (misfits > 1 || (shape.width > 1 && filledCells(row).length === 1)) return true
  const typed = row.cells.filter((_, column) => isValue(shape.kinds[column]))
  return typed.every((cell) => UNIT.test(String(cell))) || shape.isLabelled(previous)
}

/** Whether the row heads its columns with rising years, or with 0, 1, 2 as pandas does. */
function countsColumns(row: Row, next: Row | undefined): boolean {
  const counts = ({ cells }: Row): boolean => {
    const numbers = cells.filter((cell) => kindOf(cell) === 'number').map(Number)
    if (numbers.length > 2 && numbers.every((number, at) => number === at)) return true
    const rises = numbers.every((year, at) => isYear(year) && (at === 0 || year > numbers[at - 1]))
    return numbers.length > 1 && rises && !cells.some((cell) => kindOf(cell) === 'time')
  }
  return counts(row) && next !== undefined && !counts(next) && !isYear(Number(next.cells[0]))
}

/** The row that tells the most columns apart. Among equals, one that names the time, or the first. */
function likeliestHeader(above: readonly Row[], shape: Shape): Row | undefined {
  const timeColumn = shape.kinds.indexOf('time')
  const votes = above.flatMap((row, at) => {
    const filled = filledCells(row)
    const isTitle = filled.length === 1 && shape.width > 1 && row.cells[shape.start] !== ''
    if (isTitle || (isComment(row) && row.cells.length !== shape.width)) return []
    // A first row that names all but the column of times, as pandas and central banks write it.
    const lacksIndex = at === 0 && timeColumn === 0 && row.cells[0] === ''
    const named = new Set(filled).size
    const distinct =
      lacksIndex && named === shape.width - 1 ? shape.width : Math.min(named, shape.width)
    const fits = row.cells.length >= shape.end && extent(row) <= shape.width + 1
    const isApart = above.slice(at + 1).some((next, later) => areApart(above[at + later], next))
    const isLabel =
      isComment(row) ||
      String(filled[0]).endsWith(':') ||
      filled.some((cell) => kindOf(cell) === 'time')
    const namesTime = isTimeName(String(row.cells[timeColumn] ?? ''))
    const share = distinct / shape.width - (fits ? 0 : 1) - (isApart ? 0.6 : 0)
    return [[row, share - (isLabel ? 0.3 : 0) + (namesTime ? 0.001 : 0)] as const]
  })
  return heaviest(votes)
}
