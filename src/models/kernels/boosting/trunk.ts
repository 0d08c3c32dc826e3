/**
 * The *trunk* of a tree is its root, and then each larger child for as long as that has a good share
 * of all rows. Its rows are kept as a set and not as a list: a fork reads its column in order, sixteen
 * rows at a time, and lists only the rows that branch off.
 */

import { goLeft, lastRightFor, shiftFor } from '../tree-bytes'
import { entryCount, rowCount } from '../tree-data'
import { columnAt, featureAt } from '../tree-feature'
import {
  Branch,
  cutRanges,
  firstRight,
  numberChildren,
  rowsAt,
  Split,
  spanRight,
} from '../tree-growth'
import { reserve } from '../tree-memory'
import { listRows } from './row-set'
import { drawn } from './sampling'

/** With a smaller share, as measured, partitioning a list is as fast. */
const LEAST_SHARE = 0.4

/** Sets of rows: the trunk's, those of them that a fork sends right, and those about to be listed. */
let trunk: usize = 0
let rightSide: usize = 0
let learners: usize = 0
let followers: usize = 0
/** The sets have whole words of 64 rows. */
let setBytes: usize = 0

export function prepareTrunk(): void {
  setBytes = ((rowCount + 63) >> 6) * 8
  trunk = reserve(setBytes)
  rightSide = reserve(setBytes)
  learners = reserve(setBytes)
  followers = reserve(setBytes)
}

/** Puts all rows in the trunk. Returns the number of its learners. */
export function plantTrunk(): i32 {
  memory.fill(trunk, 0xff, setBytes)
  store<u64>(trunk + setBytes - 8, u64.MAX_VALUE >> u64(-rowCount & 63))
  return countShared(trunk, drawn)
}

/** Sparse features have no column to read, and their histograms need every node's list. */
export function suitsTrunk(branch: Branch): bool {
  const rows = branch.end - branch.start + branch.followersEnd - branch.followersStart
  return entryCount === 0 && f64(rows) >= LEAST_SHARE * f64(rowCount)
}

/** Ends the trunk, by listing its rows in the ranges of its branch. */
export function listTrunk(branch: Branch): void {
  takeOut(branch, trunk, 0)
}

/**
 * Like `divide`, but only the child with fewer learners is listed, and the other is the trunk. The
 * list takes the start of each range, so that what it overwrites beyond its end is not yet in use.
 */
export function branchOff(parent: Branch, split: Split, left: Branch, right: Branch): void {
  markRightSide(split)
  const rightLearners = countShared(rightSide, drawn)
  const rightFollowers = countShared(rightSide, trunk) - rightLearners
  numberChildren(parent, left, right)
  if (2 * rightLearners > parent.end - parent.start) {
    cutRanges(parent, parent.end - rightLearners, parent.followersEnd - rightFollowers, left, right)
    takeOut(left, rightSide, -1)
  } else {
    cutRanges(
      parent,
      parent.start + rightLearners,
      parent.followersStart + rightFollowers,
      right,
      left,
    )
    takeOut(right, rightSide, 0)
  }
}

function markRightSide(split: Split): void {
  const shift = shiftFor(firstRight(split))
  const lastRight = lastRightFor(spanRight<u8>(split))
  const rows = trunk
  const to = rightSide
  const end = setBytes
  let codes = columnAt<u8>(featureAt(split.feature).column)
  let at: usize = 0
  do {
    const low = leftBits(codes, shift, lastRight) | (leftBits(codes + 16, shift, lastRight) << 16)
    const high =
      leftBits(codes + 32, shift, lastRight) | (leftBits(codes + 48, shift, lastRight) << 16)
    store<u64>(to + at, load<u64>(rows + at) & ~(low | (high << 32)))
    codes += 64
    at += 8
  } while (at < end)
}

function leftBits(codes: usize, shift: v128, lastRight: v128): u64 {
  return u32(i8x16.bitmask(goLeft(codes, shift, lastRight)))
}

function countShared(one: usize, other: usize): i32 {
  let count: u64 = 0
  for (let at: usize = 0, end = setBytes; at < end; at += 8) {
    count += popcnt(load<u64>(one + at) & load<u64>(other + at))
  }
  return i32(count)
}

/** Moves the trunk's rows that are in `side`, or with a `flip` of -1 the others, to a branch's lists. */
function takeOut(branch: Branch, side: usize, flip: i64): void {
  const flips = i64x2.splat(flip)
  for (let at: usize = 0; at < setBytes; at += 16) {
    const all = v128.load(trunk + at)
    const taken = v128.and(all, v128.xor(v128.load(side + at), flips))
    v128.store(learners + at, v128.and(taken, v128.load(drawn + at)))
    v128.store(followers + at, v128.andnot(taken, v128.load(drawn + at)))
    v128.store(trunk + at, v128.xor(all, taken))
  }
  const rows = rowsAt(branch.depth)
  listRows(learners, branch.end - branch.start, rows + branch.start * 4)
  listRows(followers, branch.followersEnd - branch.followersStart, rows + branch.followersStart * 4)
}
