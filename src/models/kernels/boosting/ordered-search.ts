/**
 * Finds the best split among the ordered lanes of a histogram.
 *
 * Scoring a bin takes some thirty operations, and few bins come near the best. So a first pass only
 * adds bins up and notes, for each run of them (`runs.ts`), a score that none of its splits can exceed. The
 * runs are then scored, the most promising first, unless their bound rules them out.
 */

import { read } from '../tree-memory'
import { gradientsOf, hessiansOf, pairOf } from './gradients'
import { BIN_BYTES, QUAD_BYTES, RUN } from './histogram'
import { columnOfLane, orderedCount, quadAt } from './lanes'
import {
  beginRuns,
  boundRuns,
  firstRun,
  highestBounds,
  neededBound,
  Run,
  runAt,
  runCount,
} from './runs'
import { contenders, offer, scoreSplits } from './score'

/** Bounds are loose, and so not worth their cost, on fewer bins than this. */
const FEWEST_BOUNDED = 3 * RUN + 1
/** Runs whose bound is above this share of the highest are scored first. */
const PROMISING: f32 = 0.8
const SCORES = memory.data(FEWEST_BOUNDED * 16, 16)

/** A ranked histogram has `rankedBins` bins in each lane; for others that is 0. */
export function searchOrdered(histogram: usize, rankedBins: i32): void {
  const zero = i32x4.splat(0)
  beginRuns()
  for (let quad = 0; quad * 4 < orderedCount; quad++) {
    const first = histogram + quad * QUAD_BYTES
    const bins = rankedBins ? rankedBins : quadAt(quad).orderedBins
    const gradient = gradientsOf(v128.load(first), v128.load(first, 16))
    const hessian = hessiansOf(v128.load(first), v128.load(first, 16))
    // Missing values are in bin 0: sums that start at minus that bin leave them on the right.
    searchQuad(histogram, firstRun(quad, i32x4.neg(gradient), i32x4.neg(hessian), 1), bins)
    if (v128.any_true(v128.and(hessian, quadAt(quad).open))) {
      searchQuad(histogram, firstRun(quad, zero, zero, 0), bins)
    }
  }
  if (runCount > 0) scoreRuns(histogram)
}

function searchQuad(histogram: usize, first: Run, bins: i32): void {
  if (bins < FEWEST_BOUNDED) scoreBins(histogram, first, bins)
  else boundRuns(histogram, first, bins)
}

function scoreRuns(histogram: usize): void {
  scoreRunsAbove(histogram, f32x4.extract_lane(largestLane(highestBounds), 0) * PROMISING)
  scoreRunsAbove(histogram, 0)
}

function scoreRunsAbove(histogram: usize, floor: f32): void {
  let needed = neededAbove(floor)
  let at = changetype<usize>(runAt(0))
  const end = changetype<usize>(runAt(runCount))
  do {
    const run = changetype<Run>(at)
    at += offsetof<Run>()
    if (i32x4.bitmask(f32x4.gt(run.bound, needed)) === 0) continue
    run.bound = f32x4.splat(0)
    if (scoreBins(histogram, run, RUN)) needed = neededAbove(floor)
  } while (at < end)
}

function neededAbove(floor: f32): v128 {
  return f32x4.pmax(f32x4.splat(floor), f32x4.splat(neededBound()))
}

/** Scores `count` bins from a run's first. Returns whether any split was worth offering. */
function scoreBins(histogram: usize, run: Run, count: i32): bool {
  const first = histogram + run.quad * QUAD_BYTES + run.bin * BIN_BYTES
  const directions = quadAt(run.quad).directions
  let gradient = run.gradient
  let hessian = run.hessian
  let highest = f32x4.splat(0)
  let scores = SCORES
  const end = first + count * BIN_BYTES
  let at = first
  do {
    gradient = i32x4.add(gradient, gradientsOf(v128.load(at), v128.load(at, 16)))
    hessian = i32x4.add(hessian, hessiansOf(v128.load(at), v128.load(at, 16)))
    const score = inline.always(scoreSplits(gradient, hessian, directions))
    v128.store(scores, score)
    highest = i32x4.max_s(highest, score)
    scores += 16
    at += BIN_BYTES
  } while (at < end)
  highest = v128.and(highest, quadAt(run.quad).open)
  const largest = largestLane(highest)
  if (contenders(largest) === 0) return false
  for (let lanes = i32x4.bitmask(i32x4.eq(highest, largest)); lanes !== 0; lanes &= lanes - 1) {
    offerLane(first, run, ctz(lanes), f32x4.extract_lane(largest, 0))
  }
  return true
}

/** Offers the first of the bins just scored that has `score` in one lane of the run's quad. */
function offerLane(first: usize, run: Run, place: i32, score: f32): void {
  const sums = changetype<usize>(run) + place * 4
  let left = pairOf(
    load<i32>(sums, offsetof<Run>('gradient')),
    load<i32>(sums, offsetof<Run>('hessian')),
  )
  let bin = 0
  for (; ; bin++) {
    left += read<i64>(first, 4 * bin + place)
    if (read<f32>(SCORES, 4 * bin + place) === score) break
  }
  const lane = 4 * run.quad + place
  offer(score, columnOfLane(lane).feature, run.bin + bin, run.missingRight, left, lane)
}

function largestLane(values: v128): v128 {
  const halves = i32x4.max_s(values, v128.shuffle<i32>(values, values, 2, 3, 0, 1))
  return i32x4.max_s(halves, v128.shuffle<i32>(halves, halves, 1, 0, 3, 2))
}
