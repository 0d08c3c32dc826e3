/** A set of rows is a bit for each of `stride` rows, the lowest bit first. The padding is not in it. */

import { stride } from '../tree-data'
import { write } from '../tree-memory'

/** For each byte, eight i32 that begin with the places of its set bits. */
const PLACES = memory.data(256 * 32, 32)
for (let bits = 0; bits < 256; bits++) {
  for (let rest = bits, at = 0; rest !== 0; rest &= rest - 1) {
    write<i32>(PLACES + bits * 32, at++, ctz(rest))
  }
}

export function hasRow(set: usize, row: i32): bool {
  return bool((load<u8>(set + (row >> 3)) >> u8(row & 7)) & 1)
}

/** Lists a set's rows at `to`, or with a `flip` of -1 the others. Returns the end of the list. */
export function listRows(set: usize, flip: i32, to: usize): usize {
  return listPart(set, 0, stride, flip, to)
}

/** Both bounds are multiples of 8. Up to eight further places are overwritten. */
export function listPart(set: usize, start: i32, end: i32, flip: i32, to: usize): usize {
  const stop = set + (end >> 3)
  const eight = i32x4.splat(8)
  let first = i32x4.splat(start)
  let at = set + (start >> 3)
  do {
    const bits = (i32(load<u8>(at)) ^ flip) & 0xff
    v128.store(to, i32x4.add(first, v128.load(bits * 32, PLACES)))
    v128.store(to, i32x4.add(first, v128.load(bits * 32, PLACES + 16)), 16)
    to += popcnt(bits) * 4
    first = i32x4.add(first, eight)
  } while (++at < stop)
  return to
}
