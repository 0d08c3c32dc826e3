/** Turns margins into probabilities. Both are outputs × stride of f32. */

import { stride } from '../tree-data'
import { outputs } from './settings'

const BATCH_BYTES: usize = 4096
/** f32 by row of the batch: its largest margin, and the sum of its powers. */
const LARGEST = memory.data(i32(BATCH_BYTES), 16)
const SUMS = memory.data(i32(BATCH_BYTES), 16)

export function sigmoid(from: usize, to: usize): void {
  const one = f32x4.splat(1)
  const end = from + usize(stride) * 4
  do {
    const odds = inline.always(exp(f32x4.neg(v128.load(from))))
    v128.store(to, f32x4.div(one, f32x4.add(one, odds)))
    from += 16
    to += 16
  } while (from < end)
}

/** Goes class by class through a batch of rows at a time, so that each pass reads a run of memory. */
export function softmax(margins: usize, predictions: usize): void {
  const plane = usize(stride) * 4
  const end = plane * outputs
  for (let first: usize = 0; first < plane; first += BATCH_BYTES) {
    const bytes = min(BATCH_BYTES, plane - first)
    memory.copy(LARGEST, margins + first, bytes)
    memory.fill(SUMS, 0, bytes)
    for (let at = first; at < end; at += plane) raiseLargest(margins + at, bytes)
    for (let at = first; at < end; at += plane) exponentiate(margins + at, predictions + at, bytes)
    for (let at = first; at < end; at += plane) normalise(predictions + at, bytes)
  }
}

function raiseLargest(values: usize, bytes: usize): void {
  let at: usize = 0
  do {
    v128.store(at, f32x4.pmax(v128.load(at, LARGEST), v128.load(values + at)), LARGEST)
    at += 16
  } while (at < bytes)
}

function exponentiate(values: usize, to: usize, bytes: usize): void {
  let at: usize = 0
  do {
    const power = inline.always(exp(f32x4.sub(v128.load(values + at), v128.load(at, LARGEST))))
    v128.store(to + at, power)
    v128.store(at, f32x4.add(v128.load(at, SUMS), power), SUMS)
    at += 16
  } while (at < bytes)
}

function normalise(values: usize, bytes: usize): void {
  let at: usize = 0
  do {
    v128.store(values + at, f32x4.div(v128.load(values + at), v128.load(at, SUMS)))
    at += 16
  } while (at < bytes)
}

/** e^x as 2^whole × 2^rest, to about 2e-7. The limits keep later products from being subnormal. */
function exp(x: v128): v128 {
  const limited = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-40)), f32x4.splat(40))
  const power = f32x4.mul(limited, f32x4.splat(f32(Math.LOG2E)))
  // Adding 1.5 × 2^23 rounds to a whole number and leaves it in the last bits.
  const rounder = f32x4.splat(12582912)
  const shifted = f32x4.add(power, rounder)
  const rest = f32x4.sub(power, f32x4.sub(shifted, rounder))
  // A polynomial fitted to 2^x on [-1/2, 1/2], summed in pairs so that few operations wait.
  const square = f32x4.mul(rest, rest)
  const low = f32x4.add(f32x4.splat(1), f32x4.mul(rest, f32x4.splat(0.693146856)))
  const middle = f32x4.add(f32x4.splat(0.240222379), f32x4.mul(rest, f32x4.splat(0.0555089306)))
  const high = f32x4.add(f32x4.splat(0.00967170722), f32x4.mul(rest, f32x4.splat(0.00132186773)))
  const series = f32x4.add(
    f32x4.add(low, f32x4.mul(middle, square)),
    f32x4.mul(high, f32x4.mul(square, square)),
  )
  return i32x4.add(series, i32x4.shl(shifted, 23))
}
