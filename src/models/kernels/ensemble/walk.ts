/**
 * For large trees: all rows take one step at a time, so that their loads overlap and no branch
 * depends on data. A *walker* is a row that may not have arrived, with the node that it is on.
 */

import { read, record, write } from '../tree-memory'
import { Fork } from '../tree-node'
import { stride, values } from './batch'

/** A tree with more nodes for each row than this is mostly not visited. */
const NODES_PER_ROW = 16
/** Walkers that have arrived stay on their leaves, and are dropped only after so many steps. */
const STEPS_PER_DROP = 3

/** Writes each row's leaf to `reached`, as i32. The walkers' two lists follow that one. */
export function walk(tree: usize, nodeCount: i32, count: i32, reached: usize): void {
  const rows = reached + usize(stride) * 4
  const nodes = rows + usize(stride) * 4
  if (count * NODES_PER_ROW > nodeCount) store<i32>(rows, fetch(tree, nodeCount))
  for (let row = 0; row < ((count + 3) & -4); row++) {
    write<i32>(rows, row, row)
    write<i32>(nodes, row, 0)
  }
  // The depth that the tree would have if it were balanced.
  let steps = 31 - clz(nodeCount)
  for (; count > 0; steps = STEPS_PER_DROP) {
    while (steps-- > 0) step(tree, rows, nodes, count)
    count = dropArrived(tree, rows, nodes, count, reached)
  }
}

/** Reading a tree in order brings it into the cache far sooner than the walk's jumps would. */
function fetch(tree: usize, nodeCount: i32): i32 {
  let any = 0
  for (let node = 0; node < nodeCount; node += 3) any |= record<Fork>(tree, node).test
  return any
}

function step(tree: usize, rows: usize, nodes: usize, count: i32): void {
  const end = nodes + usize(count) * 4
  const first = i32x4.splat(i32(values))
  const columnBytes = i32x4.splat(stride * 4)
  do {
    // A fork begins with its test, its left child and its threshold.
    const a = forkAt(tree, nodes, 0)
    const b = forkAt(tree, nodes, 1)
    const c = forkAt(tree, nodes, 2)
    const d = forkAt(tree, nodes, 3)
    const ab = v128.shuffle<i32>(a, b, 0, 4, 1, 5)
    const cd = v128.shuffle<i32>(c, d, 0, 4, 1, 5)
    const test = v128.shuffle<i64>(ab, cd, 0, 2)
    const left = v128.shuffle<i64>(ab, cd, 1, 3)
    const threshold = v128.shuffle<i64>(
      v128.shuffle<i32>(a, b, 2, 6, 3, 7),
      v128.shuffle<i32>(c, d, 2, 6, 3, 7),
      0,
      2,
    )
    const isLeaf = i32x4.shr_s(test, 31)
    const column = i32x4.mul(i32x4.shr_s(v128.andnot(test, isLeaf), 1), columnBytes)
    const value = loadEach(i32x4.add(column, i32x4.add(first, i32x4.shl(v128.load(rows), 2))))
    const isRight = v128.or(f32x4.ge(value, threshold), v128.and(f32x4.ne(value, value), test))
    const child = i32x4.add(left, i32x4.shr_u(i32x4.shl(isRight, 31), 31))
    v128.store(nodes, v128.bitselect(v128.load(nodes), child, isLeaf))
    rows += 16
    nodes += 16
  } while (nodes < end)
}

function forkAt(tree: usize, nodes: usize, walker: i32): v128 {
  return v128.load(tree + usize(read<i32>(nodes, walker)) * offsetof<Fork>())
}

function loadEach(addresses: v128): v128 {
  let loaded = v128.load32_zero(i32x4.extract_lane(addresses, 0))
  loaded = v128.load32_lane(i32x4.extract_lane(addresses, 1), loaded, 1)
  loaded = v128.load32_lane(i32x4.extract_lane(addresses, 2), loaded, 2)
  return v128.load32_lane(i32x4.extract_lane(addresses, 3), loaded, 3)
}

/** Notes where each walker is, and returns how many are still on a fork. */
function dropArrived(tree: usize, rows: usize, nodes: usize, count: i32, reached: usize): i32 {
  let remaining = 0
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    const node = read<i32>(nodes, at)
    write<i32>(reached, row, node)
    write<i32>(rows, remaining, row)
    write<i32>(nodes, remaining, node)
    remaining += i32(record<Fork>(tree, node).test >= 0)
  }
  return remaining
}
