/** A set of rows is a bit for each of `stride` rows, the lowest bit first. The padding is not in it. */

import { listBits } from '../bits'
import { stride } from '../tree-data'
import { write } from '../tree-memory'

/** In a set with fewer than one row in so many, it is quicker to look for each. */
const SPARSE = 16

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

/** Lists the `count` rows of a set at `to`. Up to eight further places are overwritten. */
export function listRows(set: usize, count: i32, to: usize): void {
  if (count * SPARSE < stride) listFew(set, count, to)
  else listMany(set, to)
}

function listFew(set: usize, count: i32, to: usize): void {
  for (let first = 0, end = to + count * 4; to < end; first += 64, set += 8) {
    const word = load<u64>(set)
    inline.always(listBits(word, first, to))
    to += usize(popcnt(word)) * 4
  }
}

function listMany(set: usize, to: usize): void {
  const end = set + (stride >> 3)
  const eight = i32x4.splat(8)
  let first = i32x4.splat(0)
  do {
    to = inline.always(listEight(load<u8>(set), first, to))
    first = i32x4.add(first, eight)
    to = inline.always(listEight(load<u8>(set, 1), first, to))
    first = i32x4.add(first, eight)
    set += 2
  } while (set < end)
}

/** Lists `first` plus the place of each set bit of a byte. Eight places are overwritten. */
export function listEight(bits: i32, first: v128, to: usize): usize {
  v128.store(to, i32x4.add(first, v128.load(bits * 32, PLACES)))
  v128.store(to, i32x4.add(first, v128.load(bits * 32, PLACES + 16)), 16)
  return to + popcnt(bits) * 4
}
