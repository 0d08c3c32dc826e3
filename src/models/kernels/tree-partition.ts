/**
 * Sends rows to the two ends of a range. Each row is written to both ends and only one end moves on,
 * which spares a branch that no processor could predict. Rows stay sorted, up or down, so whoever
 * follows them reads memory in order.
 */

import { read, write } from './tree-memory'

/** Four rows go at a time while there is room for both ends' vectors. */
const VECTOR_ROOM = 32

/** For each four bits, the swizzle that puts the set lanes first and the unset ones last, reversed. */
const SORTERS = memory.data(16 * 16, 16)
for (let bits = 0; bits < 16; bits++) {
  for (let lane = 0, left = 0, right = 3; lane < 4; lane++) {
    const place = (bits >> lane) & 1 ? left++ : right--
    write<u32>(SORTERS + bits * 16, place, 0x03020100 + 0x04040404 * lane)
  }
}

/** Rows whose code is at most `span` above `first` go right. Returns where the two sides meet. */
export function partition<Code>(
  from: usize,
  to: usize,
  start: i32,
  end: i32,
  column: usize,
  first: i32,
  span: i32,
): i32 {
  const lastCode = (1 << (8 * sizeof<Code>())) - 1
  const stop = from + usize(end) * 4
  let at = from + usize(start) * 4
  let left = to + usize(start) * 4
  let right = to + usize(end) * 4
  if (at + VECTOR_ROOM <= stop) {
    const firsts = i32x4.splat(first)
    const spans = i32x4.splat(span)
    const lastCodes = i32x4.splat(lastCode)
    const last = stop - VECTOR_ROOM
    do {
      const above = v128.and(i32x4.sub(inline.always(codesOf<Code>(column, at)), firsts), lastCodes)
      const goLeft = i32x4.bitmask(i32x4.gt_s(above, spans))
      const sorted = i8x16.swizzle(v128.load(at), v128.load(usize(goLeft) << 4, SORTERS))
      const moved = usize(popcnt(goLeft)) << 2
      right -= 16
      v128.store(left, sorted)
      v128.store(right, sorted)
      left += moved
      right += moved
      at += 16
    } while (at <= last)
  }
  for (; at < stop; at += 4) {
    const row = load<i32>(at)
    const moved = usize(((i32(read<Code>(column, row)) - first) & lastCode) > span) << 2
    right -= 4
    store<i32>(left, row)
    store<i32>(right, row)
    left += moved
    right += moved
  }
  return i32((left - to) >> 2)
}

/** The codes of four rows, each with the bytes that follow it in its lane. */
function codesOf<Code>(column: usize, rows: usize): v128 {
  let codes = v128.load32_zero(column + load<usize>(rows) * sizeof<Code>())
  codes = v128.load32_lane(column + load<usize>(rows, 4) * sizeof<Code>(), codes, 1)
  codes = v128.load32_lane(column + load<usize>(rows, 8) * sizeof<Code>(), codes, 2)
  return v128.load32_lane(column + load<usize>(rows, 12) * sizeof<Code>(), codes, 3)
}
