import { headOf } from '../layout/layout.ts'
import { extent, type Row } from '../layout/row.ts'
import type { Reading } from '../reading.ts'
import { RowScanner } from '../scan/row-scanner.ts'
import { isValue, kindOf } from '../spelling/kind.ts'
import type { Mark } from '../spelling/number-text.ts'
import { heaviest } from '../votes.ts'

export interface Dialect {
  readonly separator: string
  /** The decimal mark that the head suggests. */
  readonly mark: Mark
  /** The first rows, and how many bytes they take. */
  readonly head: readonly Row[]
  readonly headBytes: number
}

type Split = Omit<Dialect, 'mark'>

/** Among equally good separators, the one that text is least likely to hold comes first. */
const SEPARATORS = ['\t', ';', '|', ',']
const NAMED: Record<string, string> = { tab: '\t', space: ' ' }
/** The separator of a file with one column: a byte that UTF-8 never uses. */
const NONE = '\xff'
const UNKNOWN_MARK = -1

/** Judges the start of a text. `bytes` and `isLast` are as `RowScanner` takes them. */
export function findDialect(bytes: Buffer, isLast: boolean, reading: Reading): Dialect {
  const { separator: given, decimal } = reading.options
  const splits = new Map<string, Split>()
  const split = (separator: string): Split => {
    const made = splits.get(separator) ?? splitBy(separator, bytes, isLast, reading)
    splits.set(separator, made)
    return made
  }
  // Excel reads and writes a first line that names the separator.
  const stated = /^"?sep=(.)"?\s/i.exec(bytes.toString('latin1', 0, 10))?.[1]
  const rowsBy = (separator: string): Row[] =>
    bytes.includes(separator) || separator === NONE
      ? split(separator).head.filter((row) => extent(row) > 0)
      : []
  const chosen = split(given ? (NAMED[given] ?? given) : (stated ?? findSeparator(rowsBy)))
  const head = chosen.head.slice(stated ? 1 : 0)
  const mark = chosen.separator === ',' ? '.' : (decimal ?? likeliestMark(head))
  return { ...chosen, head, mark }
}

function splitBy(separator: string, bytes: Buffer, isLast: boolean, reading: Reading): Split {
  const scanner = new RowScanner(bytes, { separator: separator.charCodeAt(0), mark: UNKNOWN_MARK })
  const head = headOf(rowsOf(scanner, isLast, reading), reading)
  return { separator, head, headBytes: scanner.position }
}

function* rowsOf(scanner: RowScanner, isLast: boolean, reading: Reading): Generator<Row> {
  while (scanner.next(isLast)) {
    reading.checkLimit('columns', scanner.count)
    yield scanner.row()
  }
}

function findSeparator(rowsBy: (separator: string) => Row[]): string {
  const lines = rowsBy(NONE)
  const [title, ...rest] = lines.map((row) => String(row.cells[0]))
  // Under a header without a comma, 1,5 and "Jan 4, 2024" are one cell each.
  const isList = rest.length > 0 && rest.every((text) => kindOf(text) !== 'word')
  if (isList && kindOf(title) === 'word' && !SEPARATORS.some((sign) => title.includes(sign))) {
    return NONE
  }
  const scores = SEPARATORS.map(
    (sign, at) => [sign, scoreOf(rowsBy(sign), SEPARATORS.slice(0, at))] as const,
  )
  const best = heaviest(scores.filter(([, score]) => score > 0.5))
  return best ?? (!isList && scoreOf(rowsBy(' '), []) > 1.4 ? ' ' : NONE)
}

/** The share of rows that have the usual count of cells, plus the share of values among those cells. */
function scoreOf(rows: readonly Row[], rivals: readonly string[]): number {
  const split = rows.filter(({ cells }) => cells.length > 1)
  // Cells with digits weigh more, so that a long preamble does not outvote a short table.
  const weightOf = ({ cells }: Row): number =>
    cells.length + 2 * cells.filter((cell) => /\d/.test(`${cell}`)).length
  const width = heaviest(split.map((row) => [row.cells.length, weightOf(row)]))
  const usual = split.filter(({ cells }) => cells.length === width)
  if (usual.length === 0) return 0
  const cells = usual.slice(-20).flatMap((row) => row.cells)
  const values = cells.filter((cell) => isValue(kindOf(cell))).length / cells.length
  // A header that splits speaks for a separator even when the rows are ragged.
  const leads = rows[0].cells.length > 1 && split.length > rows.length / 2 ? 0.3 : 0
  // Splitting 1,000,000|a at its commas gives numbers too, but leaves a bar in every row.
  const isRivalled = rivals.some((sign) => usual.every((row) => row.cells.join().includes(sign)))
  return usual.length / rows.length + values + leads - (isRivalled ? 0.4 : 0)
}

function likeliestMark(head: readonly Row[]): Mark {
  let lead = 0
  for (const cell of head.flatMap((row) => row.cells)) {
    const mark = /^-?\d+([.,])\d+$/.exec(String(cell))?.[1]
    if (mark) lead += mark === ',' ? 1 : -1
  }
  return lead > 0 ? ',' : '.'
}
