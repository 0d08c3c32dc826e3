import { ENTRY, setEntry } from '../entries'
import { stride, sums } from './layer'

// In the order of ACTIVATIONS in mlp/network.ts. The fourth is the identity.
export const RELU = 0
const TANH = 1
const LOGISTIC = 2

/**
 * Turns the layer's sums into the next one's entries, of which only ReLU leaves any out. The sums
 * are cleared, since the slopes that later take their place are written only where there is an entry.
 */
export function activate(
  rows: usize,
  units: usize,
  activation: i32,
  starts: usize,
  entries: usize,
): void {
  let entry = entries
  for (let row: usize = 0; row < rows; row++) {
    const own = sums + row * stride
    if (activation === TANH || activation === LOGISTIC) squash(own, units, activation)
    // As whole numbers, the bits of positive floats are those above 0.
    entry = listAbove(own, units, activation === RELU ? 0 : i32.MIN_VALUE, entry)
    setEntry(entry, units, 1)
    entry += ENTRY
    store<u32>(starts + row * 4, (entry - entries) / ENTRY, 4)
  }
}

/** Writes an entry for every value, and moves on only past those to keep. Returns where they end. */
function listAbove(at: usize, units: usize, floor: i32, entry: usize): usize {
  const end = at + units * 4
  let indices = i32x4(0, 1, 2, 3)
  do {
    const values = v128.load(at)
    v128.store(at, f32x4.splat(0))
    const inRow = i32x4.lt_s(indices, i32x4.splat(i32(units)))
    const kept = i32x4.bitmask(v128.and(inRow, i32x4.gt_s(values, i32x4.splat(floor))))
    entry = listTwo(i32x4.shuffle(indices, values, 0, 4, 1, 5), kept, entry)
    entry = listTwo(i32x4.shuffle(indices, values, 2, 6, 3, 7), kept >> 2, entry)
    indices = i32x4.add(indices, i32x4.splat(4))
    at += 16
  } while (at < end)
  return entry
}

function listTwo(pair: v128, kept: i32, entry: usize): usize {
  v128.store64_lane(entry, pair, 0)
  entry += usize(kept & 1) * ENTRY
  v128.store64_lane(entry, pair, 1)
  return entry + usize(kept & 2) * (ENTRY / 2)
}

/** The derivative of the activation where it gave `outputs`. */
export function slopeAt(outputs: v128, activation: i32): v128 {
  const one = f32x4.splat(1)
  if (activation === TANH) return f32x4.sub(one, f32x4.mul(outputs, outputs))
  return activation === LOGISTIC ? f32x4.mul(outputs, f32x4.sub(one, outputs)) : one
}

/** tanh(x) is 2 · logistic(2x) − 1. */
function squash(first: usize, units: usize, activation: i32): void {
  const one = f32x4.splat(1)
  const height = f32x4.splat(activation === TANH ? 2 : 1)
  for (let at = first; at < first + units * 4; at += 16) {
    const odds = exp(f32x4.neg(f32x4.mul(height, v128.load(at))))
    v128.store(at, f32x4.sub(f32x4.div(height, f32x4.add(one, odds)), f32x4.sub(height, one)))
  }
}

/** Adding this to a small number leaves its nearest whole number, plus the bias, in the low bits. */
const ROUNDER: f32 = 12582912 + 127
const MANTISSA_BITS = 23
const LARGEST_EXPONENT: f32 = 20

/** A power of two times a Taylor series of the rest. */
function exp(exponent: v128): v128 {
  const limit = f32x4.splat(LARGEST_EXPONENT)
  const x = f32x4.pmin(f32x4.pmax(exponent, f32x4.neg(limit)), limit)
  const rounded = f32x4.add(f32x4.mul(x, f32x4.splat(Mathf.LOG2E)), f32x4.splat(ROUNDER))
  const twos = f32x4.sub(rounded, f32x4.splat(ROUNDER))
  const rest = f32x4.sub(x, f32x4.mul(twos, f32x4.splat(Mathf.LN2)))
  let series = horner(rest, f32x4.splat(1.0 / 720), 1.0 / 120)
  series = horner(rest, horner(rest, horner(rest, series, 1.0 / 24), 1.0 / 6), 1.0 / 2)
  return f32x4.mul(horner(rest, horner(rest, series, 1), 1), i32x4.shl(rounded, MANTISSA_BITS))
}

function horner(x: v128, higher: v128, coefficient: f32): v128 {
  return f32x4.add(f32x4.mul(x, higher), f32x4.splat(coefficient))
}
