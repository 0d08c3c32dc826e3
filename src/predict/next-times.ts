import { DAY } from '../base/duration.ts'
import { countBelow } from '../base/ranks.ts'
import type { Clock } from '../data/table.ts'

const RECENT_BARS = 250
const WEEK = 7 * DAY
const HALF_HOUR = DAY / 48
const MONTH = 30.44 * DAY

/**
 * The times of the next bars, at the usual spacing of `times`, which are distinct and ascending.
 * Weekdays and hours in which the series does not trade are skipped. Holidays cannot be known.
 */
export function nextTimes(times: Float64Array, clock: Clock, count: number): number[] {
  const last = times[times.length - 1]
  const start = Math.min(countBelow(times, last - 2 * WEEK), times.length - RECENT_BARS)
  const recent = times.subarray(Math.max(0, start))
  const gaps = recent
    .slice(1)
    .map((time, at) => time - recent[at])
    .sort()
  const gap = gaps[(gaps.length - 1) >> 1] ?? DAY
  if (clock === 'date' && gap >= 28 * DAY) {
    return Array.from({ length: count }, (_, step) =>
      monthsLater(last, (step + 1) * Math.round(gap / MONTH)),
    )
  }
  const slot = gap >= DAY ? DAY : HALF_HOUR
  const isOpen = openingHours(recent, slot)
  const next: number[] = []
  for (let time = last + gap; next.length < count; time += gap) {
    while (!isOpen(time)) time += gap * Math.ceil((slot - modulo(time, slot)) / gap)
    next.push(time)
  }
  return next
}

/** Whether any of `times` falls in the same slot of the week or, if they span less, of the day. */
function openingHours(times: Float64Array, slot: number): (time: number) => boolean {
  const cycle = [WEEK, DAY].find((length) => times[times.length - 1] - times[0] >= length)
  if (cycle === undefined) return () => true
  const slotOf = (time: number): number => Math.floor(modulo(time, cycle) / slot)
  const open = new Set(times.map(slotOf))
  return (time) => open.has(slotOf(time))
}

/** Times before 1970 are negative. */
function modulo(time: number, length: number): number {
  return time - length * Math.floor(time / length)
}

/** The last day of a month stays the last. */
function monthsLater(time: number, months: number): number {
  const date = new Date(time)
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months]
  const end = Date.UTC(year, month + 1, 0)
  const isLast = new Date(time + DAY).getUTCDate() === 1
  return isLast ? end : Math.min(end, Date.UTC(year, month, date.getUTCDate()))
}
