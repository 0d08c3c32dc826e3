/** Finds the best split of the node in hand among randomly drawn features, as scikit-learn does. */

import {
  entryCount,
  featureCount,
  highs,
  lows,
  rowCount,
  rowFeatures,
  rowStarts,
} from '../tree-data'
import { featureAt, LEVEL, ORDERED, SPARSE } from '../tree-feature'
import { Split } from '../tree-growth'
import { clearVectors, read, reserve, write } from '../tree-memory'
import { drawInto } from '../tree-random'
import {
  assignLane,
  binBytes,
  buildDense,
  buildSparse,
  listDense,
  occupied,
  talliesOf,
} from './histogram'
import { count, partCount, parts, rows, total, weight } from './in-hand'
import { DENSE_LANES, SPARSE_LANE } from './lanes'
import { levelTally } from './ledger'
import {
  beginScans,
  bestCount,
  bestPlace,
  bestScore,
  CLEAR,
  isPerfect,
  KEEP,
  nodeScore,
  scan,
} from './scan'
import { classCount, maxFeatures } from './settings'
import { rowsIn, width } from './tally'

export class Choice extends Split {
  /** The first bin on the right that holds a value; -1 if only missing values go there. */
  nextBin: i32
  leftCount: i32
  gain: f64
  weight: f64
}

/** A list of bins that holds only bin 0. */
const ONLY_BIN = memory.data(4)
/** What it costs to try a sparse feature, beside its entries, in entries. */
const ENTRIES_PER_TRY = 16

let deck: usize = 0
/**
 * i32 by feature: the last search in whose rows it had an entry, among those that looked. Features
 * that are not sparse are always in sight.
 */
let sightings: usize = 0
let searches: i32 = 0
let hasVaried: bool = false

export function prepareSearch(): void {
  deck = reserve(featureCount * 4)
  sightings = reserve(featureCount * 4)
  for (let feature = 0; feature < featureCount; feature++) {
    write<i32>(deck, feature, feature)
    write<i32>(sightings, feature, featureAt(feature).kind === SPARSE ? 0 : i32.MAX_VALUE)
  }
  searches = 0
}

/** Constant features count toward `maxFeatures`, but drawing goes on until one varies. */
export function chooseSplit(choice: Choice, leastLeafWeight: f64): bool {
  beginScans(leastLeafWeight)
  const sighted = entryCount > 0 ? sightSparseFeatures() : 0
  hasVaried = false
  for (let place = 0; place < maxFeatures; place++)
    inline.always(drawInto(deck, place, featureCount))
  for (let place = 0; place < maxFeatures && !isPerfect(); )
    place = tryFeatures(choice, place, maxFeatures, sighted)
  for (let place = maxFeatures; place < featureCount && !hasVaried; place++) {
    inline.always(drawInto(deck, place, featureCount))
    if (mayVary(read<i32>(deck, place), sighted)) tryFeatures(choice, place, place + 1, sighted)
  }
  choice.gain = max(bestScore - nodeScore(), 0)
  choice.weight = weight
  return bestScore > -Infinity
}

/** Tries features of the deck from `start` on, until the lanes are full. Returns where it stopped. */
function tryFeatures(choice: Choice, start: i32, end: i32, sighted: i32): i32 {
  // Any split of two rows is perfect.
  const room = count === 2 ? 1 : DENSE_LANES
  let lanes = 0
  let stop = start
  for (; stop < end && lanes < room; stop++) {
    const feature = featureAt(read<i32>(deck, stop))
    assignLane(lanes, feature)
    lanes += i32(feature.kind === ORDERED)
  }
  if (lanes > 0) buildDense(lanes)
  for (let place = start, lane = 0; place < stop; place++) {
    const index = read<i32>(deck, place)
    if (!mayVary(index, sighted)) continue
    const feature = featureAt(index)
    if (feature.kind === ORDERED) tryHistogram(choice, index, listDense(lane, feature), lane++)
    else if (feature.kind === LEVEL) tryLevel(choice, index)
    else tryHistogram(choice, index, buildSparse(index), SPARSE_LANE)
  }
  return stop
}

function mayVary(index: i32, sighted: i32): bool {
  return read<i32>(sightings, index) >= sighted
}

/**
 * A small node lacks most sparse features, and its rows say which sooner than their columns do.
 * Returns the sighting that a feature needs to be worth trying.
 */
function sightSparseFeatures(): i32 {
  const byRows = (f64(count) * entryCount) / rowCount
  if (byRows > (f64(maxFeatures) * (ENTRIES_PER_TRY + entryCount / featureCount)) / 2) return 0
  searches++
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    for (
      let entry = read<i32>(rowStarts, row), end = read<i32>(rowStarts, row + 1);
      entry < end;
      entry++
    ) {
      write<i32>(sightings, read<i32>(rowFeatures, entry), searches)
    }
  }
  return searches
}

function tryHistogram(choice: Choice, feature: i32, bins: i32, lane: i32): void {
  if (bins === 0) return
  const tallies = talliesOf(lane)
  const last = bins - 1
  if (read<i32>(occupied, 0) === 0) {
    if (scan(tallies, occupied, 1, bins, KEEP)) noteBins(choice, feature, last, true)
    if (scan(tallies, occupied, 0, last, CLEAR)) noteBins(choice, feature, last, false)
  } else if (scan(tallies, occupied, 0, last, CLEAR)) {
    // With no missing value to learn from, later ones follow the majority.
    noteBins(choice, feature, last, 2 * bestCount <= count)
  }
  clearVectors(tallies + read<i32>(occupied, last) * binBytes, width)
  if (bins > 1) hasVaried = true
}

function noteBins(choice: Choice, feature: i32, last: i32, missingRight: bool): void {
  choice.feature = feature
  choice.bin = read<i32>(occupied, bestPlace)
  choice.nextBin = bestPlace < last ? read<i32>(occupied, bestPlace + 1) : -1
  choice.missingRight = i32(missingRight)
  choice.leftCount = bestCount
}

/** A score is the same with its sides swapped, so the level can be scanned as if it went left. */
function tryLevel(choice: Choice, index: i32): void {
  const tally = levelTally(total, featureAt(index))
  let cell: i64 = 0
  for (let part = i32(classCount === 0); part < partCount; part++) {
    cell += load<i64>(tally + read<usize>(parts, part))
  }
  if (cell === 0 || rowsIn(cell) === count) return
  hasVaried = true
  if (scan(tally, ONLY_BIN, 0, 1, KEEP)) {
    choice.feature = index
    choice.missingRight = 0
    choice.leftCount = count - bestCount
  }
}

/**
 * The least f32 above the midpoint of the values on either side. Bins between those hold none of the
 * node's learners; `bin` moves up among them, so that followers go where their values would.
 */
export function settleThreshold(choice: Choice): f32 {
  const feature = featureAt(choice.feature)
  if (feature.kind === LEVEL) return justAbove(0.5)
  if (choice.bin === 0) return -Infinity
  if (choice.nextBin < 0) {
    choice.bin = feature.bins - 1
    return NaN
  }
  const below = read<f32>(highs, feature.firstSlot + choice.bin)
  const above = read<f32>(lows, feature.firstSlot + choice.nextBin)
  const middle = f64(below) / 2 + f64(above) / 2
  const threshold = isFinite(middle) ? justAbove(middle) : above
  for (let step = choice.nextBin - choice.bin; step > 1; step -= step >> 1) {
    const bin = choice.bin + (step >> 1)
    choice.bin = select<i32>(bin, choice.bin, read<f32>(lows, feature.firstSlot + bin) < threshold)
  }
  return threshold
}

function justAbove(value: f64): f32 {
  const nearest = f32(value) + 0
  if (nearest > value) return nearest
  return reinterpret<f32>(reinterpret<i32>(nearest) + (nearest < 0 ? -1 : 1))
}
