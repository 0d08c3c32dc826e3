/** What the trees so far add up to for each row, and the predictions and the loss that follow. */

import { rowCount, stride } from '../tree-data'
import { read, reserve, write } from '../tree-memory'
import { hasRow } from './row-set'
import {
  baseMargin,
  LOGISTIC,
  labels,
  objective,
  outputs,
  SOFTMAX,
  SQUARED_ERROR,
  weights,
} from './settings'

const LEAST_PROBABILITY: f32 = 1e-16

/** Outputs × stride of f32. */
let margins: usize = 0
let predictions: usize = 0

export function prepareMargins(): void {
  margins = reserve(u64(outputs) * stride * 4)
  predictions = objective === SQUARED_ERROR ? margins : reserve(u64(outputs) * stride * 4)
  for (let at = 0; at < outputs * stride; at++) write<f32>(margins, at, baseMargin)
}

export function marginsOf(output: i32): usize {
  return margins + usize(output) * stride * 4
}

export function predictionsOf(output: i32): usize {
  return predictions + usize(output) * stride * 4
}

/** Turns margins into probabilities. All trees of a round learn from the same ones. */
export function predict(): void {
  if (objective === LOGISTIC) sigmoid(margins, predictions)
  if (objective === SOFTMAX) softmax()
}

/** The weighted mean loss of a set of rows, as of the last `predict`. */
export function meanLoss(rows: usize): f64 {
  let loss: f64 = 0
  let weight: f64 = 0
  for (let row = 0; row < rowCount; row++) {
    if (!hasRow(rows, row)) continue
    loss += f64(read<f32>(weights, row)) * lossOf(row)
    weight += read<f32>(weights, row)
  }
  return loss / weight
}

function lossOf(row: i32): f64 {
  const label = read<f32>(labels, row)
  const prediction = read<f32>(predictions, objective === SOFTMAX ? i32(label) * stride + row : row)
  if (objective === SQUARED_ERROR) return f64(prediction - label) * f64(prediction - label)
  const probability = objective === SOFTMAX ? prediction : abs<f32>(1 - label - prediction)
  return -Mathf.log(max(probability, LEAST_PROBABILITY))
}

function sigmoid(from: usize, to: usize): void {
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
function softmax(): void {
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

const BATCH_BYTES: usize = 4096
const LARGEST = memory.data(i32(BATCH_BYTES), 16)
const SUMS = memory.data(i32(BATCH_BYTES), 16)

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
