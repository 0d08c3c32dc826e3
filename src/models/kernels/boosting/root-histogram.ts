/**
 * Sums the root's histograms straight from the columns. Rows that were not drawn add a pair of 0.
 *
 * Where a column is mostly one value, each addition would wait for the one before. So a column's
 * *tally* has four pairs to a bin, which rows take in turn.
 */

import { stride } from '../tree-data'
import { increase } from '../tree-memory'
import { MOST_BINS } from './columns'
import { pairs } from './gradients'
import { BIN_BYTES, laneOf } from './histogram'
import { columnOfLane, laneCount } from './lanes'

/** The pairs of so many rows stay in the second-level cache while all columns are read. */
const BATCH = 32768
const TALLY_BYTES = 32
const TALLIED_BIN_BYTES = 2 * TALLY_BYTES
/** Bins × two tallies × four turns, of pairs. They are zero between uses. */
const TALLIES = memory.data(MOST_BINS * TALLIED_BIN_BYTES, 64)

export function addAllRows(histogram: usize): void {
  for (let start = 0; start < stride; start += BATCH) {
    const end = pairs + usize(min(stride, start + BATCH)) * 8
    for (let lane = 0; lane < laneCount; lane += 2) {
      // An odd lane out is summed twice, the second time into padding.
      const next = min(lane + 1, laneCount - 1)
      tallyTwo(
        pairs + usize(start) * 8,
        end,
        columnOfLane(lane).codes + start,
        columnOfLane(next).codes + start,
      )
      emptyTally(TALLIES, lane, laneOf(histogram, lane))
      emptyTally(TALLIES + TALLY_BYTES, next, laneOf(histogram, lane + 1))
    }
  }
}

function tallyTwo(at: usize, end: usize, first: usize, second: usize): void {
  do {
    inline.always(tallyFourRows(at, first, second, 0))
    inline.always(tallyFourRows(at, first, second, 4))
    inline.always(tallyFourRows(at, first, second, 8))
    inline.always(tallyFourRows(at, first, second, 12))
    first += 16
    second += 16
    at += 16 * 8
  } while (at < end)
}

function tallyFourRows(pairs: usize, first: usize, second: usize, row: usize): void {
  inline.always(tallyRow(pairs, first, second, row))
  inline.always(tallyRow(pairs, first, second, row + 1))
  inline.always(tallyRow(pairs, first, second, row + 2))
  inline.always(tallyRow(pairs, first, second, row + 3))
}

function tallyRow(pairs: usize, first: usize, second: usize, row: usize): void {
  const pair = load<i64>(pairs + row * 8)
  const turn = (row & 3) * 8
  const a = usize(load<u8>(first + row)) * TALLIED_BIN_BYTES + turn
  store<i64>(a, load<i64>(a, TALLIES) + pair, TALLIES)
  const b = usize(load<u8>(second + row)) * TALLIED_BIN_BYTES + turn
  store<i64>(b, load<i64>(b, TALLIES + TALLY_BYTES) + pair, TALLIES + TALLY_BYTES)
}

function emptyTally(tally: usize, lane: i32, to: usize): void {
  const zero = i64x2.splat(0)
  const end = tally + columnOfLane(lane).bins * TALLIED_BIN_BYTES
  do {
    const halves = i64x2.add(v128.load(tally), v128.load(tally, 16))
    increase<i64>(to, 0, i64x2.extract_lane(halves, 0) + i64x2.extract_lane(halves, 1))
    v128.store(tally, zero)
    v128.store(tally, zero, 16)
    to += BIN_BYTES
    tally += TALLIED_BIN_BYTES
  } while (tally < end)
}
