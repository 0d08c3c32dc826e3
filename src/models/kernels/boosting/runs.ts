/**
 * A *run* is `RUN` neighbouring bins of a quad, with a bound on what its splits can score.
 *
 * Let a and b be the two sides' hessians plus lambda, S = a + b, and G the node's gradient. Without
 * alpha and constraints, which only lower it, a split whose left gradient is L scores
 *
 *     G² / S  +  S × (L − a × G / S)² / (a × b).
 *
 * The term that is squared is the split's *excess*. A run's bound is the square of its largest
 * excess, over its least a × b.
 */

import { record, reserve } from '../tree-memory'
import { MOST_BINS } from './columns'
import { gradientsOf, hessiansOf } from './gradients'
import { BIN_BYTES, QUAD_BYTES, RUN } from './histogram'
import { quadAt } from './lanes'
import { best, lambdas, lift, nodeGradient, nodeHessian, tooLight } from './score'

/** Covers the rounding of scores and bounds. */
const SLACK: f32 = 0.99999
/** An excess is a small difference of large sums. This share of G covers their rounding. */
const EXCESS_ROUNDING: f32 = 3e-7

export class Run {
  /** The sums to the left of its first bin. */
  gradient: v128
  hessian: v128
  bound: v128
  quad: i32
  bin: i32
  missingRight: i32
  padding: i32
}

export let runCount: i32 = 0
/** By lane of a quad: the highest bound of all runs. */
export let highestBounds = f32x4.splat(0)
let runs: usize = 0
/** G / S, 1 / S, and the score of a split without excess. */
let slopes = f32x4.splat(0)
let perCurvature: f32 = 0
let evenScore: f32 = 0

export function prepareRuns(mostLanes: i32): void {
  runs = reserve(((mostLanes + 3) / 4) * 2 * (MOST_BINS / RUN) * offsetof<Run>())
}

/** Follows `beginSearch`. */
export function beginRuns(): void {
  const gradient = f32(i32x4.extract_lane(nodeGradient, 0))
  perCurvature = 1 / (f32(i32x4.extract_lane(nodeHessian, 0)) + 2 * f32x4.extract_lane(lambdas, 0))
  slopes = f32x4.splat(gradient * perCurvature)
  evenScore = gradient * perCurvature * gradient + f32x4.extract_lane(lift, 0)
  highestBounds = f32x4.splat(0)
  runCount = 0
}

export function runAt(index: i32): Run {
  return record<Run>(runs, index)
}

/** Describes a quad's first run, after the last run so far. Only `boundRuns` makes it count. */
export function firstRun(quad: i32, gradient: v128, hessian: v128, missingRight: i32): Run {
  return inline.always(describe(runAt(runCount), quad, 0, gradient, hessian, missingRight))
}

function describe(
  run: Run,
  quad: i32,
  bin: i32,
  gradient: v128,
  hessian: v128,
  missingRight: i32,
): Run {
  run.gradient = gradient
  run.hessian = hessian
  run.quad = quad
  run.bin = bin
  run.missingRight = missingRight
  return run
}

/** The bound that a run needs to hold a split as good as the best so far. */
export function neededBound(): f32 {
  const needed = (best().score * SLACK - evenScore) * perCurvature
  return select<f32>(needed, 0, needed > 0)
}

/** Adds the runs of a quad's first `bins` bins, of which `first` is the first. */
export function boundRuns(histogram: usize, first: Run, bins: i32): void {
  const quad = first.quad
  const missingRight = first.missingRight
  const slope = slopes
  // Lambda's part of each excess is taken off the gradients beforehand, rounded by up to 1.
  const lambdaPart = i32x4.trunc_sat_f32x4_s(f32x4.mul(lambdas, slope))
  const rounding = f32x4.splat(1 + EXCESS_ROUNDING * abs(f32(i32x4.extract_lane(nodeGradient, 0))))
  const unsigned = i32x4.splat(i32.MAX_VALUE)
  let gradient = i32x4.sub(first.gradient, lambdaPart)
  let hessian = first.hessian
  let highest = highestBounds
  let at = histogram + quad * QUAD_BYTES
  let index = runCount
  for (let bin = 0; bin < bins; bin += RUN) {
    const run = inline.always(
      describe(runAt(index++), quad, bin, i32x4.add(gradient, lambdaPart), hessian, missingRight),
    )
    const before = hessian
    const end = at + RUN * BIN_BYTES
    let excess = f32x4.splat(0)
    do {
      const low = v128.load(at)
      const high = v128.load(at, 16)
      gradient = i32x4.add(gradient, gradientsOf(low, high))
      hessian = i32x4.add(hessian, hessiansOf(low, high))
      const even = f32x4.mul(f32x4.convert_i32x4_s(hessian), slope)
      // Floats without a sign compare as whole numbers do, which is quicker.
      excess = i32x4.max_s(
        excess,
        v128.and(f32x4.sub(f32x4.convert_i32x4_s(gradient), even), unsigned),
      )
      at += BIN_BYTES
    } while (at < end)
    const bound = v128.and(
      quadAt(quad).open,
      inline.always(boundOf(f32x4.add(excess, rounding), before, hessian)),
    )
    run.bound = bound
    highest = i32x4.max_s(highest, bound)
  }
  runCount = index
  highestBounds = highest
}

/** The hessian on the left grows from `before` to `after`, and a × b is least at one of those ends. */
function boundOf(excess: v128, before: v128, after: v128): v128 {
  const total = nodeHessian
  const light = tooLight
  const lambda = lambdas
  const lightest = i32x4.max_s(before, light)
  const heaviest = i32x4.min_s(after, i32x4.sub(total, light))
  const product = f32x4.pmin(
    inline.always(productOf(lightest, i32x4.sub(total, lightest), lambda)),
    inline.always(productOf(heaviest, i32x4.sub(total, heaviest), lambda)),
  )
  // A run without rows repeats the split before it.
  return v128.and(i32x4.gt_s(heaviest, lightest), f32x4.div(f32x4.mul(excess, excess), product))
}

function productOf(left: v128, right: v128, lambda: v128): v128 {
  return f32x4.mul(
    f32x4.add(f32x4.convert_i32x4_s(left), lambda),
    f32x4.add(f32x4.convert_i32x4_s(right), lambda),
  )
}
