/**
 * Draws rows with replacement, in proportion to their weights, by Walker's alias method: each row
 * has an equal bucket, and lends what it does not need of that to one other row.
 */

import { rowCount } from '../tree-data'
import { increase, read, record, reserve, write } from '../tree-memory'
import { reseed, seed, stepped } from '../tree-random'
import { draws, weights } from './settings'

class Bucket {
  /** The share of the bucket that its own row keeps, in units of 2^-32. */
  kept: u32
  borrower: i32
}

let buckets: usize = 0
/** f64 by row: its weight, in buckets. */
let needs: usize = 0
/** Rows that need less than their bucket come first, and the others last. */
let order: usize = 0

export function prepareBootstrap(): void {
  buckets = reserve(u64(rowCount) * offsetof<Bucket>())
  needs = reserve(u64(rowCount) * 8)
  order = reserve(rowCount * 4)
  fillBuckets()
}

/** Makes later draws follow what `weights` holds now. */
export function fillBuckets(): void {
  const perWeight = rowCount / totalWeight()
  let light = 0
  for (let row = 0; row < rowCount; row++) {
    const need = read<f64>(weights, row) * perWeight
    write<f64>(needs, row, need)
    write<i32>(order, light, row)
    write<i32>(order, rowCount - 1 - row + light, row)
    light += i32(need < 1)
    record<Bucket>(buckets, row).borrower = row
  }
  for (let next = 0; next < light && light < rowCount; next++) {
    const lender = read<i32>(order, next)
    const heavy = read<i32>(order, light)
    const bucket = record<Bucket>(buckets, lender)
    bucket.kept = u32(read<f64>(needs, lender) * 2 ** 32)
    bucket.borrower = heavy
    increase<f64>(needs, heavy, read<f64>(needs, lender) - 1)
    light += i32(read<f64>(needs, heavy) < 1)
  }
}

function totalWeight(): f64 {
  let total: f64 = 0
  for (let row = 0; row < rowCount; row++) total += read<f64>(weights, row)
  return total
}

/** Fills `weights` with how often each row comes up in a fresh set of draws. */
export function drawRows(): void {
  const counts = weights
  const table = buckets
  const size = u64(rowCount)
  let state = seed
  memory.fill(counts, 0, usize(size) * 8)
  for (let left = draws; left > 0; left--) {
    state = stepped(state)
    // A row above a place in its bucket.
    const point = (state >> 32) * size
    const row = i32(point >> 32)
    const bucket = record<Bucket>(table, row)
    increase<f64>(counts, select<i32>(row, bucket.borrower, u32(point) < bucket.kept), 1)
  }
  reseed(state)
}
