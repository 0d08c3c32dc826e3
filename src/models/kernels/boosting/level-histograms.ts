/**
 * Sums the histograms of a level's nodes in one pass over the columns. The rows that count are listed
 * a batch at a time, as *entries*; then each quad's four columns are read for all those entries.
 */

import { stride } from '../tree-data'
import { read, record, reserve, write } from '../tree-memory'
import { pairs } from './gradients'
import { addToBin, laneOf } from './histogram'
import { laneCount, paddedColumn } from './lanes'
import { reached } from './routing'
import { listPart } from './row-set'
import { drawn } from './sampling'

export const MOST_NODES = 128
const LISTED_AT_ONCE = 2048
/** So many entries stay in the second-level cache while all quads are added. */
const BATCH = 8192

class Entry {
  row: usize
  histogram: usize
  pair: i64
}

/** By node: all ones if its rows count, as u8; and where they are added. */
const WANTED = memory.data(MOST_NODES, 16)
const TARGETS = memory.data(MOST_NODES * 4, 16)
const ROWS = memory.data((LISTED_AT_ONCE + 8) * 4, 16)

let entries: usize = 0
/** The set of the drawn rows in wanted nodes. */
let chosen: usize = 0

export function prepareLevelHistograms(): void {
  entries = reserve((BATCH + LISTED_AT_ONCE + 1) * offsetof<Entry>())
  chosen = reserve(stride / 8)
}

export function wantNode(node: i32, histogram: usize): void {
  write<i8>(WANTED, node, -1)
  write<usize>(TARGETS, node, histogram)
}

/** Adds the rows of the wanted nodes, which are among the 32 from `first` on, and forgets those. */
export function addLevel(first: i32, end: i32): void {
  chooseRows(first)
  addChosen()
  memory.fill(WANTED + first, 0, end - first)
}

function chooseRows(first: i32): void {
  const low = v128.load(WANTED + first)
  const high = v128.load(WANTED + first, 16)
  const firsts = i8x16.splat(i8(first))
  const sixteen = i8x16.splat(16)
  const stop = reached + stride
  let at = reached
  let from = drawn
  let to = chosen
  do {
    const place = i8x16.sub(v128.load(at), firsts)
    const isWanted = v128.or(
      i8x16.swizzle(low, place),
      i8x16.swizzle(high, i8x16.sub(place, sixteen)),
    )
    store<u16>(to, i8x16.bitmask(isWanted) & load<u16>(from))
    from += 2
    to += 2
    at += 16
  } while (at < stop)
}

function addChosen(): void {
  let end = entries
  for (let start = 0; start < stride; start += LISTED_AT_ONCE) {
    const last = min(stride, start + LISTED_AT_ONCE)
    end = listEntries(listPart(chosen, start, last, 0, ROWS), end)
    if (last < stride && end < entries + BATCH * offsetof<Entry>()) continue
    if (end > entries) addEntries(end)
    end = entries
  }
}

/** Makes an entry of each row in `ROWS`, from `to` on. Returns where they end. */
function listEntries(end: usize, to: usize): usize {
  const nodes = reached
  const from = pairs
  for (let at = ROWS; at < end; at += 4, to += offsetof<Entry>()) {
    const entry = changetype<Entry>(to)
    const row = load<usize>(at)
    entry.row = row
    entry.histogram = read<usize>(TARGETS, load<u8>(nodes + row))
    entry.pair = load<i64>(from + row * 8)
  }
  return to
}

function addEntries(end: usize): void {
  // Entries go two at a time, so one that adds nothing follows the last.
  memory.copy(end, entries, offsetof<Entry>())
  changetype<Entry>(end).pair = 0
  for (let lane = 0; lane < laneCount; lane += 4) {
    const offset = laneOf(0, lane)
    const a = paddedColumn(lane).codes
    const b = paddedColumn(lane + 1).codes
    if (lane + 2 >= laneCount) addTwo(end, offset, a, b)
    else addFour(end, offset, a, b, paddedColumn(lane + 2).codes, paddedColumn(lane + 3).codes)
  }
}

function addFour(end: usize, offset: usize, a: usize, b: usize, c: usize, d: usize): void {
  let at = entries
  do {
    const first = changetype<Entry>(at)
    const second = record<Entry>(at, 1)
    inline.always(addToFour(first, offset, a, b, c, d))
    inline.always(addToFour(second, offset, a, b, c, d))
    at += 2 * offsetof<Entry>()
  } while (at < end)
}

function addToFour(entry: Entry, offset: usize, a: usize, b: usize, c: usize, d: usize): void {
  const quad = entry.histogram + offset
  const row = entry.row
  const pair = entry.pair
  inline.always(addToBin(quad, 0, load<u8>(a + row), pair))
  inline.always(addToBin(quad, 8, load<u8>(b + row), pair))
  inline.always(addToBin(quad, 16, load<u8>(c + row), pair))
  inline.always(addToBin(quad, 24, load<u8>(d + row), pair))
}

function addTwo(end: usize, offset: usize, a: usize, b: usize): void {
  let at = entries
  do {
    const entry = changetype<Entry>(at)
    const quad = entry.histogram + offset
    const row = entry.row
    const pair = entry.pair
    inline.always(addToBin(quad, 0, load<u8>(a + row), pair))
    inline.always(addToBin(quad, 8, load<u8>(b + row), pair))
    at += offsetof<Entry>()
  } while (at < end)
}
