import { DAY } from '../../../base/duration.ts'
import type { TimeColumn } from '../../table.ts'
import { quote } from '../reading.ts'
import { MINUTE } from '../spelling/calendar.ts'
import type { Levels } from './levels.ts'

/** Each row's time as its cell shows it. */
export interface WallTimes {
  readonly wall: Float64Array
  /** Minutes ahead of UTC, NaN where a cell has no offset; absent if none has. */
  readonly offsets?: ArrayLike<number>
}

/** Times that are all midnights are dates, whatever their offsets: a daily bar keeps its own day. */
export function timeColumn(levels: Levels, { wall, offsets }: WallTimes): TimeColumn {
  const column = { kind: 'time', name: levels.name, values: wall } as const
  if (areDates(wall)) return { ...column, clock: 'date' }
  if (!offsets) return { ...column, clock: 'local' }
  for (let row = 0; row < wall.length; row++) {
    if (Number.isNaN(offsets[row]) && !Number.isNaN(wall[row])) {
      throw levels.reading.errorAt(
        levels.grid.lines[row],
        `the time in column ${quote(levels.name)} has no offset from UTC, though others there have one; write them all in one way`,
      )
    }
    wall[row] -= offsets[row] * MINUTE
  }
  return { ...column, clock: 'instant' }
}

/** Whether every time that is present is a midnight. */
export function areDates(wall: Float64Array): boolean {
  for (let row = 0; row < wall.length; row++) {
    if (wall[row] > Math.floor(wall[row] / DAY) * DAY) return false
  }
  return true
}
