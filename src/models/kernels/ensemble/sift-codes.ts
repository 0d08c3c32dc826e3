/** Sifts rows by their codes. A *family*, a fork whose children are forks too, takes only one pass. */

import { goLeft, lastRightFor, moveOn, moveOnByCodes, shiftFor } from '../tree-bytes'
import { record } from '../tree-memory'
import { Fork } from '../tree-node'
import { stride, values } from './batch'

/** u8 by node: whether its parent's pass has taken the rows through it. */
const IS_PASSED = memory.data(256, 16)

/** Moves the rows whose nodes lie from `at` up to `end` from the root to their leaves. */
export function siftCodes(tree: usize, nodeCount: i32, at: usize, end: usize): void {
  memory.fill(IS_PASSED, 0, nodeCount)
  for (let node = 0; node < nodeCount; node++) {
    const fork = record<Fork>(tree, node)
    if (fork.test < 0 || load<u8>(node, IS_PASSED)) continue
    const left = record<Fork>(tree, fork.left)
    const right = record<Fork>(tree, fork.left + 1)
    if (left.test < 0 || right.test < 0) {
      moveOnByCodes(at, end, node, fork.left, codesOf(fork), i32(fork.threshold), spanOf(fork))
      continue
    }
    passFamily(fork, left, right, node, at, end)
    memory.fill(IS_PASSED + fork.left, 1, 2)
  }
}

function passFamily(fork: Fork, left: Fork, right: Fork, node: i32, at: usize, end: usize): void {
  const here = i8x16.splat(i8(node))
  const codes = codesOf(fork) - at
  const shift = shiftFor(i32(fork.threshold))
  const last = lastRightFor(spanOf(fork))
  const leftCodes = codesOf(left) - at
  const leftShift = shiftFor(i32(left.threshold))
  const leftLast = lastRightFor(spanOf(left))
  const pastLeft = i8x16.splat(i8(left.left + 1 - node))
  const rightCodes = codesOf(right) - at
  const rightShift = shiftFor(i32(right.threshold))
  const rightLast = lastRightFor(spanOf(right))
  const pastRight = i8x16.splat(i8(right.left + 1 - node))
  do {
    const ifLeft = i8x16.add(pastLeft, goLeft(leftCodes + at, leftShift, leftLast))
    const ifRight = i8x16.add(pastRight, goLeft(rightCodes + at, rightShift, rightLast))
    moveOn(at, here, v128.bitselect(ifLeft, ifRight, goLeft(codes + at, shift, last)))
    at += 16
  } while (at < end)
}

function codesOf(fork: Fork): usize {
  return values + usize((fork.test >> 1) * stride)
}

/** Codes wrap around, so the range that goes right can take in the 0 of missing values. */
function spanOf(fork: Fork): i32 {
  return 255 - i32(fork.threshold) + (fork.test & 1)
}
