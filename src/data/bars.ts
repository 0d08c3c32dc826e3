import { InputError } from '../base/input-error.ts'
import { range } from '../base/rows.ts'
import { keepRows } from './columns.ts'
import type { JoinTiming, Timeline } from './dataset.ts'
import { type Derived, deriveColumns } from './derive.ts'
import { passingRows, roleOf } from './filter.ts'
import type { Formula } from './formula/parse.ts'
import { joinFile } from './join.ts'
import { counted, quoted } from './names.ts'
import { dropCopiedBars, firstRepeat, refuseRepeatedBars } from './repeats.ts'
import { resample } from './resample.ts'
import type { DataSpec } from './schema.ts'
import type { Table } from './table.ts'
import { placedRows, sortByTime, timelineOf } from './timeline.ts'
import { dropHolidays, dropUnpriced } from './unpriced.ts'

/** What turns a file's rows into bars. */
export interface Recipe {
  readonly data: DataSpec
  readonly folder: string
  readonly derived: readonly Derived[]
  /** The parts of `data.where`. */
  readonly conditions: readonly Formula[]
  /** The columns whose moves are predicted; none for a label. */
  readonly prices: readonly string[]
  /** Columns to read as text. */
  readonly text: string[]
  /** Set for new data, to what training found. */
  readonly trained?: {
    readonly fillers?: readonly number[]
    readonly joins: readonly JoinTiming[]
    readonly joinPaths?: readonly (string | undefined)[]
  }
}

export interface Bars {
  readonly table: Table
  readonly timeline?: Timeline
}

const KEY = ['data']
const WHERE = ['data', 'where']

/** Selects, sorts, joins, resamples and derives. `passing` are the bars that the filter lets be rows. */
export async function prepareBars(
  file: Table,
  recipe: Recipe,
  notes: string[],
): Promise<Bars & { passing: Int32Array; joins: JoinTiming[] }> {
  const { data, trained } = recipe
  const { timezone, every } = data
  const { selected, screens } = select(file, recipe)
  const placed =
    data.time === undefined ? { table: selected } : place(selected, screens, recipe, notes)
  // Joins come before resampling, so that a bar knows no more than its last row did.
  const { joins, ...joined } = await joinAll(placed, recipe, notes)
  let bars: Bars = joined
  if (every !== undefined && bars.timeline && bars.table.rows > 0) {
    const options = { firstJoined: file.columns.length, keepUnfinished: trained !== undefined }
    const {
      table,
      timeline,
      notes: more,
    } = resample({ ...bars, timeline: bars.timeline }, { ...data, every }, options)
    bars = { table, timeline }
    notes.push(...more)
  }
  const derived = deriveColumns(bars, recipe.derived, {
    timezone,
    mayBeGiven: trained !== undefined,
  })
  notes.push(...derived.notes)
  const { table, timeline } = dropUnpriced({ ...bars, table: derived.table }, recipe, notes)
  if (table.rows === 0) {
    throw new InputError([`${file.source} has no row to use`, ...notes].join('; '), [
      'data',
      'path',
    ])
  }
  const passing = passingRows(screens, { table, series: timeline?.series, timezone, path: WHERE })
  const filtered = file.rows - selected.rows + table.rows - passing.length
  if (filtered > 0) notes.push(`data.where leaves out ${counted(filtered, 'row')}`)
  notes.push(...caseNotes(timeline?.entities ?? []))
  if (timeline) return { table, timeline, passing, joins }
  return { table: keepRows(table, passing), passing: range(0, passing.length), joins }
}

/** Mostly a slip that splits a series, but `BCpC` and `BCPC` are two securities. */
function caseNotes(entities: readonly string[]): string[] {
  const seen = new Map<string, string>()
  for (const entity of entities) {
    const twin = seen.get(entity.toLowerCase())
    if (twin) return [`the entities ${quoted([twin, entity])} differ only in case, and stay apart`]
    seen.set(entity.toLowerCase(), entity)
  }
  return []
}

/** Applies the conditions that may remove bars, and hands back the others. */
function select(
  file: Table,
  { data, conditions }: Recipe,
): { selected: Table; screens: Formula[] } {
  const having = (role: string): Formula[] =>
    conditions.filter((condition) => roleOf(condition, file, data) === role)
  const apply = (table: Table, role: string): Table =>
    keepRows(table, passingRows(having(role), { table, timezone: data.timezone, path: WHERE }))
  const selected = apply(file, 'selects')
  const screens = having('screens')
  if (having('either').length === 0) return { selected, screens }
  const sorted = sortByTime(keepRows(selected, placedRows(selected, data, KEY)), data, KEY)
  return firstRepeat(dropCopiedBars(sorted, data, KEY, []).timeline)
    ? { selected: apply(selected, 'either'), screens }
    : { selected, screens: [...screens, ...having('either')] }
}

async function joinAll(
  { table, timeline }: Bars,
  { data, folder, text, trained }: Recipe,
  notes: string[],
): Promise<Bars & { joins: JoinTiming[] }> {
  const joins: JoinTiming[] = []
  for (const [at, spec] of (data.join ?? []).entries()) {
    const joined = await joinFile({ table, timeline }, spec, {
      folder,
      text,
      key: ['data', 'join', at],
      entity: data.entity,
      timing: trained?.joins[at],
      path: trained?.joinPaths?.[at],
    })
    table = joined.table
    joins.push(joined.timing)
    notes.push(...joined.notes)
  }
  return { table, timeline, joins }
}

/** Puts the rows that have a time and a price in order. */
function place(file: Table, conditions: readonly Formula[], recipe: Recipe, notes: string[]): Bars {
  const { data, prices } = recipe
  const placed = keepRows(file, placedRows(file, data, KEY))
  if (placed.rows < file.rows) {
    notes.push(
      `dropped ${counted(file.rows - placed.rows, 'row')} without a time${data.entity ? ' or an entity' : ''}`,
    )
  }
  const table = sortByTime(dropHolidays(placed, conditions, recipe, notes), data, KEY)
  // Labelled events may share a date, and may be alike.
  if (prices.length === 0) return { table, timeline: timelineOf(table, data, KEY) }
  const bars = dropCopiedBars(table, data, KEY, notes)
  refuseRepeatedBars(bars.table, bars.timeline, KEY)
  return bars
}
