/** Sorts u64 items by their upper half. */

import { read, write } from '../tree-memory'

/** Also the key of zero. */
export const SIGN: u32 = 0x80000000
const FEW = 48
const DIGITS = 256
const COUNTS = memory.data(4 * DIGITS * 4, 16)

/** A whole number that sorts as the value does. */
export function keyOf(value: f32): u32 {
  // Adding zero turns -0 into 0.
  const bits = reinterpret<i32>(value + 0)
  return bits ^ ((bits >> 31) | SIGN)
}

export function valueOfKey(key: u32): f32 {
  return reinterpret<f32>(key ^ ((i32(~key) >> 31) | SIGN))
}

/** Returns `items` or `spare`, whichever holds the result. */
export function sortItems(items: usize, spare: usize, count: i32): usize {
  if (count <= FEW) return insertionSort(items, count)
  countDigits(items, count)
  for (let place = 0; place < 4; place++) {
    const counts = COUNTS + place * DIGITS * 4
    // Whole numbers and other short values agree in their last digits.
    if (read<i32>(counts, load<u8>(items + 4 + place)) === count) continue
    distribute(items, spare, count, counts, 32 + 8 * place)
    const sorted = spare
    spare = items
    items = sorted
  }
  return items
}

function countDigits(items: usize, count: i32): void {
  memory.fill(COUNTS, 0, 4 * DIGITS * 4)
  for (let at = items, end = items + usize(count) * 8; at < end; at += 8) {
    countDigit(COUNTS, load<u8>(at, 4))
    countDigit(COUNTS + DIGITS * 4, load<u8>(at, 5))
    countDigit(COUNTS + DIGITS * 8, load<u8>(at, 6))
    countDigit(COUNTS + DIGITS * 12, load<u8>(at, 7))
  }
}

/** Counts a digit, and returns its count before. */
function countDigit(counts: usize, digit: i32): i32 {
  const before = read<i32>(counts, digit)
  write<i32>(counts, digit, before + 1)
  return before
}

function distribute(from: usize, to: usize, count: i32, counts: usize, shift: u64): void {
  for (let digit = 0, start = 0; digit < DIGITS; digit++) {
    const size = read<i32>(counts, digit)
    write<i32>(counts, digit, start)
    start += size
  }
  for (let at = 0; at < count; at++) {
    const item = read<u64>(from, at)
    write<u64>(to, countDigit(counts, i32(item >> shift) & (DIGITS - 1)), item)
  }
}

function insertionSort(items: usize, count: i32): usize {
  for (let next = 1; next < count; next++) {
    const item = read<u64>(items, next)
    let at = next
    for (; at > 0 && read<u64>(items, at - 1) > item; at--) {
      write<u64>(items, at, read<u64>(items, at - 1))
    }
    write<u64>(items, at, item)
  }
  return items
}
