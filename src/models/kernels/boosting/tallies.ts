/**
 * Sums a batch of rows for two columns.
 *
 * Where a column is mostly one value, each addition would wait for the one before. So a bin is summed
 * in a *tally* of four pairs, which rows take in turn. The loops are unrolled so that every offset is
 * a constant, which costs nothing.
 */

import { increase } from '../tree-memory'
import { MOST_BINS } from './columns'
import { BIN_BYTES } from './histogram'

/** The pairs of so many rows stay in the second-level cache while all columns are read. */
export const BATCH = 32768
export const TALLY_COUNT = 2 * MOST_BINS

const TALLY_BYTES = 32
/** The first column's tallies and the second's; or one for each combination. Zero between uses. */
const FIRST = memory.data(TALLY_COUNT * TALLY_BYTES, 64)
const SECOND = FIRST + MOST_BINS * TALLY_BYTES
/** u16 by row of the batch: the offset of its combination's tally. */
const OFFSETS = memory.data(BATCH * 2, 16)

/** Tallies the pairs from `at` up to `end` by the codes of two columns, or of one if `second` is 0. */
export function tallyEach(at: usize, end: usize, first: usize, second: usize): void {
  // With `else`, the compiler would merge the two loops again.
  if (second !== 0) inline.always(tallyRows(at, end, first, second, true))
  if (second === 0) inline.always(tallyRows(at, end, first, second, false))
}

function tallyRows(at: usize, end: usize, first: usize, second: usize, isBoth: bool): void {
  do {
    inline.always(tallyFourRows(at, first, second, isBoth))
    inline.always(tallyFourRows(at + 32, first + 4, second + 4, isBoth))
    inline.always(tallyFourRows(at + 64, first + 8, second + 8, isBoth))
    inline.always(tallyFourRows(at + 96, first + 12, second + 12, isBoth))
    first += 16
    second += 16
    at += 16 * 8
  } while (at < end)
}

function tallyFourRows(pairs: usize, first: usize, second: usize, isBoth: bool): void {
  let pair = load<i64>(pairs)
  let at = offsetOf(first)
  store<i64>(at, load<i64>(at, FIRST) + pair, FIRST)
  if (isBoth) {
    at = offsetOf(second)
    store<i64>(at, load<i64>(at, SECOND) + pair, SECOND)
  }
  pair = load<i64>(pairs, 8)
  at = offsetOf(first + 1)
  store<i64>(at, load<i64>(at, FIRST + 8) + pair, FIRST + 8)
  if (isBoth) {
    at = offsetOf(second + 1)
    store<i64>(at, load<i64>(at, SECOND + 8) + pair, SECOND + 8)
  }
  pair = load<i64>(pairs, 16)
  at = offsetOf(first + 2)
  store<i64>(at, load<i64>(at, FIRST + 16) + pair, FIRST + 16)
  if (isBoth) {
    at = offsetOf(second + 2)
    store<i64>(at, load<i64>(at, SECOND + 16) + pair, SECOND + 16)
  }
  pair = load<i64>(pairs, 24)
  at = offsetOf(first + 3)
  store<i64>(at, load<i64>(at, FIRST + 24) + pair, FIRST + 24)
  if (isBoth) {
    at = offsetOf(second + 3)
    store<i64>(at, load<i64>(at, SECOND + 24) + pair, SECOND + 24)
  }
}

function offsetOf(code: usize): usize {
  return usize(load<u8>(code)) * TALLY_BYTES
}

/** Moves the sums of `tallyEach` to a lane of a histogram and the next. */
export function emptyEach(firstBins: i32, secondBins: i32, lane: usize): void {
  for (let bin = 0; bin < firstBins; bin++) {
    increase<i64>(lane + bin * BIN_BYTES, 0, takeSum(FIRST + bin * TALLY_BYTES))
  }
  for (let bin = 0; bin < secondBins; bin++) {
    increase<i64>(lane + bin * BIN_BYTES, 1, takeSum(SECOND + bin * TALLY_BYTES))
  }
}

/** Like `tallyEach`, but a row takes one addition for both columns. */
export function tallyCombined(
  at: usize,
  end: usize,
  first: usize,
  second: usize,
  secondBins: i32,
): void {
  combine(first, second, secondBins, (end - at) >> 3)
  let offsets = OFFSETS
  do {
    inline.always(tallyFourCombined(at, offsets))
    inline.always(tallyFourCombined(at + 32, offsets + 8))
    offsets += 8 * 2
    at += 8 * 8
  } while (at < end)
}

function combine(first: usize, second: usize, secondBins: i32, count: usize): void {
  const base = i16x8.splat(i16(secondBins))
  let at: usize = 0
  do {
    const code = i16x8.add(i16x8.mul(v128.load8x8_u(first + at), base), v128.load8x8_u(second + at))
    v128.store(2 * at, i16x8.shl(code, ctz(TALLY_BYTES)), OFFSETS)
    at += 8
  } while (at < count)
}

function tallyFourCombined(pairs: usize, offsets: usize): void {
  let a = usize(load<u16>(offsets))
  store<i64>(a, load<i64>(a, FIRST) + load<i64>(pairs), FIRST)
  a = load<u16>(offsets, 2)
  store<i64>(a, load<i64>(a, FIRST + 8) + load<i64>(pairs, 8), FIRST + 8)
  a = load<u16>(offsets, 4)
  store<i64>(a, load<i64>(a, FIRST + 16) + load<i64>(pairs, 16), FIRST + 16)
  a = load<u16>(offsets, 6)
  store<i64>(a, load<i64>(a, FIRST + 24) + load<i64>(pairs, 24), FIRST + 24)
}

export function emptyCombined(firstBins: i32, secondBins: i32, lane: usize): void {
  for (let first = 0, tally = FIRST; first < firstBins; first++) {
    for (let second = 0; second < secondBins; second++, tally += TALLY_BYTES) {
      const sum = takeSum(tally)
      increase<i64>(lane + first * BIN_BYTES, 0, sum)
      increase<i64>(lane + second * BIN_BYTES, 1, sum)
    }
  }
}

/** Sums a tally's turns, and clears them. */
function takeSum(tally: usize): i64 {
  const halves = i64x2.add(v128.load(tally), v128.load(tally, 16))
  v128.store(tally, i64x2.splat(0))
  v128.store(tally, i64x2.splat(0), 16)
  return i64x2.extract_lane(halves, 0) + i64x2.extract_lane(halves, 1)
}
