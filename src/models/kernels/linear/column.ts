// One column against a vector over the rows, which are padded to a multiple of 16.
//
//   column    { start: u32, end: u32, isDense: u32 }      where its values lie
//   dense     f32[rows]
//   sparse    entries, whose index is the row

import { plusProduct, total } from '../doubles'
import { lowPair, plusSingles, widened } from '../singles'
import { addEntries, dotEntries } from './entry-products'

export const COLUMN: usize = 12

export function startOf(column: usize): usize {
  return load<u32>(column)
}

export function endOf(column: usize): usize {
  return load<u32>(column, 4)
}

export function isDense(column: usize): bool {
  return load<u32>(column, 8) !== 0
}

/** With a vector of `Value`, f32 or f64, in whose precision the sum is taken. */
export function dotColumn<Value>(column: usize, vector: usize): f64 {
  const start = startOf(column)
  const end = endOf(column)
  if (!isDense(column)) return dotEntries<Value>(start, end, vector)
  return sizeof<Value>() === 4 ? dotSingles(start, end, vector) : dotDoubles(start, end, vector)
}

/** Adds `factor` times the column to a vector of `Value`. */
export function addColumn<Value>(column: usize, factor: f64, into: usize): void {
  const start = startOf(column)
  const end = endOf(column)
  if (!isDense(column)) addEntries<Value>(start, end, factor, into)
  else if (sizeof<Value>() === 4) addSingles(start, end, f32(factor), into)
  else addDoubles(start, end, factor, into)
}

function dotDoubles(at: usize, end: usize, vector: usize): f64 {
  let a = f64x2.splat(0)
  let b = a
  let c = a
  let d = a
  for (; at < end; at += 32, vector += 64) {
    a = plusProduct(a, widened(at), v128.load(vector))
    b = plusProduct(b, widened(at + 8), v128.load(vector, 16))
    c = plusProduct(c, widened(at + 16), v128.load(vector, 32))
    d = plusProduct(d, widened(at + 24), v128.load(vector, 48))
  }
  return total(f64x2.add(f64x2.add(a, b), f64x2.add(c, d)))
}

function addDoubles(at: usize, end: usize, factor: f64, into: usize): void {
  const times = f64x2.splat(factor)
  for (; at < end; at += 32, into += 64) {
    v128.store(into, plusProduct(v128.load(into), times, widened(at)))
    v128.store(into, plusProduct(v128.load(into, 16), times, widened(at + 8)), 16)
    v128.store(into, plusProduct(v128.load(into, 32), times, widened(at + 16)), 32)
    v128.store(into, plusProduct(v128.load(into, 48), times, widened(at + 24)), 48)
  }
}

function dotSingles(at: usize, end: usize, vector: usize): f64 {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (; at < end; at += 64, vector += 64) {
    a = plusSingles(a, v128.load(at), v128.load(vector))
    b = plusSingles(b, v128.load(at, 16), v128.load(vector, 16))
    c = plusSingles(c, v128.load(at, 32), v128.load(vector, 32))
    d = plusSingles(d, v128.load(at, 48), v128.load(vector, 48))
  }
  const sums = f32x4.add(f32x4.add(a, b), f32x4.add(c, d))
  const high = f32x4.shuffle(sums, sums, 2, 3, 2, 3)
  return total(lowPair(f32x4.add(sums, high)))
}

function addSingles(at: usize, end: usize, factor: f32, into: usize): void {
  const times = f32x4.splat(factor)
  for (; at < end; at += 64, into += 64) {
    v128.store(into, plusSingles(v128.load(into), times, v128.load(at)))
    v128.store(into, plusSingles(v128.load(into, 16), times, v128.load(at, 16)), 16)
    v128.store(into, plusSingles(v128.load(into, 32), times, v128.load(at, 32)), 32)
    v128.store(into, plusSingles(v128.load(into, 48), times, v128.load(at, 48)), 48)
  }
}
