// Sums of the matrix rows that a list of entries names, each times its entry's value.

import { ENTRY, indexAt, VALUE } from '../entries'
import { plusSingles } from '../singles'

/** The bytes of a panel of columns: eight registers of sums, or four. */
export const WIDE: usize = 128
export const NARROW: usize = 64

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
    const row = matrix + indexAt(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    a = plusSingles(a, value, v128.load(row))
    b = plusSingles(b, value, v128.load(row, 16))
    c = plusSingles(c, value, v128.load(row, 32))
    d = plusSingles(d, value, v128.load(row, 48))
    e = plusSingles(e, value, v128.load(row, 64))
    f = plusSingles(f, value, v128.load(row, 80))
    g = plusSingles(g, value, v128.load(row, 96))
    h = plusSingles(h, value, v128.load(row, 112))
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
    const row = matrix + indexAt(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    a = plusSingles(a, value, v128.load(row))
    b = plusSingles(b, value, v128.load(row, 16))
    c = plusSingles(c, value, v128.load(row, 32))
    d = plusSingles(d, value, v128.load(row, 48))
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
    const row = matrix + indexAt(entry) * stride
    const value = v128.load32_splat(entry, VALUE)
    let dot = v128.load(dots)
    let part = v128.load(row)
    a = plusSingles(a, value, part)
    dot = plusSingles(dot, first, part)
    part = v128.load(row, 16)
    b = plusSingles(b, value, part)
    dot = plusSingles(dot, second, part)
    part = v128.load(row, 32)
    c = plusSingles(c, value, part)
    dot = plusSingles(dot, third, part)
    part = v128.load(row, 48)
    d = plusSingles(d, value, part)
    dot = plusSingles(dot, fourth, part)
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
