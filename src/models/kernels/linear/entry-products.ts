// The entries of a sparse row or column against a vector of `Value`.

import { addAt, total } from '../doubles'
import { ENTRY, indexAt, valueAt } from '../entries'
import { lowPair } from '../singles'

export function dotEntries<Value>(entry: usize, end: usize, vector: usize): f64 {
  let sums = f64x2.splat(0)
  for (; entry + ENTRY < end; entry += 2 * ENTRY) {
    const first = vector + indexAt(entry) * sizeof<Value>()
    const second = vector + indexAt(entry + ENTRY) * sizeof<Value>()
    const products =
      sizeof<Value>() === 4
        ? lowPair(f32x4.mul(twoValues(entry), v128.load32_lane(second, v128.load32_zero(first), 1)))
        : f64x2.mul(lowPair(twoValues(entry)), v128.load64_lane(second, v128.load64_zero(first), 1))
    sums = f64x2.add(sums, products)
  }
  if (entry === end) return total(sums)
  return total(sums) + valueAt(entry) * f64(load<Value>(vector + indexAt(entry) * sizeof<Value>()))
}

export function addEntries<Value>(entry: usize, end: usize, factor: f64, into: usize): void {
  const single = f32(factor)
  for (; entry < end; entry += ENTRY) {
    const at = into + indexAt(entry) * sizeof<Value>()
    if (sizeof<Value>() === 4) store<f32>(at, load<f32>(at) + single * valueAt(entry))
    else addAt(at, factor * valueAt(entry))
  }
}

/** Those of this entry and the next, in the low lanes. */
function twoValues(entry: usize): v128 {
  const both = v128.load(entry)
  return f32x4.shuffle(both, both, 1, 3, 1, 3)
}
