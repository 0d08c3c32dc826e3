/** Splits on one-hot levels and sparse features, which are listed and then scored four at a time. */

import { featureAt } from '../tree-feature'
import { clearVectors, increase, read, write } from '../tree-memory'
import { MOST_JOINED_BINS } from './columns'
import { gradientsOf, hessianOf, hessiansOf } from './gradients'
import { BIN_BYTES, laneOf } from './histogram'
import { columnOfLane, laneCount, orderedCount } from './lanes'
import { isInNode } from './sampling'
import { contenders, leastHessian, offer, scoreSplits } from './score'
import { directions } from './settings'

const CAPACITY = 64
const LEFTS = memory.data((CAPACITY + 4) * 8, 16)
const FEATURES = memory.data(CAPACITY * 4, 16)
/** Twice the bin, plus 1 if missing values go right. */
const PLACES = memory.data(CAPACITY * 4, 16)
const DIRECTIONS = memory.data(CAPACITY * 4, 16)
const SCORES = memory.data(16, 16)
/** By code: the pairs of the two blocks of a joined column. */
const HIGH_PAIRS = memory.data(MOST_JOINED_BINS * 8, 16)
const LOW_PAIRS = memory.data(MOST_JOINED_BINS * 8, 16)

let count = 0

/** Lists a split, if `isWanted`. Writing it either way spares a branch. */
export function list(feature: i32, bin: i32, missingRight: i32, left: i64, isWanted: bool): void {
  write<i64>(LEFTS, count, left)
  write<i32>(FEATURES, count, feature)
  write<i32>(PLACES, count, 2 * bin + missingRight)
  write<f32>(DIRECTIONS, count, read<f32>(directions, feature))
  count += i32(isWanted)
  if (count === CAPACITY) scoreListed()
}

export function scoreListed(): void {
  v128.store(LEFTS + count * 8, i64x2.splat(0))
  v128.store(LEFTS + count * 8, i64x2.splat(0), 16)
  for (let first = 0; first < count; first += 4) {
    const low = v128.load(LEFTS + first * 8)
    const high = v128.load(LEFTS + first * 8, 16)
    const rising = v128.load(DIRECTIONS + first * 4)
    const scores = inline.always(scoreSplits(gradientsOf(low, high), hessiansOf(low, high), rising))
    v128.store(SCORES, scores)
    for (let lanes = contenders(scores); lanes !== 0; lanes &= lanes - 1) {
      const at = first + ctz(lanes)
      const place = read<i32>(PLACES, at)
      const score = read<f32>(SCORES, ctz(lanes))
      offer(score, read<i32>(FEATURES, at), place >> 1, place & 1, read<i64>(LEFTS, at), -1)
    }
  }
  count = 0
}

export function listLevels(histogram: usize, sum: i64): void {
  for (let lane = orderedCount; lane < laneCount; lane++) {
    const column = columnOfLane(lane)
    if (column.joined < 0) listBlock(column.feature, laneOf(histogram, lane), BIN_BYTES, sum)
    else {
      takeApart(
        laneOf(histogram, lane),
        featureAt(column.feature).bins,
        featureAt(column.joined).bins,
      )
      listBlock(column.feature, HIGH_PAIRS, 8, sum)
      listBlock(column.joined, LOW_PAIRS, 8, sum)
    }
  }
}

/** Lists each level against the rest of its block, whose pairs lie `apart` bytes from each other. */
function listBlock(first: i32, at: usize, apart: usize, sum: i64): void {
  for (let feature = first, end = first + featureAt(first).bins - 1; feature < end; feature++) {
    at += apart
    const right = load<i64>(at)
    const isWanted = i32(hessianOf(right) >= leastHessian) & i32(isInNode(feature))
    inline.always(list(feature, 0, 1, sum - right, bool(isWanted)))
  }
}

/** Sums the histogram of a joined column by each of its two digits. */
function takeApart(at: usize, highBins: i32, lowBins: i32): void {
  clearVectors(LOW_PAIRS, lowBins * 8)
  for (let high = 0; high < highBins; high++) {
    let sum: i64 = 0
    for (let low = 0; low < lowBins; low++, at += BIN_BYTES) {
      sum += load<i64>(at)
      increase<i64>(LOW_PAIRS, low, load<i64>(at))
    }
    write<i64>(HIGH_PAIRS, high, sum)
  }
}
