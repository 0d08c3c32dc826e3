/**
 * Finds the best split among the ordered lanes of a histogram.
 *
 * Scoring a bin takes some thirty operations, and few bins come near the best. So a first pass only
 * adds bins up and notes, for each run of them, a score that none of its splits can exceed. The
 * runs are then scored, the most promising first, unless their bound rules them out.
 */

import { read, record, reserve } from '../tree-memory'
import { MOST_BINS } from './columns'
import { gradientsOf, hessiansOf, pairOf } from './gradients'
import { BIN_BYTES, QUAD_BYTES, RUN } from './histogram'
import { columnOfLane, orderedCount, quadAt } from './lanes'
import {
  best,
  contenders,
  lambdas,
  lift,
  nodeGradient,
  nodeHessian,
  offer,
  scoreSplits,
  tooLight,
} from './score'

/** Bounds are loose, and so not worth their cost, on fewer bins than this. */
const FEWEST_BOUNDED = 3 * RUN + 1
/** Runs whose bound is above this share of the highest are scored first. */
const PROMISING: f32 = 0.8
/** Covers the rounding of scores and bounds. */
const SLACK: f32 = 0.99999

class Run {
  /** The sums to the left of its first bin. */
  gradient: v128
  hessian: v128
  bound: v128
  quad: i32
  bin: i32
  missingRight: i32
  padding: i32
}

let runs: usize = 0
let runCount: i32 = 0
/** G / S, as `boundRuns` calls them. */
let slope = f32x4.splat(0)
const SCORES = memory.data(FEWEST_BOUNDED * 16, 16)

export function prepareOrderedSearch(mostLanes: i32): void {
  runs = reserve(((mostLanes + 3) / 4) * 2 * (MOST_BINS / RUN) * offsetof<Run>())
}

/** A ranked histogram has `rankedBins` bins in each lane; for others that is 0. */
export function searchOrdered(histogram: usize, rankedBins: i32): void {
  const zero = i32x4.splat(0)
  runCount = 0
  slope = f32x4.div(f32x4.convert_i32x4_s(nodeGradient), totalCurvature())
  for (let quad = 0; quad * 4 < orderedCount; quad++) {
    const first = histogram + quad * QUAD_BYTES
    const bins = rankedBins ? rankedBins : quadAt(quad).orderedBins
    const gradient = gradientsOf(v128.load(first), v128.load(first, 16))
    const hessian = hessiansOf(v128.load(first), v128.load(first, 16))
    // Missing values are in bin 0: sums that start at minus that bin leave them on the right.
    searchQuad(histogram, nextRun(quad, 0, i32x4.neg(gradient), i32x4.neg(hessian), 1), bins)
    if (v128.any_true(v128.and(hessian, quadAt(quad).open))) {
      searchQuad(histogram, nextRun(quad, 0, zero, zero, 0), bins)
    }
  }
  if (runCount > 0) scoreRuns(histogram)
}

/** Describes a run in the place after the last one. It counts once `runCount` takes it in. */
function nextRun(quad: i32, bin: i32, gradient: v128, hessian: v128, missingRight: i32): Run {
  const run = record<Run>(runs, runCount)
  run.gradient = gradient
  run.hessian = hessian
  run.quad = quad
  run.bin = bin
  run.missingRight = missingRight
  return run
}

function searchQuad(histogram: usize, first: Run, bins: i32): void {
  if (bins < FEWEST_BOUNDED) scoreBins(histogram, first, bins)
  else boundRuns(histogram, first, bins)
}

/**
 * Let a and b be the two sides' hessians plus lambda, S = a + b, and G the node's gradient. Without
 * alpha and constraints, which only lower it, a split whose left gradient is L scores
 *
 *     G² / S  +  S × (L − a × G / S)² / (a × b).
 *
 * A run's bound is the most that (L − a × G / S)² / (a × b) can be, given the range of L and of a.
 */
function boundRuns(histogram: usize, first: Run, bins: i32): void {
  const quad = first.quad
  const missingRight = first.missingRight
  const open = quadAt(quad).open
  let gradient = first.gradient
  let hessian = first.hessian
  let at = histogram + quad * QUAD_BYTES
  for (let bin = 0; bin < bins; bin += RUN, runCount++) {
    const run = nextRun(quad, bin, gradient, hessian, missingRight)
    const before = hessian
    let least = gradient
    let most = gradient
    const end = at + RUN * BIN_BYTES
    do {
      const between = i32x4.add(gradient, gradientsOf(v128.load(at), v128.load(at, 16)))
      gradient = i32x4.add(between, gradientsOf(v128.load(at, 32), v128.load(at, 48)))
      least = i32x4.min_s(least, i32x4.min_s(between, gradient))
      most = i32x4.max_s(most, i32x4.max_s(between, gradient))
      const low = i32x4.add(v128.load(at), v128.load(at, 32))
      const high = i32x4.add(v128.load(at, 16), v128.load(at, 48))
      hessian = i32x4.add(hessian, hessiansOf(low, high))
      at += 2 * BIN_BYTES
    } while (at < end)
    run.bound = v128.and(open, boundOf(least, most, before, hessian))
  }
}

function boundOf(least: v128, most: v128, before: v128, after: v128): v128 {
  const total = nodeHessian
  const lightest = i32x4.max_s(before, tooLight)
  const heaviest = i32x4.min_s(after, i32x4.sub(total, tooLight))
  const a0 = curvatures(lightest)
  const a1 = curvatures(heaviest)
  const even0 = f32x4.mul(a0, slope)
  const even1 = f32x4.mul(a1, slope)
  const excess = f32x4.pmax(
    f32x4.sub(f32x4.convert_i32x4_s(most), f32x4.pmin(even0, even1)),
    f32x4.sub(f32x4.pmax(even0, even1), f32x4.convert_i32x4_s(least)),
  )
  const product = f32x4.pmin(
    f32x4.mul(a0, curvatures(i32x4.sub(total, lightest))),
    f32x4.mul(a1, curvatures(i32x4.sub(total, heaviest))),
  )
  const bound = f32x4.div(f32x4.mul(excess, excess), product)
  // A run without rows repeats the split before it.
  return v128.and(i32x4.gt_s(heaviest, lightest), bound)
}

function curvatures(hessians: v128): v128 {
  return f32x4.add(f32x4.convert_i32x4_s(hessians), lambdas)
}

function totalCurvature(): v128 {
  return f32x4.add(curvatures(nodeHessian), lambdas)
}

/** The bound that a run needs to hold a split as good as the best so far. */
function neededBound(): v128 {
  const gradient = f32x4.convert_i32x4_s(nodeGradient)
  const even = f32x4.add(f32x4.div(f32x4.mul(gradient, gradient), totalCurvature()), lift)
  const needed = f32x4.div(f32x4.sub(f32x4.splat(best().score * SLACK), even), totalCurvature())
  return f32x4.pmax(needed, f32x4.splat(0))
}

function scoreRuns(histogram: usize): void {
  let highest = f32x4.splat(0)
  for (let at = 0; at < runCount; at++) highest = i32x4.max_s(highest, record<Run>(runs, at).bound)
  scoreRunsAbove(histogram, f32x4.mul(largestLane(highest), f32x4.splat(PROMISING)))
  scoreRunsAbove(histogram, f32x4.splat(0))
}

function scoreRunsAbove(histogram: usize, floor: v128): void {
  let needed = f32x4.pmax(floor, neededBound())
  for (let at = 0; at < runCount; at++) {
    const run = record<Run>(runs, at)
    if (!v128.any_true(f32x4.gt(run.bound, needed))) continue
    run.bound = f32x4.splat(0)
    if (scoreBins(histogram, run, RUN)) needed = f32x4.pmax(floor, neededBound())
  }
}

/** Scores `count` bins from a run's first. Returns whether any split was worth offering. */
function scoreBins(histogram: usize, run: Run, count: i32): bool {
  const first = histogram + run.quad * QUAD_BYTES + run.bin * BIN_BYTES
  const directions = quadAt(run.quad).directions
  let gradient = run.gradient
  let hessian = run.hessian
  let highest = f32x4.splat(0)
  let scores = SCORES
  for (let at = first, end = first + count * BIN_BYTES; at < end; at += BIN_BYTES, scores += 16) {
    gradient = i32x4.add(gradient, gradientsOf(v128.load(at), v128.load(at, 16)))
    hessian = i32x4.add(hessian, hessiansOf(v128.load(at), v128.load(at, 16)))
    const score = inline.always(scoreSplits(gradient, hessian, directions))
    v128.store(scores, score)
    highest = i32x4.max_s(highest, score)
  }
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
