import { InputError } from '../base/input-error.ts'
import { printable } from '../base/printable.ts'
import { isEmpty } from './columns.ts'
import type { Column, NumberColumn, Table } from './table.ts'

/** Best first: an adjusted close has no jumps at splits and dividends. */
const PRICE_NAMES = [
  /^adj(usted)? ?clos|(^| )adjusted$/,
  /^(clos(e|ing)|last|settle|schluss|zuletzt|cl[oô]ture|dernier|[uú]ltimo|cierre|fechamento|chiusura|zamkni|終値|收盘|종가)/,
  /(?<!prev|previous|pre) (close|last|settle)$/,
  /^(price|prc|kurs|cours|rate|mid|bid)$/,
]
const LABEL_NAME = /^(target|label|class|outcome|y)$/
/** What tables are commonly kept to predict, best first. */
const OUTCOME_NAMES = [
  LABEL_NAME,
  /^(is |has )?(survived|churn(ed)?|exited|attrition|default(ed)?|fraud|spam|diagnosis|species)$/,
  /^(sale ?)?price$|(house|home) (price|value)$/,
]
const MOST_CLASSES = 10

/** A name as lower-case words, so that `PX_LAST`, `<CLOSE>` and `4. close` show theirs. */
function wordsOf({ name }: Column): string {
  return (name.toLowerCase().match(/\p{L}+/gu) ?? []).join(' ')
}

function firstNamed<Kind extends Column>(
  columns: readonly Kind[],
  patterns: readonly RegExp[],
): Kind | undefined {
  return patterns.flatMap((pattern) => columns.filter((one) => pattern.test(wordsOf(one))))[0]
}

/** The column of a time series that is named as a price, stands where a close does, or wanders as one. */
export function likelyPrice(table: Table, asked?: Column): NumberColumn | undefined {
  const others = table.columns.filter(varies)
  if (!asked && firstNamed(others, OUTCOME_NAMES.slice(0, 2))) return undefined
  const candidates = (asked ? [asked] : others)
    .filter((column) => column.kind === 'number')
    .filter((column) => !isEmpty(column) && !holdsClasses(column))
  const isNumeric = others.every((column) => column.kind !== 'text')
  const named = firstNamed(candidates, PRICE_NAMES)
  if (named && (isNumeric || wanders(named))) return named
  return closeOfBars(candidates) ?? (isNumeric ? candidates.find(wanders) : undefined)
}

/** Of four neighbours, two lie between the other two in every row: the open and the close, which cross. */
function closeOfBars(columns: readonly NumberColumn[]): NumberColumn | undefined {
  const isBelow = (low: NumberColumn, high: NumberColumn): boolean =>
    low.values.every(
      (value, row) => value <= high.values[row] || Object.is(value, high.values[row]),
    )
  for (let at = 0; at + 4 <= columns.length; at++) {
    const [open, ...rest] = columns.slice(at, at + 4)
    const orders = [rest, [rest[1], rest[2], rest[0]]]
    const bar = orders.find(([high, low, close]) =>
      [open, close].every((price) => isBelow(low, price) && isBelow(price, high)),
    )
    if (bar && !isBelow(open, bar[2]) && !isBelow(bar[2], open)) return bar[2]
  }
  return undefined
}

/** Whether steps from row to row are small beside the spread. Those of independent rows are not. */
function wanders({ values }: NumberColumn): boolean {
  const present = values.filter((value) => !Number.isNaN(value))
  const mean = present.reduce((sum, value) => sum + value, 0) / present.length
  let spread = 0
  let steps = 0
  for (let at = 1; at < present.length; at++) {
    spread += (present[at] - mean) ** 2
    steps += (present[at] - present[at - 1]) ** 2
  }
  const isCounter = steps === present.length - 1 && present.every(Number.isInteger)
  return steps < spread / 4 && !isCounter
}

function varies(column: Column): boolean {
  if (column.kind === 'text') return column.levels.length > 1
  const first = column.values.find((value) => !Number.isNaN(value))
  return column.values.some((value) => value !== first && !Number.isNaN(value))
}

export function holdsClasses(column: NumberColumn): boolean {
  const distinct = new Set<number>()
  for (const value of column.values) {
    if (Number.isNaN(value)) continue
    if (!Number.isInteger(value) || distinct.add(value).size > MOST_CLASSES) return false
  }
  return 2 * distinct.size <= column.values.length
}

/** A column named like an outcome; else classes that lead a table of numbers; else the last. */
export function likelyLabel(table: Table): Column {
  const fitting = table.columns.filter(varies).filter((column) => {
    if (column.kind === 'text') return column.levels.length <= Math.max(2, table.rows / 5)
    return column.kind === 'number'
  })
  const last = fitting.at(-1)
  if (!last) {
    throw new InputError(
      `${printable(table.source)} has no column of numbers or classes to predict`,
    )
  }
  const endsInClasses = last.kind === 'number' && holdsClasses(last)
  const leads = fitting.findLastIndex(({ kind }) => kind === 'text') === 0 && !endsInClasses
  return firstNamed(fitting, OUTCOME_NAMES) ?? (leads ? fitting[0] : last)
}
