import { InputError, type KeyPath } from '../base/input-error.ts'
import { range } from '../base/rows.ts'
import { rowsWhere } from './columns.ts'
import { evaluate, type Scope } from './formula/evaluate.ts'
import { columnsOf, type Formula, looksBack, parseFormula } from './formula/parse.ts'
import { isAmong, listOf } from './names.ts'
import type { DataSpec } from './schema.ts'
import { type Column, findColumn, type Table } from './table.ts'

/** The parts of a row filter that must all hold. */
export function conditionsOf(where: string | undefined, path: KeyPath): Formula[] {
  const split = (formula: Formula): Formula[] =>
    formula.kind === 'call' && formula.name === 'and' ? formula.args.flatMap(split) : [formula]
  return where === undefined ? [] : split(parseFormula(where, path))
}

/**
 * Whether a condition on a time series may remove bars, or only keep them from being rows.
 *
 * One that names the series or the period to study removes them. One such as `close > 5` may not:
 * the next bar would then always be above 5, and no label or trade would show a fall below it.
 * One such as `board == 2` could be either, and names a series only if times repeat without it.
 */
export function roleOf(
  condition: Formula,
  table: Table,
  data: DataSpec,
): 'selects' | 'screens' | 'either' {
  const columns = columnsOf(condition).map((name) => findColumn(table, name))
  if (looksBack(condition) || columns.includes(undefined)) return 'screens'
  if (data.time === undefined) return 'selects'
  const others = (columns as Column[]).filter(
    ({ name }) => !isAmong(name, [...listOf(data.time), ...listOf(data.entity)]),
  )
  if (others.length === 0) return 'selects'
  if (others.some(({ kind }) => kind !== 'text'))
    return namesCodes(condition) ? 'either' : 'screens'
  return data.entity === undefined ? 'selects' : 'either'
}

/** Whether a condition only lists a column's values, as in `permno == 10107`. */
function namesCodes(condition: Formula): boolean {
  if (condition.kind !== 'call') return false
  if (condition.name === 'or') return condition.args.every(namesCodes)
  return (
    condition.name === '==' &&
    condition.args.every(({ kind }) => kind !== 'call') &&
    columnsOf(condition).length === 1
  )
}

/** The rows for which every condition is true. */
export function passingRows(conditions: readonly Formula[], scope: Scope): Int32Array {
  const { table, path } = scope
  if (conditions.length === 0) return range(0, table.rows)
  const passes = new Uint8Array(table.rows).fill(1)
  for (const condition of conditions) {
    const truth = evaluate(condition, scope)
    for (let row = 0; row < table.rows; row++) if (!truth[row]) passes[row] = 0
  }
  const rows = rowsWhere(table.rows, (row) => passes[row] === 1)
  if (rows.length > 0 || table.rows === 0) return rows
  throw new InputError(
    `no row of ${table.source} passes this filter; text must match exactly, in case too`,
    path,
  )
}
