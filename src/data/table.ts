import { InputError, type KeyPath } from '../base/input-error.ts'
import { oncePer } from '../base/once-per.ts'
import { range } from '../base/rows.ts'
import { suggest } from '../base/suggest.ts'

export interface NumberColumn {
  readonly kind: 'number'
  readonly name: string
  /** NaN where missing. */
  readonly values: Float64Array
  /** Set if its file has decimal commas. */
  readonly decimal?: ','
}

/**
 * How to read a time column's milliseconds since 1970: a calendar `date` at midnight UTC, a `local`
 * wall-clock time written as if it were UTC, or an `instant`, which came with an offset or as an epoch.
 */
export type Clock = 'date' | 'local' | 'instant'

export interface TimeColumn {
  readonly kind: 'time'
  readonly name: string
  /** NaN where missing. */
  readonly values: Float64Array
  readonly clock: Clock
  /** Set if its file showed which of day and month comes first. */
  readonly order?: 'dmy' | 'mdy' | 'ymd'
}

export interface TextColumn {
  readonly kind: 'text'
  readonly name: string
  /** Indices into `levels`; -1 where missing. */
  readonly codes: Int32Array
  readonly levels: readonly string[]
}

export type Column = NumberColumn | TimeColumn | TextColumn

export interface Table {
  /** The file's name, for messages. */
  readonly source: string
  readonly rows: number
  readonly columns: readonly Column[]
  /** The line of the file on which each row starts, for messages. */
  readonly lines: Int32Array
}

const KIND_NAMES = { number: 'numbers', time: 'times', text: 'text' }

/** Column names match regardless of case and outer spaces. */
export function sameName(a: string, b: string): boolean {
  return a === b || plainName(a) === plainName(b)
}

/** What all spellings of a name have in common. */
export function plainName(name: string): string {
  return name.trim().normalize().toLowerCase()
}

const indexOf = oncePer((_columns: readonly Column[]) => ({
  seen: 0,
  named: new Map<string, Column>(),
}))

/** Each fold looks up every column, however many. A table that is being built gains more at its end. */
function byName(columns: readonly Column[]): ReadonlyMap<string, Column> {
  const index = indexOf(columns)
  for (; index.seen < columns.length; index.seen++) {
    const column = columns[index.seen]
    if (!index.named.has(column.name)) index.named.set(column.name, column)
  }
  return index.named
}

/** So few columns are searched sooner than indexed. */
const FEW_COLUMNS = 64

/** An exact match wins over one that differs in case. */
export function findColumn({ columns }: Table, name: string): Column | undefined {
  const exact =
    columns.length <= FEW_COLUMNS
      ? columns.find((column) => column.name === name)
      : byName(columns).get(name)
  return exact ?? columns.find((column) => sameName(column.name, name))
}

/** `path` is the key of the experiment that names the column. */
export function columnOf(table: Table, name: string, path?: KeyPath): Column {
  const column = findColumn(table, name)
  if (column) return column
  const names = table.columns.map((known) => known.name)
  throw new InputError(`no column "${name}" in ${table.source}${suggest(name, names)}`, path)
}

export function columnOfKind<Kind extends Column['kind']>(
  table: Table,
  name: string,
  kind: Kind,
  path?: KeyPath,
): Extract<Column, { kind: Kind }> {
  const column = columnOf(table, name, path)
  if (column.kind === kind) return column as Extract<Column, { kind: Kind }>
  throw new InputError(
    `column "${column.name}" of ${table.source} holds ${KIND_NAMES[column.kind]}, but ${KIND_NAMES[kind]} must go here`,
    path,
  )
}

/** The given rows of a column, in the given order. A row of -1 gives a missing value. */
export function takeColumn(column: Column, rows: Int32Array): Column {
  if (column.kind === 'text') return { ...column, codes: takeWholes(column.codes, rows) }
  const values = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) {
    values[at] = rows[at] < 0 ? Number.NaN : column.values[rows[at]]
  }
  return { ...column, values }
}

function takeWholes(wholes: Int32Array, rows: Int32Array): Int32Array {
  const taken = new Int32Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = rows[at] < 0 ? -1 : wholes[rows[at]]
  return taken
}

export function takeRows(table: Table, rows: Int32Array): Table {
  return {
    source: table.source,
    rows: rows.length,
    columns: table.columns.map((column) => takeColumn(column, rows)),
    lines: takeWholes(table.lines, rows),
  }
}

/** A table of columns that come from no file. */
export function tableOf(columns: readonly Column[], source = ''): Table {
  const [first] = columns
  const rows = first?.kind === 'text' ? first.codes.length : (first?.values.length ?? 0)
  return { source, rows, columns, lines: range(1, rows + 1) }
}
