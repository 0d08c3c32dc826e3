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

interface Field {
  readonly key: string
  readonly cells: Cells
  /** How many rows there were when it last had a value. */
  rows: number
  /** The field that followed it then. Records mostly keep their order, which spares a look-up. */
  next?: Field
}

/** Gathers objects into columns. A nested key gets a dotted name, and an absent one is missing. */
export class Records {
  readonly grid: Grid
  readonly #fields = new Map<string, Field>()
  #latest: Field | undefined

  constructor(private readonly reading: Reading) {
    this.grid = new Grid(reading)
  }

  add(record: Fields, line: number): void {
    const row = this.grid.addRow(line)
    if (this.#set(row, record, '', 0) === this.#fields.size) return
    for (const field of this.#fields.values()) if (field.rows <= row) field.cells.set(row, '')
  }

  /** Returns how many cells it has set. */
  #set(row: number, fields: Fields, prefix: string, depth: number): number {
    const [keys, values] = [Object.keys(fields), Object.values(fields)]
    let count = 0
    for (let at = 0; at < keys.length; at++) {
      const value = asJson(values[at])
      if (value === undefined) continue
      if (isFields(value) && depth < DEEPEST) {
        count += this.#set(row, value, `${prefix}${keys[at]}.`, depth + 1)
        continue
      }
      const field = this.#fieldOf(depth === 0 ? keys[at] : prefix + keys[at], row)
      if (field.rows > row) {
        throw this.reading.errorAt(this.grid.lines[row], 'a dotted key repeats a nested one')
      }
      field.cells.set(row, cellOf(value))
      field.rows = row + 1
      count++
    }
    return count
  }

  #fieldOf(key: string, row: number): Field {
    let field = this.#latest?.next
    if (field?.key !== key) {
      field = this.#fields.get(key) ?? this.#addField(key, row)
      if (this.#latest) this.#latest.next = field
    }
    this.#latest = field
    return field
  }

  #addField(key: string, row: number): Field {
    const field = { key, cells: this.grid.addColumn(key), rows: row, next: undefined }
    for (let earlier = 0; earlier < row; earlier++) field.cells.set(earlier, '')
    this.#fields.set(key, field)
    return field
  }
}
