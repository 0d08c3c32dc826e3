/**
 * For small trees: tries every fork on every row, sixteen rows at a time. Children come after their
 * parents, so one pass over the forks brings each row to its leaf.
 */

import { moveOn, toBytes } from '../tree-bytes'
import { clearVectors, record } from '../tree-memory'
import { Fork } from '../tree-node'
import { isCoded, stride, values } from './batch'
import { siftCodes } from './sift-codes'

/** The index of a node must fit in a byte. */
export const MOST_SIFTED = 256

/** Writes each row's leaf to `reached`, as u8. */
export function sift(tree: usize, nodeCount: i32, count: i32, reached: usize): void {
  const end = reached + count
  clearVectors(reached, count)
  if (isCoded) siftCodes(tree, nodeCount, reached, end)
  else siftFloats(tree, nodeCount, reached, end)
}

function siftFloats(tree: usize, nodeCount: i32, reached: usize, end: usize): void {
  for (let node = 0; node < nodeCount; node++) {
    const fork = record<Fork>(tree, node)
    if (fork.test < 0) continue
    const column = values + usize((fork.test >> 1) * stride) * 4
    // A missing value fails any comparison, so the one is made whose failure sends it its way.
    if (fork.test & 1) passAtMost(fork, node, column, reached, end)
    else passAtLeast(fork, node, column, reached, end)
  }
}

function passAtMost(fork: Fork, node: i32, column: usize, at: usize, end: usize): void {
  const limit = f32x4.splat(greatestBelow(fork.threshold))
  const here = i8x16.splat(i8(node))
  const toRight = i8x16.splat(i8(fork.left + 1 - node))
  do {
    const isLeft = toBytes(
      f32x4.le(v128.load(column), limit),
      f32x4.le(v128.load(column, 16), limit),
      f32x4.le(v128.load(column, 32), limit),
      f32x4.le(v128.load(column, 48), limit),
    )
    moveOn(at, here, i8x16.add(toRight, isLeft))
    column += 64
    at += 16
  } while (at < end)
}

function passAtLeast(fork: Fork, node: i32, column: usize, at: usize, end: usize): void {
  const limit = f32x4.splat(fork.threshold)
  const here = i8x16.splat(i8(node))
  const toLeft = i8x16.splat(i8(fork.left - node))
  do {
    const isRight = toBytes(
      f32x4.ge(v128.load(column), limit),
      f32x4.ge(v128.load(column, 16), limit),
      f32x4.ge(v128.load(column, 32), limit),
      f32x4.ge(v128.load(column, 48), limit),
    )
    moveOn(at, here, i8x16.sub(toLeft, isRight))
    column += 64
    at += 16
  } while (at < end)
}

/** The greatest value that goes left of a threshold; NaN if none does. */
function greatestBelow(threshold: f32): f32 {
  if (isNaN(threshold)) return Infinity
  if (threshold === 0) return -f32.MIN_VALUE
  const bits = reinterpret<i32>(threshold)
  return reinterpret<f32>(bits - ((bits >> 31) | 1))
}
