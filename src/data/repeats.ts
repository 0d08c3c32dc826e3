import { DAY } from '../base/duration.ts'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { keepRows, rowsWhere } from './columns.ts'
import type { Timeline } from './dataset.ts'
import { counted, quoted } from './names.ts'
import type { Table, TextColumn } from './table.ts'
import { type Placing, spacingOf, timelineOf } from './timeline.ts'
import { formatTime } from './write-csv.ts'

/** The first two bars of one series that share a time. */
export function firstRepeat({ series, time }: Timeline): [number, number] | undefined {
  for (const bars of series) {
    for (let at = 1; at < bars.length; at++) {
      if (time[bars[at]] === time[bars[at - 1]]) return [bars[at - 1], bars[at]]
    }
  }
  return undefined
}

/**
 * A sorted table without the daily bars that repeat the one before in every cell, as where two
 * downloads overlap. Equal ticks may be different trades, so they stay.
 */
export function dropCopiedBars(
  table: Table,
  placing: Placing,
  key: KeyPath,
  notes: string[],
): { table: Table; timeline: Timeline } {
  const timeline = timelineOf(table, placing, key)
  if (!firstRepeat(timeline) || !isDaily(timeline)) return { table, timeline }
  const cells = table.columns.map((one) => (one.kind === 'text' ? one.codes : one.values))
  const rows = rowsWhere(table.rows, (row) =>
    cells.some((column) => !Object.is(column[row], column[row - 1])),
  )
  if (rows.length === table.rows) return { table, timeline }
  const copies = counted(table.rows - rows.length, 'row')
  notes.push(`dropped ${copies} of ${table.source} for repeating another in every cell`)
  const kept = keepRows(table, rows)
  return { table: kept, timeline: timelineOf(kept, placing, key) }
}

function isDaily(timeline: Timeline): boolean {
  return timeline.clock === 'date' || spacingOf(timeline) >= DAY
}

/** Ticks may share a time. Bars that do are most often several series in one file. */
export function refuseRepeatedBars(table: Table, timeline: Timeline, key: KeyPath): void {
  const repeat = firstRepeat(timeline)
  if (!repeat) return
  const [first, second] = repeat
  const differing = table.columns
    .filter((column) => column.kind === 'text')
    .filter(({ codes }) => codes[first] >= 0 && codes[first] !== codes[second])
  const daily = isDaily(timeline)
  const cause =
    differing.find((column) => interleaves(column, timeline)) ?? (daily ? differing[0] : undefined)
  if (!daily && !cause) return
  const entity = timeline.entities?.[timeline.series.findIndex((bars) => bars.includes(first))]
  const several =
    entity === undefined
      ? 'if the file holds several series, name their column in "entity" or select one with "where"; '
      : ''
  const advice = cause
    ? seriesAdvice(cause.name, cause.levels[cause.codes[first]])
    : `${several}if the time of day has a column of its own, list both in "time"; otherwise remove one of the lines`
  const whose = entity === undefined ? '' : ` for ${quoted([entity])}`
  throw new InputError(
    `lines ${table.lines[first]} and ${table.lines[second]} of ${table.source} are both dated ${formatTime(timeline.time[first], timeline.clock)}${whose}; ${advice}`,
    [...key, 'time'],
  )
}

/** Whether times repeat as a rule, but never for one value of the column, which is no serial number. */
function interleaves({ codes, levels }: TextColumn, { time, entities }: Timeline): boolean {
  if (entities || levels.length > time.length / 2) return false
  const lastSeen = new Float64Array(levels.length).fill(Number.NaN)
  let repeats = 0
  for (let bar = 0; bar < time.length; bar++) {
    if (codes[bar] < 0 || lastSeen[codes[bar]] === time[bar]) return false
    lastSeen[codes[bar]] = time[bar]
    if (time[bar] === time[bar - 1]) repeats++
  }
  return repeats >= time.length / 4
}

function seriesAdvice(name: string, level: string): string {
  const written = /^[a-z_]\w*$/i.test(name) ? name : `\`${name}\``
  return `"${name}" seems to tell several series apart: use them all with "entity: ${name}", or one with "where: ${written} == '${level}'"`
}
