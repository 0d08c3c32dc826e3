import { DAY } from '../base/duration.ts'
import type { KeyPath } from '../base/input-error.ts'
import { countBelow } from '../base/ranks.ts'
import { range } from '../base/rows.ts'
import { categoriesOf, hasGaps, isMissing, keepRows, rowsWhere } from './columns.ts'
import type { Timeline } from './dataset.ts'
import { listOf } from './names.ts'
import type { FileSpec } from './schema.ts'
import type { Series } from './series/within.ts'
import {
  type Column,
  columnOf,
  columnOfKind,
  type Table,
  type TextColumn,
  type TimeColumn,
} from './table.ts'
import { instantsOf, sinceMidnight } from './timezone.ts'

/** The keys of a file that place its rows in time. */
export type Placing = Pick<FileSpec, 'time' | 'timezone' | 'close'> & { readonly entity?: string }

export function timeColumn(table: Table, { time }: Placing, key: KeyPath): TimeColumn {
  return columnOfKind(table, listOf(time)[0], 'time', [...key, 'time'])
}

/** The rows by time and then by entity. Ticks of one time stay in the order in which they came. */
export function sortByTime(table: Table, placing: Placing, key: KeyPath): Table {
  const time = timeColumn(table, placing, key).values
  const entity = entityColumn(table, placing, key)
  if (isSorted(time, entity?.codes)) return table
  const order = new Int32Array(table.rows)
  let size = 0
  for (const rows of seriesOf(table.rows, entity)) {
    const newestFirst =
      time[rows[0]] > time[rows[rows.length - 1]] &&
      rows.every((row, at) => at === 0 || time[row] <= time[rows[at - 1]])
    order.set(newestFirst ? rows.reverse() : rows, size)
    size += rows.length
  }
  return keepRows(table, stableSort(order, time))
}

/** The timeline of a table that `sortByTime` has ordered. */
export function timelineOf(table: Table, placing: Placing, key: KeyPath): Timeline {
  const { values: time, clock } = timeColumn(table, placing, key)
  const entity = entityColumn(table, placing, key)
  const timezone = placing.timezone ?? 'UTC'
  // Whatever the market, a daily bar has not closed before its day begins.
  const close = clock === 'date' && placing.close ? sinceMidnight(placing.close) : 0
  return {
    time,
    clock,
    closes: clock === 'instant' ? time : instantsOf(shifted(time, close), timezone, 'earlier'),
    timezone,
    timezoneAssumed: placing.timezone === undefined,
    series: seriesOf(table.rows, entity),
    entities: entity?.levels,
  }
}

export function shifted(times: Float64Array, by: number): Float64Array {
  if (by === 0) return times
  const result = new Float64Array(times.length)
  for (let at = 0; at < times.length; at++) result[at] = times[at] + by
  return result
}

/** The median step between the distinct times of a series; NaN if there is none. */
export function spacingOf({ series, time }: Timeline): number {
  const steps = new Float64Array(time.length)
  let count = 0
  for (const bars of series) {
    for (let at = 1; at < bars.length; at++) {
      const step = time[bars[at]] - time[bars[at - 1]]
      if (step > 0) steps[count++] = step
    }
  }
  return count === 0 ? Number.NaN : steps.subarray(0, count).sort()[(count - 1) >> 1]
}

export function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY
}

/** The rows that have a time, and an entity if the file is a panel. */
export function placedRows(table: Table, placing: Placing, key: KeyPath): Int32Array {
  const needed: Column[] = [timeColumn(table, placing, key)]
  if (placing.entity) needed.push(columnOf(table, placing.entity, [...key, 'entity']))
  if (!needed.some(hasGaps)) return range(0, table.rows)
  const [time, entity = time] = needed
  return rowsWhere(table.rows, (row) => !isMissing(time, row) && !isMissing(entity, row))
}

function entityColumn(table: Table, { entity }: Placing, key: KeyPath): TextColumn | undefined {
  return entity === undefined
    ? undefined
    : categoriesOf(columnOf(table, entity, [...key, 'entity']))
}

function seriesOf(rows: number, entity: TextColumn | undefined): Series {
  if (!entity) return [range(0, rows)]
  const sizes = new Int32Array(entity.levels.length)
  for (let row = 0; row < rows; row++) sizes[entity.codes[row]]++
  const series = Array.from(sizes, (size) => new Int32Array(size))
  for (let row = rows - 1; row >= 0; row--) {
    const code = entity.codes[row]
    series[code][--sizes[code]] = row
  }
  return series
}

function isSorted(time: Float64Array, entity: Int32Array | undefined): boolean {
  for (let row = 1; row < time.length; row++) {
    if (time[row] < time[row - 1]) return false
    if (entity && time[row] === time[row - 1] && entity[row] < entity[row - 1]) return false
  }
  return true
}

/** A counting sort on the ranks of the distinct times, of which a panel has few. */
function stableSort(order: Int32Array, time: Float64Array): Int32Array {
  if (order.every((row, at) => at === 0 || time[row] >= time[order[at - 1]])) return order
  const distinct = new Float64Array(new Set(time)).sort()
  const ranks = new Int32Array(time.length)
  const starts = new Int32Array(distinct.length + 1)
  for (let row = 0; row < time.length; row++) {
    ranks[row] = countBelow(distinct, time[row])
    starts[ranks[row] + 1]++
  }
  for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1]
  const sorted = new Int32Array(order.length)
  for (let at = 0; at < order.length; at++) sorted[starts[ranks[order[at]]]++] = order[at]
  return sorted
}
