import { DAY } from '../../../base/duration.ts'
import { isPlaceName } from '../layout/names.ts'
import { parseClock } from '../spelling/time-text.ts'
import type { Levels } from './levels.ts'
import { compactClock } from './numeric-times.ts'
import type { WallTimes } from './time-column.ts'

const CLOCK_NAME = /^\W*(time|uhrzeit|zeit|hora|heure|ora|tijd|czas)(\W*|[ _]*\(?[A-Z]{2,4}\)?)$/i

/** Whether a column beside one of dates says by its name, or lack of one, that it completes them. */
export function mayHoldClocks(name: string): boolean {
  return CLOCK_NAME.test(name) || isPlaceName(name)
}

/**
 * Adds a column of times of day to one of dates. Undefined if it holds something else, unless
 * `expected`, which makes that an error. The column must be spelled out.
 */
export function addClocks(
  dates: WallTimes,
  levels: Levels,
  expected: boolean,
): WallTimes | undefined {
  const texts = Array.from({ length: levels.size }, (_, code) => levels.text(code))
  const fromDigits = digitClock(
    texts.filter((text) => !levels.isMissing(text)),
    levels,
    expected,
  )
  const parsed = texts.map(parseClock)
  const clocks = texts.map((text, code) => parsed[code]?.clock ?? fromDigits(text))
  const stray = clocks.findIndex(
    (clock, code) => Number.isNaN(clock) && !levels.isMissing(texts[code]),
  )
  const read = clocks.filter((clock) => !Number.isNaN(clock)).length
  if (!expected && 2 * read < texts.length) return undefined
  if (stray >= 0) throw levels.strayError(stray, 'a time of day')
  const wall = levels.spread(clocks)
  for (let row = 0; row < wall.length; row++) {
    wall[row] += Math.floor(dates.wall[row] / DAY) * DAY
  }
  const offsets = parsed.map((time) => time?.offset ?? Number.NaN)
  return { wall, offsets: offsets.every(Number.isNaN) ? dates.offsets : levels.spread(offsets) }
}

/** Bare digits are hours, hhmm, hhmmss or hhmmssfff, by the longest of them. */
function digitClock(
  texts: readonly string[],
  levels: Levels,
  expected: boolean,
): (text: string) => number {
  const length = texts.reduce((most, text) => Math.max(most, text.length), 0)
  // Unasked, only digits of one length under a fitting name count: others may be durations.
  const isPlain =
    CLOCK_NAME.test(levels.name) && length >= 4 && texts.every((text) => text.length === length)
  return (text) => {
    if (!(expected || isPlain) || !/^\d{1,9}$/.test(text)) return Number.NaN
    if (length > 6) return compactClock(Math.floor(+text / 1000)) + (+text % 1000)
    return compactClock(+text * (length <= 2 ? 1e4 : length <= 4 ? 100 : 1))
  }
}
