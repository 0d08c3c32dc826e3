// Plain numbers such as -12.5 and 3e-8, to the same bits as JavaScript's `Number`.

import { LOWER_E, MINUS, PLUS, ZERO } from './ascii'
import { DECIMAL_MARK, EITHER_MARK, NO_MARK, TEXT } from './cell'

const LOWER_CASE: u32 = 32

/** The powers of ten that a double holds exactly. */
const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
  1e18, 1e19, 1e20, 1e21, 1e22,
])
const MOST_PLACES = 22
const NO_EXPONENT = i32.MIN_VALUE
const MAX_SAFE: u64 = (u64(1) << 53) - 1
const SAFE_DIGITS: usize = 15
/** Stands for more digits than 63 bits hold. */
const TOO_MANY: u64 = u64(1) << 63

/**
 * Returns the form of the bytes from `start` up to `end`, and writes a number to the f64 at `value`.
 * That is NaN in the rare case that it takes more than a double's arithmetic to round it.
 */
export function readNumber(start: usize, end: usize, mark: u32, value: usize): i32 {
  const negative = load<u8>(start) === MINUS
  const first = start + usize(negative)
  const whole = inline.always(countDigits(first))
  // A leading zero makes a code, and so may more digits than a double holds.
  if (whole > 1 && load<u8>(first) === ZERO) return TEXT
  if (whole > SAFE_DIGITS && wholeNumber(first, whole, whole) > MAX_SAFE) return TEXT

  let at = first + whole
  let fraction: usize = 0
  let form = NO_MARK
  if (load<u8>(at) === mark) {
    fraction = inline.always(countDigits(at + 1))
    if (fraction === 0) return TEXT
    at += 1 + fraction
    const grouped = fraction === 3 && whole > 0 && whole <= 3 && load<u8>(first) !== ZERO
    form = grouped && at === end ? EITHER_MARK : DECIMAL_MARK
  } else if (whole === 0) return TEXT

  let places = i32(fraction)
  if (at !== end) {
    const exponent = exponentOf(at, end, form)
    if (exponent === NO_EXPONENT) return TEXT
    places -= exponent
  }
  const size = inline.always(
    scaled(inline.always(wholeNumber(first, whole, whole + fraction)), places),
  )
  // The sign is a coin toss, so it goes into the bits and not into a branch.
  store<u64>(value, reinterpret<u64>(size) | (u64(negative) << 63))
  return form
}

function exponentOf(at: usize, end: usize, form: i32): i32 {
  const sign = load<u8>(at, 1)
  const signed = sign === MINUS || sign === PLUS
  // Without a mark or a sign, 1E5 may be a code; its column decides.
  if ((load<u8>(at) | LOWER_CASE) !== LOWER_E || (!signed && form === NO_MARK)) return NO_EXPONENT
  const first = at + 1 + usize(signed)
  const count = countDigits(first)
  if (count === 0 || first + count !== end) return NO_EXPONENT
  const size = i32(min<u64>(wholeNumber(first, count, count), 1 << 30))
  return sign === MINUS ? -size : size
}

function countDigits(start: usize): usize {
  let at = start
  let others: i32
  do {
    // Adding 70 takes the digits to the top of the signed bytes.
    others = i8x16.bitmask(i8x16.lt_s(i8x16.add(v128.load(at), i8x16.splat(70)), i8x16.splat(118)))
    at += 16
  } while (others === 0)
  return at - 16 + usize(ctz(others)) - start
}

/** So many digits as one whole number. A mark stands after the first `whole` of them. */
function wholeNumber(first: usize, whole: usize, count: usize): u64 {
  const head = min(count, SAFE_DIGITS)
  let value = sixteenLanes(first, min(whole, head), head)
  for (let digit = head; digit < count; digit++) {
    if (value >= u64(9e17)) return TOO_MANY
    value = value * 10 + (load<u8>(first + digit + usize(digit >= whole)) - ZERO)
  }
  return value
}

/** Moves the digits to the last lanes, then joins neighbours: to pairs, to fours and to eights. */
function sixteenLanes(first: usize, whole: usize, count: usize): u64 {
  const lanes = i8x16(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1)
  const places = i8x16.add(lanes, i8x16.splat(i8(count)))
  const sources = i8x16.sub(places, i8x16.ge_s(places, i8x16.splat(i8(whole))))
  const digits = i8x16.swizzle(i8x16.sub(v128.load(first), i8x16.splat(i8(ZERO))), sources)
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 256 + 1)), 8)
  const fours = i32x4.dot_i16x8_s(pairs, i32x4.splat(100 | (1 << 16)))
  const eights = i32x4.dot_i16x8_s(
    i16x8.narrow_i32x4_s(fours, fours),
    i32x4.splat(10000 | (1 << 16)),
  )
  return u64(i32x4.extract_lane(eights, 0)) * 100000000 + u64(i32x4.extract_lane(eights, 1))
}

function scaled(significand: u64, places: i32): f64 {
  if (u32(places) > u32(MOST_PLACES) || significand === TOO_MANY) return f64.NaN
  const divisor = load<f64>(POWERS + places * 8)
  // Both sides of the division are exact, so its one rounding is the right one.
  return significand <= MAX_SAFE
    ? f64(i64(significand)) / divisor
    : divideLong(significand, divisor)
}

/**
 * For the 17 digits that programs print, which no double holds. The quotient is corrected by its
 * exact remainder. NaN when the rounding is too close to call.
 */
function divideLong(significand: i64, divisor: f64): f64 {
  const high = f64(significand)
  const low = f64(significand - i64(high))
  const quotient = high / divisor
  const back = quotient * divisor
  const correction = (high - back - productError(quotient, divisor, back) + low) / divisor
  const doubt = quotient * 1e-26
  const above = quotient + (correction + doubt)
  return above === quotient + (correction - doubt) ? above : f64.NaN
}

/** What rounding took from `product`, which is a × b: Dekker's method, on halves of 26 bits. */
function productError(a: f64, b: f64, product: f64): f64 {
  const aHigh = a * 134217729 - (a * 134217729 - a)
  const bHigh = b * 134217729 - (b * 134217729 - b)
  const aLow = a - aHigh
  const bLow = b - bHigh
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow
}
