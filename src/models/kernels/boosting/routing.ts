/** The node that each row has reached, for a tree that grows level by level. */

import { moveOn } from '../tree-bytes'
import { stride } from '../tree-data'
import { columnAt, featureAt } from '../tree-feature'
import { firstRight, Split, spanRight } from '../tree-growth'
import { increase, reserve } from '../tree-memory'

const ROUTED_AT_ONCE = 64
/** Counts are taken on one row in so many. They only choose which child is cheaper to sum. */
const COUNTED = 17

/** u8 by row. */
export let reached: usize = 0

export function prepareRouting(): void {
  reached = reserve(stride + ROUTED_AT_ONCE)
}

export function routeToRoot(): void {
  memory.fill(reached, 0, stride)
}

/** Moves the rows at a fork on to its children. */
export function route(node: i32, left: i32, split: Split): void {
  // Only signed bytes have a single instruction to compare them.
  const shift = i8x16.splat(i8(128 - firstRight(split)))
  const lastRight = i8x16.splat(i8(spanRight<u8>(split) - 128))
  const here = i8x16.splat(i8(node))
  const toRight = i8x16.splat(i8(left + 1 - node))
  const end = reached + stride
  let codes = columnAt<u8>(featureAt(split.feature).column)
  let at = reached
  do {
    moveOn(at, here, stepsOf(codes, shift, lastRight, toRight))
    moveOn(at + 16, here, stepsOf(codes + 16, shift, lastRight, toRight))
    moveOn(at + 32, here, stepsOf(codes + 32, shift, lastRight, toRight))
    moveOn(at + 48, here, stepsOf(codes + 48, shift, lastRight, toRight))
    codes += ROUTED_AT_ONCE
    at += ROUTED_AT_ONCE
  } while (at < end)
}

function stepsOf(codes: usize, shift: v128, lastRight: v128, toRight: v128): v128 {
  const isLeft = i8x16.gt_s(i8x16.add(v128.load(codes), shift), lastRight)
  return i8x16.add(toRight, isLeft)
}

/** Adds a measure of each node's rows to its i32 in `counts`. */
export function countRows(counts: usize): void {
  for (let at = reached, end = at + stride; at < end; at += COUNTED) {
    increase<i32>(counts, load<u8>(at), 1)
  }
}

/** Adds to each row's margin the f32 that `values` has for its node. */
export function addLeafValues(margins: usize, values: usize): void {
  for (let at = reached, end = at + stride; at < end; at += 4, margins += 16) {
    let four = v128.load32_zero(values + usize(load<u8>(at)) * 4)
    four = v128.load32_lane(values + usize(load<u8>(at, 1)) * 4, four, 1)
    four = v128.load32_lane(values + usize(load<u8>(at, 2)) * 4, four, 2)
    four = v128.load32_lane(values + usize(load<u8>(at, 3)) * 4, four, 3)
    v128.store(margins, f32x4.add(v128.load(margins), four))
  }
}
