/**
 * For small trees: tries every fork on every row, sixteen rows at a time. Children come after their
 * parents, so one pass over the forks brings each row to its leaf.
 */

import { clearVectors, record } from '../tree-memory'
import { Fork } from '../tree-node'
import { stride, values } from './batch'

/** The index of a node must fit in a byte. */
export const MOST_SWEPT = 256

/** Writes each row's leaf to `reached`, as u8. */
export function sweep(tree: usize, nodeCount: i32, count: i32, reached: usize): void {
  const end = reached + count
  clearVectors(reached, count)
  for (let node = 0; node < nodeCount; node++) {
    const fork = record<Fork>(tree, node)
    if (fork.test < 0) continue
    if (fork.test & 1) inline.always(passFork(fork, node, reached, end, true))
    else inline.always(passFork(fork, node, reached, end, false))
  }
}

/** A missing value fails any comparison, so each is put such that failing sends it its way. */
function passFork(fork: Fork, node: i32, at: usize, end: usize, missingRight: bool): void {
  const limit = f32x4.splat(missingRight ? greatestBelow(fork.threshold) : fork.threshold)
  const here = i8x16.splat(i8(node))
  const toFailing = i8x16.splat(i8(fork.left + i32(missingRight) - node))
  let column = values + usize((fork.test >> 1) * stride) * 4
  do {
    const passes = i8x16.narrow_i16x8_s(
      inline.always(compareEight(column, 0, limit, missingRight)),
      inline.always(compareEight(column, 32, limit, missingRight)),
    )
    const step = missingRight ? i8x16.add(toFailing, passes) : i8x16.sub(toFailing, passes)
    const reached = v128.load(at)
    v128.store(at, i8x16.add(reached, v128.and(i8x16.eq(reached, here), step)))
    column += 64
    at += 16
  } while (at < end)
}

function compareEight(column: usize, offset: usize, limit: v128, atMost: bool): v128 {
  const low = v128.load(column + offset)
  const high = v128.load(column + offset, 16)
  return atMost
    ? i16x8.narrow_i32x4_s(f32x4.le(low, limit), f32x4.le(high, limit))
    : i16x8.narrow_i32x4_s(f32x4.ge(low, limit), f32x4.ge(high, limit))
}

/** The greatest value that goes left of a threshold; NaN if none does. */
function greatestBelow(threshold: f32): f32 {
  if (isNaN(threshold)) return Infinity
  if (threshold === 0) return -f32.MIN_VALUE
  const bits = reinterpret<i32>(threshold)
  return reinterpret<f32>(bits - ((bits >> 31) | 1))
}
