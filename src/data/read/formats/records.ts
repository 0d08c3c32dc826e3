import type { Cells, Value } from '../cells/cells.ts'
import { Grid } from '../cells/grid.ts'
import type { Reading } from '../reading.ts'

export type Fields = Record<string, unknown>

const DEEPEST = 16

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A value of JSON, Parquet or a workbook as a cell. */
export function cellOf(value: unknown): Value {
  if (typeof value === 'number') return value
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value)
  if (value === null || value === undefined) return ''
  if (typeof value !== 'object') return String(value).trim()
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part))
}

/** JSON spells a date as a file would, and leaves out what is no data. */
function asJson(value: unknown): unknown {
  if (typeof value === 'function') return undefined
  return isFields(value) && typeof value.toJSON === 'function' ? value.toJSON() : value
}

/** Gathers objects into columns. A nested key gets a dotted name, and an absent one is missing. */
export class Records {
  readonly grid: Grid
  readonly #columns = new Map<string, { readonly cells: Cells; rows: number }>()

  constructor(private readonly reading: Reading) {
    this.grid = new Grid(reading)
  }

  add(record: Fields, line: number): void {
    const row = this.grid.addRow(line)
    this.#set(row, record, '', 0)
    for (const column of this.#columns.values()) if (column.rows <= row) column.cells.set(row, '')
  }

  #set(row: number, fields: Fields, prefix: string, depth: number): void {
    for (const key of Object.keys(fields)) {
      const value = asJson(fields[key])
      if (value === undefined) continue
      if (isFields(value) && depth < DEEPEST) {
        this.#set(row, value, `${prefix}${key}.`, depth + 1)
        continue
      }
      const column = this.#columns.get(prefix + key) ?? this.#addColumn(prefix + key, row)
      if (column.rows > row) {
        throw this.reading.errorAt(this.grid.lines[row], 'a dotted key repeats a nested one')
      }
      column.cells.set(row, cellOf(value))
      column.rows = row + 1
    }
  }

  #addColumn(key: string, row: number): { readonly cells: Cells; rows: number } {
    const column = { cells: this.grid.addColumn(key), rows: row }
    for (let earlier = 0; earlier < row; earlier++) column.cells.set(earlier, '')
    this.#columns.set(key, column)
    return column
  }
}
