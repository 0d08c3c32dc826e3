import { InputError, type KeyPath } from '../base/input-error.ts'
import { asOf, timingOf } from './as-of.ts'
import { categoriesOf, keepRows } from './columns.ts'
import type { JoinTiming, Timeline } from './dataset.ts'
import { isPattern, readFiles, stemOf } from './files.ts'
import { conditionsOf, passingRows } from './filter.ts'
import { counted, isAmong, listOf } from './names.ts'
import { dropCopiedBars, refuseRepeatedBars } from './repeats.ts'
import type { JoinSpec } from './schema.ts'
import { type Column, columnOf, findColumn, type Table, takeColumn } from './table.ts'
import { placedRows, sortByTime, timeColumn, timelineOf } from './timeline.ts'

export interface JoinContext {
  readonly folder: string
  readonly key: KeyPath
  /** `data.entity`. */
  readonly entity?: string
  readonly text: string[]
  /** What training found, which a short new file could not show again. */
  readonly timing?: JoinTiming
  /** A file to read in place of the experiment's. */
  readonly path?: string
}

/** Adds another file's columns: by key, or as they were known at each bar, or both. */
export async function joinFile(
  { table, timeline }: { table: Table; timeline?: Timeline },
  spec: JoinSpec,
  context: JoinContext,
): Promise<{ table: Table; timing: JoinTiming; notes: string[] }> {
  const { key } = context
  const { other, on, entity, notes } = await readJoined(table, spec, context)
  const keys = on && entity ? matchKeys(on, columnOf(other, entity)) : undefined
  const { rowsFor, timing } =
    spec.time === undefined
      ? byKey(other, keys, key)
      : byTime(timeline, other, keys, { ...spec, entity }, context)
  const columns = [...table.columns]
  const matched = new Uint8Array(table.rows)
  for (const column of takenColumns(other, spec, entity, key)) {
    const rows = rowsFor(column)
    for (let bar = 0; bar < rows.length; bar++) if (rows[bar] >= 0) matched[bar] = 1
    const name = freeName({ ...table, columns }, column.name, spec, key)
    columns.push({ ...takeColumn(column, rows), name })
  }
  const unmatched = table.rows - matched.reduce((sum, one) => sum + one, 0)
  if (unmatched > 0 && unmatched === table.rows && !context.timing) {
    throw new InputError(
      `no row of ${table.source} finds a value in ${other.source}; check that their times and keys overlap`,
      [...key, 'path'],
    )
  }
  if (unmatched > 0)
    notes.push(
      `${other.source} has no value, or only a stale one, for ${counted(unmatched, 'row')}`,
    )
  return { table: { ...table, columns }, timing, notes }
}

interface Match {
  /** The row of the joined file from which each bar takes this column; -1 for none. */
  readonly rowsFor: (column: Column) => Int32Array
  readonly timing: JoinTiming
}

function byTime(
  bars: Timeline | undefined,
  other: Table,
  keys: Keys | undefined,
  spec: JoinSpec,
  context: JoinContext,
): Match {
  const { key } = context
  if (!bars) throw new InputError('a join by time needs data.time too', [...key, 'time'])
  const timezone = spec.timezone ?? (bars.timezoneAssumed ? undefined : bars.timezone)
  const joined = timelineOf(other, { ...spec, timezone }, key)
  refuseRepeatedBars(other, joined, key)
  const timing = context.timing ?? timingOf(bars, joined, spec, key)
  return { rowsFor: asOf(bars, joined, { spec, key, timing, seriesOfBar: keys?.wanted }), timing }
}

/** The joined file, filtered and in order, with the columns to match on both sides. */
async function readJoined(
  table: Table,
  spec: JoinSpec,
  { folder, key, text, ...context }: JoinContext,
): Promise<{ other: Table; on?: Column; entity?: string; notes: string[] }> {
  const onName = spec.on ?? context.entity
  if (spec.entity && !onName) {
    throw new InputError(
      'name the column of the data that it must match in "on", or set data.entity',
      [...key, 'entity'],
    )
  }
  const on = onName === undefined ? undefined : columnOf(table, onName, [...key, 'on'])
  const wanted = spec.entity ?? onName
  const read = await readFiles(
    { ...spec, path: context.path ?? spec.path },
    {
      folder,
      key,
      text: on?.kind === 'text' ? [...text, wanted as string] : text,
      named: isPattern(spec.path, folder) && (spec.on ?? spec.entity) ? wanted : undefined,
    },
  )
  let other = read.table
  const notes = [...read.notes]
  const keyed = wanted !== undefined && (spec.on ?? spec.entity ?? findColumn(other, wanted))
  const entity = keyed
    ? columnOf(other, wanted, [...key, spec.entity ? 'entity' : 'on']).name
    : undefined
  const path = [...key, 'where']
  other = keepRows(
    other,
    passingRows(conditionsOf(spec.where, path), { table: other, path, timezone: spec.timezone }),
  )
  if (spec.time !== undefined) {
    const placing = { ...spec, entity }
    const sorted = sortByTime(keepRows(other, placedRows(other, placing, key)), placing, key)
    other = dropCopiedBars(sorted, placing, key, notes).table
  }
  return { other, on, entity, notes }
}

function takenColumns(
  other: Table,
  spec: JoinSpec,
  entity: string | undefined,
  key: KeyPath,
): Column[] {
  if (spec.columns)
    return listOf(spec.columns).map((name) => columnOf(other, name, [...key, 'columns']))
  const time = spec.time === undefined ? undefined : timeColumn(other, spec, key)
  return other.columns.filter(
    (column) =>
      column !== time && column.name !== entity && !isAmong(column.name, listOf(spec.time)),
  )
}

interface Keys {
  /** For each bar and each joined row, the place of its key among the joined file's; else -1. */
  readonly wanted: Int32Array
  readonly offered: Int32Array
  readonly levels: readonly string[]
}

function matchKeys(ours: Column, theirs: Column): Keys {
  const own = categoriesOf(ours)
  const { codes: offered, levels } = categoriesOf(theirs)
  const places = new Map(levels.map((level, place) => [level, place]))
  const recoded = own.levels.map((level) => places.get(level) ?? -1)
  return { wanted: own.codes.map((code) => (code < 0 ? -1 : recoded[code])), offered, levels }
}

function byKey(other: Table, keys: Keys | undefined, key: KeyPath): Match {
  if (!keys) throw new InputError('a join needs "time", or a column to match in "on"', key)
  const rowOfKey = new Int32Array(keys.levels.length).fill(-1)
  for (const [row, code] of keys.offered.entries()) {
    if (code < 0) continue
    if (rowOfKey[code] >= 0) {
      throw new InputError(
        `lines ${other.lines[rowOfKey[code]]} and ${other.lines[row]} of ${other.source} are both about "${keys.levels[code]}"; name its time column in "time", or remove one`,
        key,
      )
    }
    rowOfKey[code] = row
  }
  const rows = keys.wanted.map((code) => (code < 0 ? -1 : rowOfKey[code]))
  return { rowsFor: () => rows, timing: { delay: 0, maxAge: 0 } }
}

/** A name that is taken gets the file's name before it: `vix_close`. */
function freeName(table: Table, name: string, spec: JoinSpec, key: KeyPath): string {
  const candidates = spec.prefix
    ? [spec.prefix + name]
    : [name, `${stemOf(spec.path).replace(/[^\p{L}\d]+/gu, '_')}_${name}`]
  const free = candidates.find((candidate) => !findColumn(table, candidate))
  if (free !== undefined) return free
  throw new InputError(
    `there is a column "${candidates.at(-1)}" already; give this file a "prefix" of its own`,
    key,
  )
}
