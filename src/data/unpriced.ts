import { gather } from '../base/rows.ts'
import type { Bars, Recipe } from './bars.ts'
import { hasGaps, isMissing, keepRows, rowsWhere } from './columns.ts'
import { withSources } from './derive.ts'
import type { Formula } from './formula/parse.ts'
import { counted, quoted } from './names.ts'
import { findColumn, type NumberColumn, type Table } from './table.ts'
import { timelineOf } from './timeline.ts'

/**
 * Drops the rows that hold nothing to make a price from, before any formula runs, so that its
 * earlier values span them too. Given the filter `price > 0`, the rest count as no price either.
 */
export function dropHolidays(
  table: Table,
  conditions: readonly Formula[],
  { prices, derived }: Recipe,
  notes: string[],
): Table {
  const sources = numberColumns(table, withSources(prices, derived, true))
  if (sources.length === 0) return table
  const bounded = numberColumns(table, conditions.flatMap(heldAboveZero)).filter((column) =>
    sources.includes(column),
  )
  if (bounded.length === 0 && !sources.every(hasGaps)) return table
  const rows = rowsWhere(
    table.rows,
    (row) =>
      sources.some((column) => !isMissing(column, row)) &&
      !bounded.some(({ values }) => values[row] <= 0),
  )
  note(table.rows - rows.length, prices, bounded.length > 0 ? ' above zero' : '', notes)
  return keepRows(table, rows)
}

/** Drops the bars that still lack a price: one of several, or a joined or derived one. */
export function dropUnpriced(
  { table, timeline }: Bars,
  { data, prices }: Recipe,
  notes: string[],
): Bars {
  const columns = numberColumns(table, prices).filter(hasGaps)
  if (!timeline || columns.length === 0) return { table, timeline }
  const rows = rowsWhere(table.rows, (row) => !columns.some((column) => isMissing(column, row)))
  note(table.rows - rows.length, prices, '', notes)
  const kept = keepRows(table, rows)
  return {
    table: kept,
    timeline: { ...timelineOf(kept, data, ['data']), closes: gather(timeline.closes, rows) },
  }
}

function heldAboveZero(condition: Formula): string[] {
  if (condition.kind !== 'call' || condition.name !== '>') return []
  const [left, right] = condition.args
  return left.kind === 'column' && right.kind === 'number' && right.value === 0 ? [left.name] : []
}

function note(count: number, prices: readonly string[], bound: string, notes: string[]): void {
  if (count === 0) return
  const lacking = `${prices.length > 1 ? 'all of ' : ''}${quoted(prices)}${bound}`
  notes.push(`dropped ${counted(count, 'row')} without ${lacking}; the next move spans the gap`)
}

function numberColumns(table: Table, names: readonly string[]): NumberColumn[] {
  return names.map((name) => findColumn(table, name)).filter((column) => column?.kind === 'number')
}
