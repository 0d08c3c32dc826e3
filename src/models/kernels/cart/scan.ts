/**
 * Scores the splits of a histogram. A side's *score* is a constant less its weight times its
 * impurity, so a split gains the scores of its sides less the node's.
 */

import { rowCount } from '../tree-data'
import { clearVectors, read, reserve, write } from '../tree-memory'
import { binBytes } from './histogram'
import { classWeightAt, count, partCount, parts, total, totalCell, weight } from './in-hand'
import { criterion, ENTROPY, GINI, minSamplesLeaf, SQUARED_ERROR } from './settings'
import { rowsIn, toFloats, VECTOR, weightIn, width } from './tally'

/** Whether a scan leaves the tallies that it reads. */
export const KEEP = true
export const CLEAR = false

/** What the last successful `scan` found: its score, its place among the bins, its rows on the left. */
export let bestScore: f64 = 0
export let bestPlace: i32 = 0
export let bestCount: i32 = 0
let leastWeight: f64 = 0
/** For each two parts of the tally: their sums on the left, and in the whole node. */
let sides: usize = 0
/** x ln x for whole x up to the number of rows, which most weights are. */
let entropyTable: usize = 0

export function prepareScan(): void {
  sides = reserve(2 * width)
  if (criterion !== ENTROPY) return
  entropyTable = reserve((rowCount + 1) * 8)
  for (let x = 0; x <= rowCount; x++) write<f64>(entropyTable, x, x ? x * Math.log(x) : 0)
}

export function beginScans(leastLeafWeight: f64): void {
  bestScore = -Infinity
  leastWeight = leastLeafWeight
}

export function nodeScore(): f64 {
  if (criterion === SQUARED_ERROR) {
    const sum = f64x2.extract_lane(toFloats(v128.load(total)), 0)
    return (sum * sum) / weight
  }
  let sum: f64 = 0
  for (let part = 0; part < partCount; part++) {
    const classWeight = classWeightAt(part)
    sum += criterion === GINI ? classWeight * classWeight : timesLog(classWeight)
  }
  return criterion === GINI ? sum / weight : (sum - timesLog(weight)) * Math.LOG2E
}

/** Whether the best split so far leaves both sides pure, so that no other can beat it. */
export function isPerfect(): bool {
  if (criterion === SQUARED_ERROR) return count === 2 && bestScore > -Infinity
  return bestScore >= (criterion === GINI ? weight : 0)
}

/**
 * Moves the tallies of the `bins` from place `first` up to `end` to the left one by one, and returns
 * whether any step beats the best score.
 */
export function scan(tallies: usize, bins: usize, first: i32, end: i32, keep: bool): bool {
  const before = bestScore
  if (partCount === 2 && criterion !== ENTROPY) scanTwoParts(tallies, bins, first, end, keep)
  else scanAnyParts(tallies, bins, first, end, keep)
  return bestScore > before
}

/** Two parts stay in a register, and one division serves both sides. */
function scanTwoParts(tallies: usize, bins: usize, first: i32, end: i32, keep: bool): void {
  const one = load<usize>(parts)
  const other = load<usize>(parts, 4)
  const whole = toFloats(take(total + one, total + other, KEEP))
  const isGini = criterion === GINI
  let cells = i64x2.splat(0)
  let highest = bestScore
  for (let place = first; place < end; place++) {
    const tally = tallies + read<i32>(bins, place) * binBytes
    cells = i64x2.add(
      cells,
      width === VECTOR ? takeWhole(tally, keep) : take(tally + one, tally + other, keep),
    )
    const left = toFloats(cells)
    const right = f64x2.sub(whole, left)
    const firsts = v128.shuffle<f64>(left, right, 0, 2)
    let weights = v128.shuffle<f64>(left, right, 1, 3)
    let squares = f64x2.mul(firsts, firsts)
    if (isGini) {
      squares = f64x2.add(squares, f64x2.mul(weights, weights))
      weights = f64x2.add(firsts, weights)
    }
    const score = sumOfLanes(f64x2.div(squares, weights))
    if (score > highest) {
      const cell = i64x2.extract_lane(cells, 1) + (isGini ? i64x2.extract_lane(cells, 0) : 0)
      highest = inline.always(consider(score, place, cell))
    }
  }
}

function scanAnyParts(tallies: usize, bins: usize, first: i32, end: i32, keep: bool): void {
  const partsEnd = parts + partCount * 4
  for (let part = parts, at = sides; part < partsEnd; part += 8, at += 32) {
    clearVectors(at, 16)
    v128.store(
      at,
      toFloats(take(total + load<usize>(part), total + load<usize>(part, 4), KEEP)),
      16,
    )
  }
  let cells = i64x2.splat(0)
  for (let place = first; place < end; place++) {
    const tally = tallies + read<i32>(bins, place) * binBytes
    let leftSquares = f64x2.splat(0)
    let rightSquares = f64x2.splat(0)
    for (let part = parts, at = sides; part < partsEnd; part += 8, at += 32) {
      const moved = take(tally + load<usize>(part), tally + load<usize>(part, 4), keep)
      const left = f64x2.add(v128.load(at), toFloats(moved))
      const right = f64x2.sub(v128.load(at, 16), left)
      v128.store(at, left)
      cells = i64x2.add(cells, moved)
      leftSquares = f64x2.add(leftSquares, f64x2.mul(left, left))
      rightSquares = f64x2.add(rightSquares, f64x2.mul(right, right))
    }
    const cell = i64x2.extract_lane(cells, 0) + i64x2.extract_lane(cells, 1)
    const leftWeight = weightIn(cell)
    const score =
      criterion === GINI
        ? sumOfLanes(leftSquares) / leftWeight + sumOfLanes(rightSquares) / (weight - leftWeight)
        : entropyScore(leftWeight)
    if (score > bestScore) inline.always(consider(score, place, cell))
  }
}

/** Keeps a better split if both its sides are large enough. Returns the best score. */
function consider(score: f64, place: i32, left: i64): f64 {
  const right = totalCell - left
  if (min(rowsIn(left), rowsIn(right)) < minSamplesLeaf) return bestScore
  if (leastWeight > 0 && min(weightIn(left), weightIn(right)) < leastWeight) return bestScore
  bestScore = score
  bestPlace = place
  bestCount = rowsIn(left)
  return score
}

function take(one: usize, other: usize, keep: bool): v128 {
  const cells = v128.load64_lane(other, v128.load64_zero(one), 1)
  if (!keep) {
    store<i64>(one, 0)
    store<i64>(other, 0)
  }
  return cells
}

function takeWhole(tally: usize, keep: bool): v128 {
  const cells = v128.load(tally)
  if (!keep) v128.store(tally, i64x2.splat(0))
  return cells
}

function sumOfLanes(values: v128): f64 {
  return f64x2.extract_lane(values, 0) + f64x2.extract_lane(values, 1)
}

function entropyScore(leftWeight: f64): f64 {
  let sum = -timesLog(leftWeight) - timesLog(weight - leftWeight)
  for (let part = 0; part < partCount; part++) {
    const at = sides + (part >> 1) * 32 + (part & 1) * 8
    sum += timesLog(load<f64>(at)) + timesLog(load<f64>(at, 16) - load<f64>(at))
  }
  return sum * Math.LOG2E
}

function timesLog(x: f64): f64 {
  const whole = u32(x)
  if (f64(whole) === x && whole <= u32(rowCount)) return read<f64>(entropyTable, whole)
  return x * Math.log(x)
}
