/**
 * XGBoost's objective, in the fixed point of the tree's pairs, and the best split so far.
 *
 * A leaf whose sums are G and H has the step shrink(G) / (H + lambda), where shrink takes alpha off
 * the size of G. Its *score* is what that step takes off twice the loss.
 */

import { Split } from '../tree-growth'
import { gradientOf, gradientScale, hessianOf, hessianScale } from './gradients'
import { alpha, gamma, isConstrained, lambda, minChildWeight } from './settings'

/** A gain below this share of the node's own score is rounding. */
const ROUNDING: f64 = 5e-7

class Best extends Split {
  score: f32
  /** The sum of the pairs on the left. */
  left: i64
  /** Its lane, or -1. */
  lane: i32
}

const BEST = memory.data(offsetof<Best>(), 16)

export function best(): Best {
  return changetype<Best>(BEST)
}

/** The least hessian of a child. */
export let leastHessian: i32 = 0
/** The tree's penalties and the node's sums and limits, the same in each lane. */
export let tooLight = i32x4.splat(0)
export let lambdas = f32x4.splat(0)
export let nodeGradient = i32x4.splat(0)
export let nodeHessian = i32x4.splat(0)
/** Constraints can force a score below 0, the mark of a forbidden split. This is added to all. */
export let lift = f32x4.splat(0)
let alphas = f32x4.splat(0)
let minusAlphas = f32x4.splat(0)
let lowestStep = f32x4.splat(0)
let highestStep = f32x4.splat(0)

export function scaleTerms(): void {
  leastHessian = i32(max(1, min(ceil(minChildWeight * hessianScale), f64(i32.MAX_VALUE))))
  tooLight = i32x4.splat(leastHessian - 1)
  alphas = f32x4.splat(f32(alpha * gradientScale))
  minusAlphas = f32x4.neg(alphas)
  lambdas = f32x4.splat(f32(lambda * hessianScale))
}

function shrunk(sum: i64): f64 {
  const gradient = f64(gradientOf(sum))
  return copysign(max(abs(gradient) - alpha * gradientScale, 0), gradient)
}

function curvature(sum: i64): f64 {
  return f64(hessianOf(sum)) + lambda * hessianScale
}

export function stepOf(sum: i64, lowest: f64, highest: f64): f64 {
  return min(max(shrunk(sum) / curvature(sum), lowest), highest)
}

/** Begins the search in a node, and returns the score that it has as a leaf. */
export function beginSearch(sum: i64, lowest: f64, highest: f64): f64 {
  nodeGradient = i32x4.splat(gradientOf(sum))
  nodeHessian = i32x4.splat(hessianOf(sum))
  lowestStep = f32x4.splat(f32(lowest))
  highestStep = f32x4.splat(f32(highest))
  const step = stepOf(sum, lowest, highest)
  const signedScore = step * (2 * shrunk(sum) - curvature(sum) * step)
  const score = abs(signedScore)
  lift = f32x4.splat(f32(score - signedScore))
  const needed = score + max(gamma / gainPerScore(), score * ROUNDING)
  best().score = max(f32(needed), f32.MIN_NORMAL_VALUE)
  best().feature = -1
  return score
}

export function gainPerScore(): f64 {
  return hessianScale / (gradientScale * gradientScale)
}

/** The scores of four splits with these sums on the left; 0 for those that are not allowed. */
export function scoreSplits(gradient: v128, hessian: v128, directions: v128): v128 {
  const rightHessian = i32x4.sub(nodeHessian, hessian)
  const isHeavy = i32x4.gt_s(i32x4.min_s(hessian, rightHessian), tooLight)
  // V8 would read a variable of the module anew for each side.
  const most = alphas
  const least = minusAlphas
  const lambda = lambdas
  const left = inline.always(shrink(gradient, least, most))
  const right = inline.always(shrink(i32x4.sub(nodeGradient, gradient), least, most))
  const leftCurvature = f32x4.add(f32x4.convert_i32x4_s(hessian), lambda)
  const rightCurvature = f32x4.add(f32x4.convert_i32x4_s(rightHessian), lambda)
  let leftStep = f32x4.div(left, leftCurvature)
  let rightStep = f32x4.div(right, rightCurvature)
  if (!isConstrained) {
    return v128.and(isHeavy, f32x4.add(f32x4.mul(left, leftStep), f32x4.mul(right, rightStep)))
  }
  leftStep = inline.always(clip(leftStep))
  rightStep = inline.always(clip(rightStep))
  const rise = f32x4.mul(f32x4.sub(rightStep, leftStep), directions)
  const score = f32x4.add(
    inline.always(scoreSteps(leftStep, left, leftCurvature)),
    inline.always(scoreSteps(rightStep, right, rightCurvature)),
  )
  return v128.and(v128.and(isHeavy, f32x4.ge(rise, f32x4.splat(0))), f32x4.add(score, lift))
}

function shrink(gradients: v128, least: v128, most: v128): v128 {
  const values = f32x4.convert_i32x4_s(gradients)
  return f32x4.sub(values, f32x4.pmin(f32x4.pmax(values, least), most))
}

function clip(steps: v128): v128 {
  return f32x4.pmin(f32x4.pmax(steps, lowestStep), highestStep)
}

function scoreSteps(steps: v128, gradients: v128, curvatures: v128): v128 {
  return f32x4.mul(steps, f32x4.sub(f32x4.add(gradients, gradients), f32x4.mul(curvatures, steps)))
}

/** The lanes, as bits, whose scores are at least the best so far. */
export function contenders(scores: v128): i32 {
  return i32x4.bitmask(f32x4.ge(scores, f32x4.splat(best().score)))
}

/**
 * Keeps a split if it is the best so far. Ties go to the first feature, to missing values on the
 * right, and to the first bin, so that the order of the search changes nothing.
 */
export function offer(
  score: f32,
  feature: i32,
  bin: i32,
  missingRight: i32,
  left: i64,
  lane: i32,
): void {
  const held = best()
  if (score < held.score) return
  if (score === held.score) {
    if (
      precedence(feature, bin, missingRight) > precedence(held.feature, held.bin, held.missingRight)
    )
      return
  }
  held.score = score
  held.feature = feature
  held.bin = bin
  held.missingRight = missingRight
  held.left = left
  held.lane = lane
}

function precedence(feature: i32, bin: i32, missingRight: i32): i64 {
  return (i64(feature) << 32) - (i64(missingRight) << 16) + bin
}
