// Products with one tile in 32 bits, which take four rows at a time and widen none. Only their sums
// over the tile go on in 64 bits. design.ts describes the layout.

import { highPair, lowPair, narrowed, plusSingles } from '../singles'
import { TILE_ROWS } from './tile'

const TILE_COLUMN: usize = TILE_ROWS * 4

/** Adds the first `count` columns, each times its f32 coefficient, to a strip. */
export function addCombined(column: usize, count: usize, coefficient: usize, into: usize): void {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (
    const end = column + count * TILE_COLUMN;
    column < end;
    column += TILE_COLUMN, coefficient += 4
  ) {
    const factor = v128.load32_splat(coefficient)
    a = plusSingles(a, factor, v128.load(column))
    b = plusSingles(b, factor, v128.load(column, 16))
    c = plusSingles(c, factor, v128.load(column, 32))
    d = plusSingles(d, factor, v128.load(column, 48))
  }
  addFour(into, a)
  addFour(into + 32, b)
  addFour(into + 64, c)
  addFour(into + 96, d)
}

/** Adds each column's dot product with a strip to its f64 sum. `count` is a multiple of 4. */
export function addSingleDots(column: usize, count: usize, strip: usize, sum: usize): void {
  const a = fourAt(strip)
  const b = fourAt(strip + 32)
  const c = fourAt(strip + 64)
  const d = fourAt(strip + 96)
  for (
    const end = column + count * TILE_COLUMN;
    column < end;
    column += 4 * TILE_COLUMN, sum += 32
  ) {
    const front = folded(products(column, a, b, c, d), products(column + TILE_COLUMN, a, b, c, d))
    const third = column + 2 * TILE_COLUMN
    const back = folded(products(third, a, b, c, d), products(third + TILE_COLUMN, a, b, c, d))
    addFour(sum, f32x4.add(i64x2.shuffle(front, back, 0, 2), i64x2.shuffle(front, back, 1, 3)))
  }
}

/** Four parts of a column's dot product with the 16 values. */
function products(column: usize, a: v128, b: v128, c: v128, d: v128): v128 {
  const front = plusSingles(f32x4.mul(a, v128.load(column)), b, v128.load(column, 16))
  const back = plusSingles(f32x4.mul(c, v128.load(column, 32)), d, v128.load(column, 48))
  return f32x4.add(front, back)
}

/** From four parts of each of two sums, two parts of each, by turns. */
function folded(a: v128, b: v128): v128 {
  return f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7))
}

function fourAt(doubles: usize): v128 {
  return narrowed(v128.load(doubles), v128.load(doubles, 16))
}

function addFour(doubles: usize, singles: v128): void {
  v128.store(doubles, f64x2.add(v128.load(doubles), lowPair(singles)))
  v128.store(doubles, f64x2.add(v128.load(doubles, 16), highPair(singles)), 16)
}
