import { byCodePoint } from './names.ts'
import { missingValues } from './series/within.ts'
import {
  type Column,
  type NumberColumn,
  type Table,
  type TextColumn,
  type TimeColumn,
  takeRows,
} from './table.ts'

export function isMissing(column: Column, row: number): boolean {
  return column.kind === 'text' ? column.codes[row] < 0 : Number.isNaN(column.values[row])
}

export function hasGaps(column: Column): boolean {
  return column.kind === 'text' ? column.codes.includes(-1) : column.values.includes(Number.NaN)
}

export function isEmpty(column: Column): boolean {
  return column.kind === 'text'
    ? column.codes.every((code) => code < 0)
    : column.values.every(Number.isNaN)
}

/** A column without values, of the same name and kind as `model`. */
export function emptyLike(model: Column, rows: number): Column {
  return model.kind === 'text'
    ? { ...model, levels: [], codes: new Int32Array(rows).fill(-1) }
    : { ...model, values: missingValues(rows) }
}

/** Any column as categories, of which only those that occur are listed, in order. */
export function categoriesOf(column: Column): TextColumn {
  const { name, codes: given, levels } = column.kind === 'text' ? column : numbered(column)
  // Indexed by the code plus one, so that a missing value needs no test.
  const places = new Int32Array(levels.length + 1)
  for (let row = 0; row < given.length; row++) places[given[row] + 1] = 1
  const order = [...levels.keys()]
    .filter((code) => places[code + 1] === 1)
    .sort((a, b) =>
      column.kind === 'text'
        ? byCodePoint(levels[a], levels[b])
        : Number(levels[a]) - Number(levels[b]),
    )
  places[0] = -1
  for (const [place, code] of order.entries()) places[code + 1] = place
  const codes = new Int32Array(given.length)
  for (let row = 0; row < codes.length; row++) codes[row] = places[given[row] + 1]
  return { kind: 'text', name, codes, levels: order.map((code) => levels[code]) }
}

/** Numbers or times as categories, in the order in which they appear. */
function numbered({ name, values }: NumberColumn | TimeColumn): TextColumn {
  const codes = new Int32Array(values.length)
  const seen = new Map<number, number>()
  for (let row = 0; row < values.length; row++) {
    let code = Number.isNaN(values[row]) ? -1 : seen.get(values[row])
    if (code === undefined) {
      code = seen.size
      seen.set(values[row], code)
    }
    codes[row] = code
  }
  return { kind: 'text', name, codes, levels: Array.from(seen.keys(), String) }
}

/** The indices below `count` that pass. */
export function rowsWhere(count: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count)
  let size = 0
  for (let row = 0; row < count; row++) if (passes(row)) rows[size++] = row
  return size === count ? rows : rows.slice(0, size)
}

/** The given rows. When they are all rows in their order, nothing is copied. */
export function keepRows(table: Table, rows: Int32Array): Table {
  let same = 0
  while (same < rows.length && rows[same] === same) same++
  return same === table.rows && same === rows.length ? table : takeRows(table, rows)
}

/** Replaces the column of that name, or adds it. */
export function withColumn(table: Table, column: Column): Table {
  const at = table.columns.findIndex(({ name }) => name === column.name)
  return { ...table, columns: at < 0 ? [...table.columns, column] : table.columns.with(at, column) }
}
