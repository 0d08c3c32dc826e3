// Products with one tile of a design. design.ts describes the layout.

import { addAt, plusProduct, total } from '../doubles'
import { widened } from '../singles'

export const TILE_ROWS: usize = 16
/** The bytes of a widened column of a tile, or of a vector over its rows: eight registers. */
export const STRIP: usize = TILE_ROWS * 8

export function widen(tile: usize, columns: usize, into: usize): void {
  for (const end = into + columns * STRIP; into < end; into += 64, tile += 32) {
    v128.store(into, widened(tile))
    v128.store(into, widened(tile + 8), 16)
    v128.store(into, widened(tile + 16), 32)
    v128.store(into, widened(tile + 24), 48)
  }
}

/** Writes the sum of the strips, each times its coefficient, of which many may be 0. */
export function combine<Value>(strip: usize, count: usize, coefficient: usize, into: usize): void {
  let a = f64x2.splat(0)
  let b = a
  let c = a
  let d = a
  let e = a
  let f = a
  let g = a
  let h = a
  const size = TILE_ROWS * sizeof<Value>()
  for (const end = strip + count * size; strip < end; strip += size, coefficient += 8) {
    if (load<u64>(coefficient) === 0) continue
    const factor = v128.load64_splat(coefficient)
    a = plusProduct(a, factor, pairOf<Value>(strip, 0))
    b = plusProduct(b, factor, pairOf<Value>(strip, 2))
    c = plusProduct(c, factor, pairOf<Value>(strip, 4))
    d = plusProduct(d, factor, pairOf<Value>(strip, 6))
    e = plusProduct(e, factor, pairOf<Value>(strip, 8))
    f = plusProduct(f, factor, pairOf<Value>(strip, 10))
    g = plusProduct(g, factor, pairOf<Value>(strip, 12))
    h = plusProduct(h, factor, pairOf<Value>(strip, 14))
  }
  v128.store(into, a)
  v128.store(into, b, 16)
  v128.store(into, c, 32)
  v128.store(into, d, 48)
  v128.store(into, e, 64)
  v128.store(into, f, 80)
  v128.store(into, g, 96)
  v128.store(into, h, 112)
}

/** Adds each strip's dot product with `vector` to its sum. */
export function addDots<Value>(strip: usize, count: usize, vector: usize, sum: usize): void {
  const a = v128.load(vector)
  const b = v128.load(vector, 16)
  const c = v128.load(vector, 32)
  const d = v128.load(vector, 48)
  const e = v128.load(vector, 64)
  const f = v128.load(vector, 80)
  const g = v128.load(vector, 96)
  const h = v128.load(vector, 112)
  const size = TILE_ROWS * sizeof<Value>()
  for (const end = strip + count * size; strip < end; strip += size, sum += 8) {
    let front = plusProduct(f64x2.mul(a, pairOf<Value>(strip, 0)), b, pairOf<Value>(strip, 2))
    front = plusProduct(plusProduct(front, c, pairOf<Value>(strip, 4)), d, pairOf<Value>(strip, 6))
    let back = plusProduct(f64x2.mul(e, pairOf<Value>(strip, 8)), f, pairOf<Value>(strip, 10))
    back = plusProduct(plusProduct(back, g, pairOf<Value>(strip, 12)), h, pairOf<Value>(strip, 14))
    addAt(sum, total(f64x2.add(front, back)))
  }
}

/** Two rows of a strip of f32 or f64. */
function pairOf<Value>(strip: usize, row: usize): v128 {
  return sizeof<Value>() === 4 ? widened(strip + row * 4) : v128.load(strip + row * 8)
}
