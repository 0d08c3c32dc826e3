// Reads some rows of a dense column, four at a time.
//
//   values   f32[], of which only the rows named need be there
//   rows     u32[count], padded to a multiple of 4 with rows that are there

import { plusProduct, set, total } from '../doubles'
import { highPair, lowPair, narrowed } from '../singles'

const TILE_ROWS: usize = 16

/** Writes the count, the sum and the sum of squares of the finite values less `pivot`, f64[3]. */
export function writeSums(values: usize, rows: usize, count: usize, pivot: f32, into: usize): void {
  const pivots = f32x4.splat(pivot)
  const wide = f64x2.splat(pivot)
  let counts = i32x4.splat(0)
  let sums = f64x2.splat(0)
  let squares = sums
  let places = i32x4(0, 1, 2, 3)
  for (let at: usize = 0; at < count; at += 4, places = i32x4.add(places, i32x4.splat(4))) {
    const four = gather(values, rows + at * 4)
    const counted = v128.and(finiteLanes(four), i32x4.lt_u(places, i32x4.splat(i32(count))))
    const kept = v128.bitselect(four, pivots, counted)
    const low = f64x2.sub(lowPair(kept), wide)
    const high = f64x2.sub(highPair(kept), wide)
    counts = i32x4.sub(counts, counted)
    sums = f64x2.add(sums, f64x2.add(low, high))
    squares = f64x2.add(squares, plusProduct(f64x2.mul(low, low), high, high))
  }
  counts = i32x4.add(counts, i32x4.shuffle(counts, counts, 2, 3, 0, 1))
  set(into, 0, total(f64x2.convert_low_i32x4_s(counts)))
  set(into, 1, total(sums))
  set(into, 2, total(squares))
}

/**
 * Writes (value − centre) × gain, with `mean` for what is not finite, into tiles of 16 rows that lie
 * `stride` bytes apart. Here the rows are padded to a multiple of 16.
 */
export function writeIntoTiles(
  values: usize,
  rows: usize,
  count: usize,
  mean: f64,
  centre: f64,
  gain: f64,
  into: usize,
  stride: usize,
): void {
  const centres = f64x2.splat(centre)
  const gains = f64x2.splat(gain)
  const missing = f32x4.splat(f32((mean - centre) * gain))
  for (let at: usize = 0; at < count; at += 4) {
    const four = gather(values, rows + at * 4)
    const low = f64x2.mul(f64x2.sub(lowPair(four), centres), gains)
    const high = f64x2.mul(f64x2.sub(highPair(four), centres), gains)
    const place = into + (at / TILE_ROWS) * stride + (at % TILE_ROWS) * 4
    v128.store(place, v128.bitselect(narrowed(low, high), missing, finiteLanes(four)))
  }
}

function gather(values: usize, rows: usize): v128 {
  let four = v128.load32_zero(values + usize(load<u32>(rows)) * 4)
  four = v128.load32_lane(values + usize(load<u32>(rows, 4)) * 4, four, 1)
  four = v128.load32_lane(values + usize(load<u32>(rows, 8)) * 4, four, 2)
  return v128.load32_lane(values + usize(load<u32>(rows, 12)) * 4, four, 3)
}

function finiteLanes(four: v128): v128 {
  return f32x4.lt(f32x4.abs(four), f32x4.splat(f32.POSITIVE_INFINITY))
}
