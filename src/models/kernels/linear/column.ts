// One dense column, f32[rows], against a vector, f64[rows]. `rows` is a positive multiple of 8.

import { plusProduct, total, widened } from './tile'

export function dotColumn(column: usize, rows: usize, vector: usize): f64 {
  let a = f64x2.splat(0)
  let b = a
  let c = a
  let d = a
  for (const end = column + rows * 4; column < end; column += 32, vector += 64) {
    a = plusProduct(a, widened(column), v128.load(vector))
    b = plusProduct(b, widened(column + 8), v128.load(vector, 16))
    c = plusProduct(c, widened(column + 16), v128.load(vector, 32))
    d = plusProduct(d, widened(column + 24), v128.load(vector, 48))
  }
  return total(f64x2.add(f64x2.add(a, b), f64x2.add(c, d)))
}

/** Adds `factor` times the column to `into`, each row times its share. */
export function addColumn(
  column: usize,
  rows: usize,
  factor: f64,
  shares: usize,
  into: usize,
): void {
  const times = f64x2.splat(factor)
  const end = column + rows * 4
  do {
    const low = f64x2.mul(times, widened(column))
    const high = f64x2.mul(times, widened(column + 8))
    v128.store(into, plusProduct(v128.load(into), low, v128.load(shares)))
    v128.store(into, plusProduct(v128.load(into, 16), high, v128.load(shares, 16)), 16)
    column += 16
    shares += 32
    into += 32
  } while (column < end)
}
