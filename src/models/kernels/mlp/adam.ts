// Adam, with its moments kept as fading sums, not means, which saves two products for each weight.

import { plusSingles } from '../singles'

let rate = f32x4.splat(0)
let beta1 = f32x4.splat(0)
let beta2 = f32x4.splat(0)
let epsilon = f32x4.splat(0)
let decay: f32 = 0

/**
 * The weights and moments of a dead unit fade without end, and arithmetic on denormal numbers is
 * many times slower. Smaller values than these count as zero, well before their squares are denormal.
 */
const NEGLIGIBLE: f32 = 1e-16
const NEGLIGIBLE_WEIGHT: f32 = 1e-10

/** `stepSize` has the bias correction in it. */
export function setAdam(
  stepSize: f32,
  first: f32,
  second: f32,
  floor: f32,
  weightDecay: f32,
): void {
  const root = Mathf.sqrt(1 - second)
  rate = f32x4.splat((stepSize * (1 - first)) / root)
  beta1 = f32x4.splat(first)
  beta2 = f32x4.splat(second)
  epsilon = f32x4.splat(max(floor / root, NEGLIGIBLE))
  decay = weightDecay
}

/** Keeps NaN, so that a divergence shows. */
export function flushed(values: v128, least: f32 = NEGLIGIBLE): v128 {
  return v128.andnot(values, f32x4.lt(f32x4.abs(values), f32x4.splat(least)))
}

/** Updates a row of weights, whose moments lie once and twice `size` bytes further on. */
export function adamStep(at: usize, size: usize, gradient: usize, span: usize, decays: bool): void {
  const shrink = f32x4.splat(decays ? decay : 0)
  const step = rate
  const floor = epsilon
  const sumKept = beta1
  const squaresKept = beta2
  const end = at + span
  do {
    const low = v128.load(at)
    const high = v128.load(at, 16)
    const lowSlope = plusSingles(v128.load(gradient), shrink, low)
    const highSlope = plusSingles(v128.load(gradient, 16), shrink, high)
    const lowSum = faded(at + size, sumKept, lowSlope)
    const highSum = faded(at + size + 16, sumKept, highSlope)
    const lowRoot = rootOf(at + 2 * size, squaresKept, lowSlope, floor)
    const highRoot = rootOf(at + 2 * size + 16, squaresKept, highSlope, floor)
    // Roots and divisions queue for one unit of the processor, so the two halves share a division.
    const shared = f32x4.div(step, f32x4.mul(lowRoot, highRoot))
    v128.store(at, f32x4.sub(low, f32x4.mul(shared, f32x4.mul(lowSum, highRoot))))
    v128.store(at, f32x4.sub(high, f32x4.mul(shared, f32x4.mul(highSum, lowRoot))), 16)
    at += 32
    gradient += 32
  } while (at < end)
}

/** Clears what is negligible in a row of weights and their moments. */
export function flushRow(at: usize, size: usize, span: usize): void {
  for (const end = at + span; at < end; at += 16) {
    v128.store(at, flushed(v128.load(at), NEGLIGIBLE_WEIGHT))
    v128.store(at + size, flushed(v128.load(at + size)))
    v128.store(at + 2 * size, flushed(v128.load(at + 2 * size), NEGLIGIBLE * NEGLIGIBLE))
  }
}

/** Fades the sum at `address` and adds to it. */
function faded(address: usize, kept: v128, latest: v128): v128 {
  const sum = plusSingles(latest, kept, v128.load(address))
  v128.store(address, sum)
  return sum
}

function rootOf(squares: usize, kept: v128, slope: v128, floor: v128): v128 {
  return f32x4.add(f32x4.sqrt(faded(squares, kept, f32x4.mul(slope, slope))), floor)
}
