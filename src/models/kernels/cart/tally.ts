/**
 * Sums over rows, in fixed point, so that they are exact and can be subtracted.
 *
 * A *cell* is an i64 with a count of rows above their weight. A *tally* is a cell for each class;
 * for regression it is the weighted sum of labels and then one cell. Either way a row adds one
 * vector, its *deposit*, at one offset of a tally.
 */

import { rowCount } from '../tree-data'
import { read, reserveZeros, write } from '../tree-memory'
import { classCount, labels, weights } from './settings'

const WEIGHT_BITS = 40
const WEIGHT_MASK: i64 = (1 << WEIGHT_BITS) - 1
/** Whole numbers below 2^51 turn into f64 by two additions. */
const LABEL_BITS = 51

/** The bytes of a deposit, and of the tallies of regression and of two classes. */
export const VECTOR = 16

/** The bytes of a tally. */
export let width: i32 = 0
/** By row. */
export let deposits: usize = 0
let depositOffsets: usize = 0
let weightUnit: f64 = 0
/** For `toFloats`: the bits of each lane that count, and 1.5 × 2^52 of its units. */
let masks = i64x2.splat(0)
let roundings = f64x2.splat(0)

export function prepareTallies(): void {
  // With more than two classes there is a spare cell, always 0, to pair with an odd one.
  width = classCount > 2 ? ((classCount + 2) >> 1) * VECTOR : VECTOR
  deposits = reserveZeros(u64(rowCount) * VECTOR)
  depositOffsets = reserveZeros(rowCount * 4)
  if (classCount <= 2) return
  for (let row = 0; row < rowCount; row++) write<i32>(depositOffsets, row, (classOf(row) >> 1) * 16)
}

function classOf(row: i32): i32 {
  return i32(read<f64>(labels, row))
}

/** Turns the tree's weights into deposits. None is rounded to nothing. */
export function makeDeposits(rows: usize, count: i32, totalWeight: f64): void {
  weightUnit = unitFor(totalWeight, WEIGHT_BITS - 1)
  const perWeight = 1 / weightUnit
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    const weight = max(i64(read<f64>(weights, row) * perWeight), 1)
    const lane = classCount > 0 ? classOf(row) & 1 : 1
    write<i64>(deposits, 2 * row + lane, (i64(1) << WEIGHT_BITS) + weight)
  }
  const firstUnit = classCount > 0 ? weightUnit : depositLabels(rows, count)
  masks = i64x2(classCount > 0 ? WEIGHT_MASK : -1, WEIGHT_MASK)
  roundings = f64x2.mul(f64x2(firstUnit, weightUnit), f64x2.splat(3 * f64(i64(1) << 51)))
}

/** Labels are summed less their mean, so that a large mean costs no precision. Returns their unit. */
function depositLabels(rows: usize, count: i32): f64 {
  const mean = meanLabel(rows, count)
  let spread: f64 = 0
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    spread += read<f64>(weights, row) * abs(read<f64>(labels, row) - mean)
  }
  const unit = unitFor(spread, LABEL_BITS - 1)
  const perLabel = 1 / unit
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    store<i64>(
      deposits + row * VECTOR,
      i64(read<f64>(weights, row) * (read<f64>(labels, row) - mean) * perLabel),
    )
  }
  return unit
}

/** Exact if all the labels are equal. */
export function meanLabel(rows: usize, count: i32): f64 {
  const first = read<f64>(labels, load<i32>(rows))
  let sum: f64 = 0
  let weight: f64 = 0
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    sum += read<f64>(weights, row) * (read<f64>(labels, row) - first)
    weight += read<f64>(weights, row)
  }
  return first + sum / weight
}

/** The power of two in units of which `sum` just fits in `bits` bits. */
function unitFor(sum: f64, bits: i32): f64 {
  return reinterpret<f64>(max((reinterpret<i64>(sum) >> 52) + 1 - bits, 1) << 52)
}

export function rowsIn(cell: i64): i32 {
  return i32(cell >>> WEIGHT_BITS)
}

export function weightIn(cell: i64): f64 {
  return f64(cell & WEIGHT_MASK) * weightUnit
}

/** The weights of two cells; for regression, the sum of labels and the weight. */
export function toFloats(cells: v128): v128 {
  return f64x2.sub(i64x2.add(v128.and(cells, masks), roundings), roundings)
}

export function depositOffset(row: i32): usize {
  return classCount > 2 ? read<usize>(depositOffsets, row) : 0
}

export function addDeposit(address: usize, deposit: v128): void {
  v128.store(address, i64x2.add(v128.load(address), deposit))
}

/** `to` = `whole` − `part`, over any number of tallies. */
export function subtract(to: usize, whole: usize, part: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(to + at, i64x2.sub(v128.load(whole + at), v128.load(part + at)))
  }
}
