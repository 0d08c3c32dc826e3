// ISO 8601 times such as 2024-01-31T09:30:00.5+01:00, and their like with dots or slashes in the date.

import { COLON, DOT, MINUS, PLUS, SLASH, SPACE, T, Z, ZERO } from './ascii'
import { OFFSET, TEXT, TIME } from './cell'

/** Where the parts of `2024-01-31T09:30:00` start. */
const MONTH: usize = 5
const DAY_OF_MONTH: usize = 8
const HOUR: usize = 11
const MINUTES: usize = 14
const SECONDS: usize = 17

const DAY_SECONDS = 86_400
const DAYS_BEFORE_MONTH = memory.data<i32>([
  0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365,
])
const DAYS_BEFORE_1970 = 719_162
/** Stands for what is no pair of digits. It is too great for any part of a time. */
const NO_PAIR = 10_000

/** Returns the form of the bytes from `start` up to `end`, and fills in a time's value and offset. */
export function readTime(start: usize, end: usize, cell: usize): i32 {
  if (end - start < HOUR - 1) return TEXT
  const mark = load<u8>(start, MONTH - 1)
  if (mark !== MINUS && mark !== DOT && mark !== SLASH) return TEXT
  if (load<u8>(start, DAY_OF_MONTH - 1) !== mark) return TEXT
  const year = pair(start) * 100 + pair(start + 2)
  let wall = midnight(year, pair(start + MONTH), pair(start + DAY_OF_MONTH))
  store<f32>(cell, f32.NaN, OFFSET)
  if (end - start >= HOUR) wall += readClock(start, end, cell)
  store<f64>(cell, wall)
  return abs(wall) < f64.POSITIVE_INFINITY ? TIME : TEXT
}

/** In milliseconds since 1970; NaN if the calendar has no such day. */
function midnight(year: u32, month: u32, day: u32): f64 {
  if (year === 0 || year >= u32(NO_PAIR) || month === 0 || month > 12 || day === 0) return f64.NaN
  const leap = u32(year % 4 === 0) & (u32(year % 100 !== 0) | u32(year % 400 === 0))
  const before = DAYS_BEFORE_MONTH + (month - 1) * 4
  const dayOfYear = load<u32>(before) + (leap & u32(month > 2)) + day
  if (dayOfYear > load<u32>(before, 4) + (leap & u32(month > 1))) return f64.NaN
  const past = year - 1
  const days = past * 365 + past / 4 - past / 100 + past / 400 + dayOfYear - 1
  return f64(i32(days) - DAYS_BEFORE_1970) * DAY_SECONDS * 1000
}

/** Milliseconds since midnight; NaN if no clock shows it. 24:00 and leap seconds pass. */
function readClock(start: usize, end: usize, cell: usize): f64 {
  const joint = load<u8>(start, HOUR - 1)
  if ((joint !== T && joint !== SPACE) || load<u8>(start, MINUTES - 1) !== COLON) return f64.NaN
  let at = start + SECONDS - 1
  let second = 0
  let fraction = 0.0
  let scale = 1.0
  if (at < end && load<u8>(at) === COLON) {
    second = pair(start + SECONDS)
    at += 3
    if (at < end && load<u8>(at) === DOT) {
      for (at++; at < end && digit(at) < 10; at++, scale *= 10) fraction = fraction * 10 + digit(at)
    }
  }
  if (at !== end) {
    const offset = offsetAt(at, end)
    if (abs(offset) >= NO_PAIR) return f64.NaN
    store<f32>(cell, f32(offset), OFFSET)
  }
  const minute = pair(start + MINUTES)
  const seconds = (pair(start + HOUR) * 60 + minute) * 60 + second
  if (minute >= 60 || second > 60 || seconds > DAY_SECONDS) return f64.NaN
  return f64(seconds * 1000) + (fraction * 1000) / scale
}

/** `Z`, `+01`, `+0100` or `+01:00`, in minutes. */
function offsetAt(at: usize, end: usize): i32 {
  const length = end - at
  const sign = load<u8>(at)
  if (length === 1 && sign === Z) return 0
  const hasMinutes = length === 5 || (length === 6 && load<u8>(at, 3) === COLON)
  if ((sign !== PLUS && sign !== MINUS) || (length !== 3 && !hasMinutes)) return NO_PAIR
  const minutes = pair(at + 1) * 60 + (hasMinutes ? pair(end - 2) : 0)
  return sign === MINUS ? -minutes : minutes
}

function pair(at: usize): i32 {
  return max(digit(at), digit(at + 1)) < 10 ? digit(at) * 10 + digit(at + 1) : NO_PAIR
}

/** 10 or more for any other byte. */
function digit(at: usize): u32 {
  return u32(load<u8>(at)) - ZERO
}
