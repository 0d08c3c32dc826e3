import { DAY } from '../../../base/duration.ts'

export const MINUTE = 60_000

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]
const DAYS_BEFORE_1970 = 719_162

/** Midnight of a date in milliseconds since 1970; NaN if the calendar has no such day. */
export function midnight(year: number, month: number, day: number): number {
  if (!(year >= 1 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0
  const start = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leap : 0)
  if (start + day > DAYS_BEFORE_MONTH[month] + (month > 1 ? leap : 0)) return Number.NaN
  const past = year - 1
  const leapDays = (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0)
  return (past * 365 + leapDays + start + day - 1 - DAYS_BEFORE_1970) * DAY
}

/** Milliseconds since midnight; NaN if no clock shows it. 24:00 and leap seconds pass. */
export function sinceMidnight(hour: number, minute: number, second: number): number {
  const time = (hour * 60 + minute) * MINUTE + second * 1000
  return minute < 60 && second <= 60 && time <= DAY ? time : Number.NaN
}

/** Whether a bare number may be a year in a table of data. */
export function isYear(value: number): boolean {
  return Number.isInteger(value) && value >= 1600 && value <= 2200
}
