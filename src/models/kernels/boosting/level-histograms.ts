/**
 * Sums the histograms of a level's nodes in one pass over the columns. The rows that count are listed
 * a batch at a time, as *addends*; then each quad's four columns are read for all those addends.
 */

import { stride } from '../tree-data'
import { record, reserve, write } from '../tree-memory'
import { pairs } from './gradients'
import { addToBin, laneOf } from './histogram'
import { laneCount, paddedColumn } from './lanes'
import { reached } from './routing'
import { listEight } from './row-set'
import { drawn } from './sampling'

export const MOST_NODES = 128
const LISTED_AT_ONCE = 2048
/** So many addends stay in the second-level cache while all quads are added. */
const BATCH = 8192

class Addend {
  row: usize
  histogram: usize
  pair: i64
}

/** u8 for each two siblings: the one whose rows count, or else the root, which is neither. */
const WANTED = memory.data(MOST_NODES / 2, 16)
/** By wanted node: the histogram that its rows are added to. */
const TARGETS = memory.data(MOST_NODES * 4, 16)
const ROWS = memory.data((LISTED_AT_ONCE + 8) * 4, 16)

let addends: usize = 0

export function prepareLevelHistograms(): void {
  addends = reserve((BATCH + LISTED_AT_ONCE + 4) * offsetof<Addend>())
}

/** A left child has an odd number, and its sibling the next. */
function siblingsOf(node: i32): i32 {
  return (node + 1) >> 1
}

export function wantNode(node: i32, histogram: usize): void {
  write<u8>(WANTED, siblingsOf(node), u8(node))
  write<usize>(TARGETS, node, histogram)
}

/** Adds the rows of the wanted nodes, which are among the 32 from `first` on, and forgets those. */
export function addLevel(first: i32): void {
  let end = addends
  for (let start = 0; start < stride; start += LISTED_AT_ONCE) {
    const last = min(stride, start + LISTED_AT_ONCE)
    end = listAddends(listWanted(siblingsOf(first), start, last), end)
    if (last < stride && end < addends + BATCH * offsetof<Addend>()) continue
    if (end > addends) addBatch(end)
    end = addends
  }
  v128.store(WANTED + siblingsOf(first), i8x16.splat(0))
}

/** Lists in `ROWS` the drawn rows from `row` up to `end` that are in wanted nodes. Returns its end. */
function listWanted(firstSiblings: i32, row: usize, end: usize): usize {
  const wanted = v128.load(WANTED + firstSiblings)
  const firsts = i8x16.splat(i8(firstSiblings))
  const eight = i32x4.splat(8)
  const stop = reached + end
  let rows = i32x4.splat(i32(row))
  let at = reached + row
  let set = drawn + (row >> 3)
  let to = ROWS
  // Reading every line of the pairs in order has them fetched ahead. `listAddends` would wait for each.
  let line = pairs + row * 8
  let touched = 0
  do {
    const nodes = v128.load(at)
    const siblings = i8x16.avgr_u(nodes, i8x16.splat(0))
    const isWanted = i8x16.eq(i8x16.swizzle(wanted, i8x16.sub(siblings, firsts)), nodes)
    const bits = i8x16.bitmask(isWanted) & i32(load<u16>(set))
    to = inline.always(listEight(bits & 0xff, rows, to))
    rows = i32x4.add(rows, eight)
    to = inline.always(listEight(bits >> 8, rows, to))
    rows = i32x4.add(rows, eight)
    touched |= load<i32>(line) | load<i32>(line, 64)
    line += 16 * 8
    set += 2
    at += 16
  } while (at < stop)
  // Unless it is stored, the compiler drops those reads.
  store<i32>(to, touched)
  return to
}

/** Makes an addend of each row in `ROWS`, from `to` on. Returns where they end. */
function listAddends(end: usize, to: usize): usize {
  const nodes = reached
  const from = pairs
  const last = to + ((end - ROWS) >> 2) * offsetof<Addend>()
  // Four at a time, so the list goes on with a row that exists.
  v128.store(end, i32x4.splat(0))
  let at = ROWS
  do {
    inline.always(describe(record<Addend>(to, 0), load<usize>(at), nodes, from))
    inline.always(describe(record<Addend>(to, 1), load<usize>(at, 4), nodes, from))
    inline.always(describe(record<Addend>(to, 2), load<usize>(at, 8), nodes, from))
    inline.always(describe(record<Addend>(to, 3), load<usize>(at, 12), nodes, from))
    to += 4 * offsetof<Addend>()
    at += 16
  } while (at < end)
  return last
}

function describe(addend: Addend, row: usize, nodes: usize, from: usize): void {
  addend.row = row
  addend.histogram = load<usize>(usize(load<u8>(nodes + row)) * 4, TARGETS)
  addend.pair = load<i64>(from + row * 8)
}

function addBatch(end: usize): void {
  // Addends go two at a time, so one that adds nothing follows the last.
  memory.copy(end, addends, offsetof<Addend>())
  changetype<Addend>(end).pair = 0
  for (let lane = 0; lane < laneCount; lane += 4) {
    // A loop for each number of lanes. With `else`, the compiler would merge them again.
    const lanes = laneCount - lane
    if (lanes >= 4) inline.always(addToQuad(end, lane, 4))
    if (lanes === 3) inline.always(addToQuad(end, lane, 3))
    if (lanes === 2) inline.always(addToQuad(end, lane, 2))
    if (lanes === 1) inline.always(addToQuad(end, lane, 1))
  }
}

function addToQuad(end: usize, lane: i32, lanes: i32): void {
  const offset = laneOf(0, lane)
  const a = paddedColumn(lane).codes
  const b = paddedColumn(lane + 1).codes
  const c = paddedColumn(lane + 2).codes
  const d = paddedColumn(lane + 3).codes
  let at = addends
  do {
    inline.always(add(record<Addend>(at, 0), offset, lanes, a, b, c, d))
    inline.always(add(record<Addend>(at, 1), offset, lanes, a, b, c, d))
    at += 2 * offsetof<Addend>()
  } while (at < end)
}

function add(
  addend: Addend,
  offset: usize,
  lanes: i32,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
): void {
  const quad = addend.histogram + offset
  const row = addend.row
  const pair = addend.pair
  inline.always(addToBin(quad, 0, load<u8>(a + row), pair))
  if (lanes > 1) inline.always(addToBin(quad, 8, load<u8>(b + row), pair))
  if (lanes > 2) inline.always(addToBin(quad, 16, load<u8>(c + row), pair))
  if (lanes > 3) inline.always(addToBin(quad, 24, load<u8>(d + row), pair))
}
