// Sums of the matrix rows that a list of entries names, each times its entry's value.

import { ENTRY, indexOf, VALUE } from './entries'

/** The bytes of a panel of columns: eight registers of sums, or four. */
export const WIDE: usize = 128
export const NARROW: usize = 64

export function plusProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b))
}

/** Writes the sums of one panel. */
export function sumWide(entry: usize, end: usize, matrix: usize, stride: usize, into: usize): void {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  let e = a
  let f = a
  let g = a
  let h = a
  for (; entry < end; entry += ENTRY) {
    const row = matrix + indexOf(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    a = plusProduct(a, value, v128.load(row))
    b = plusProduct(b, value, v128.load(row, 16))
    c = plusProduct(c, value, v128.load(row, 32))
    d = plusProduct(d, value, v128.load(row, 48))
    e = plusProduct(e, value, v128.load(row, 64))
    f = plusProduct(f, value, v128.load(row, 80))
    g = plusProduct(g, value, v128.load(row, 96))
    h = plusProduct(h, value, v128.load(row, 112))
  }
  storeFour(into, a, b, c, d)
  storeFour(into + NARROW, e, f, g, h)
}

export function sumNarrow(
  entry: usize,
  end: usize,
  matrix: usize,
  stride: usize,
  into: usize,
): void {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (; entry < end; entry += ENTRY) {
    const row = matrix + indexOf(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    a = plusProduct(a, value, v128.load(row))
    b = plusProduct(b, value, v128.load(row, 16))
    c = plusProduct(c, value, v128.load(row, 32))
    d = plusProduct(d, value, v128.load(row, 48))
  }
  storeFour(into, a, b, c, d)
}

/**
 * `sumNarrow`, which while it has each row in registers also multiplies it by `weights`. The
 * products add to `dots`, which has four lanes for each entry. There is at least one entry:
 * V8 moves constants out of a loop only if its body is sure to run.
 */
export function sumAndDot(
  entry: usize,
  end: usize,
  matrix: usize,
  stride: usize,
  into: usize,
  weights: usize,
  dots: usize,
): void {
  const first = v128.load(weights)
  const second = v128.load(weights, 16)
  const third = v128.load(weights, 32)
  const fourth = v128.load(weights, 48)
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  do {
    const row = matrix + indexOf(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    let dot = v128.load(dots)
    let part = v128.load(row)
    a = plusProduct(a, value, part)
    dot = plusProduct(dot, first, part)
    part = v128.load(row, 16)
    b = plusProduct(b, value, part)
    dot = plusProduct(dot, second, part)
    part = v128.load(row, 32)
    c = plusProduct(c, value, part)
    dot = plusProduct(dot, third, part)
    part = v128.load(row, 48)
    d = plusProduct(d, value, part)
    dot = plusProduct(dot, fourth, part)
    v128.store(dots, dot)
    entry += ENTRY
    dots += 16
  } while (entry < end)
  storeFour(into, a, b, c, d)
}

function storeFour(into: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(into, a)
  v128.store(into, b, 16)
  v128.store(into, c, 32)
  v128.store(into, d, 48)
}
