/**
 * What all growers share: the tree being written, and the rows of its unfinished nodes.
 *
 * A node owns a range of *learners*, which choose its split, and a range of *followers*, which are
 * out of the sample but want to know their leaf. Both lie in one of two lists of rows; a split
 * writes them to the same places of the other list.
 */

import { columnRows, columnSlots, stride } from './tree-data'
import { columnAt, featureAt, LEVEL, SPARSE, sparseCode } from './tree-feature'
import { read, record, reserve, reserveZeros, write } from './tree-memory'
import { Fork, Leaf } from './tree-node'
import { partition } from './tree-partition'

/** Searching a row for a sparse feature costs about as much as walking this many of its entries. */
export const ENTRIES_PER_SEARCH = 8

export class Branch {
  node: i32
  depth: i32
  start: i32
  end: i32
  followersStart: i32
  followersEnd: i32
}

export class Split {
  feature: i32
  /** The last bin on the left. A level sends itself right instead. */
  bin: i32
  missingRight: i32
}

export let tree: usize = 0
export let nodeCount: i32 = 0
let evenRows: usize = 0
let oddRows: usize = 0
/** Stands in for the column of a sparse feature. Zero between uses. */
let spread: usize = 0

export function prepareGrowth(mostNodes: i32): void {
  tree = reserve(mostNodes * offsetof<Fork>())
  evenRows = reserve(stride * 4)
  oddRows = reserve(stride * 4)
  spread = reserveZeros(stride * 2)
}

export function rowsAt(depth: i32): usize {
  return select<usize>(oddRows, evenRows, depth & 1)
}

/** Begins a tree whose `learners` come first in `rowsAt(0)`, and whose followers end at `end`. */
export function plantRoot(root: Branch, learners: i32, end: i32): void {
  nodeCount = 1
  root.node = 0
  root.depth = 0
  root.start = 0
  root.end = learners
  root.followersStart = learners
  root.followersEnd = end
}

export function addNodes(count: i32): i32 {
  nodeCount += count
  return nodeCount - count
}

export function writeLeaf(node: i32, output: i32, value: f64, cover: f64): Leaf {
  const leaf = record<Leaf>(tree, node)
  leaf.notOutput = ~output
  leaf.next = 0
  leaf.value = value
  leaf.cover = f32(cover)
  return leaf
}

/** Makes a fork of `node`, with room for two children. */
export function writeFork(node: i32, split: Split, threshold: f32, gain: f64, cover: f64): Fork {
  const fork = record<Fork>(tree, node)
  fork.test = 2 * split.feature + split.missingRight
  fork.left = addNodes(2)
  fork.threshold = threshold
  fork.gain = f32(gain)
  fork.cover = f32(cover)
  return fork
}

/** The codes that go right are those at most `spanRight` above this one. */
export function firstRight(split: Split): i32 {
  const feature = featureAt(split.feature)
  return feature.kind === LEVEL ? feature.code : split.bin + 1
}

/** Codes wrap around, so the range that goes right can take in the 0 of missing values. */
export function spanRight<Code>(split: Split): i32 {
  const lastCode = (1 << (8 * sizeof<Code>())) - 1
  return featureAt(split.feature).kind === LEVEL ? 0 : lastCode - split.bin - 1 + split.missingRight
}

/** Hands the rows of a fork to its children. `parent` may be one of them. */
export function divide<Code>(parent: Branch, split: Split, left: Branch, right: Branch): void {
  const feature = featureAt(split.feature)
  const depth = parent.depth
  const start = parent.start
  const end = parent.end
  const followersStart = parent.followersStart
  const followersEnd = parent.followersEnd
  let first = firstRight(split)
  const span = spanRight<Code>(split)
  let column = columnAt<Code>(feature.column)
  if (feature.kind === SPARSE) {
    spreadOut<Code>(parent, split.feature, -1)
    column = spread
    first -= feature.code
  }
  const from = rowsAt(depth)
  const to = rowsAt(depth + 1)
  const middle = partition<Code>(from, to, start, end, column, first, span)
  const followersMiddle = partition<Code>(
    from,
    to,
    followersStart,
    followersEnd,
    column,
    first,
    span,
  )
  if (feature.kind === SPARSE) spreadOut<Code>(parent, split.feature, 0)

  cutRanges(parent, middle, followersMiddle, left, right)
  numberChildren(parent, left, right)
}

/** Gives one child the start of each of its parent's ranges, and the other the rest. */
export function cutRanges(
  parent: Branch,
  middle: i32,
  followersMiddle: i32,
  first: Branch,
  second: Branch,
): void {
  first.start = parent.start
  first.followersStart = parent.followersStart
  second.end = parent.end
  second.followersEnd = parent.followersEnd
  first.end = second.start = middle
  first.followersEnd = second.followersStart = followersMiddle
}

export function numberChildren(parent: Branch, left: Branch, right: Branch): void {
  left.depth = right.depth = parent.depth + 1
  left.node = record<Fork>(tree, parent.node).left
  right.node = left.node + 1
}

/** Writes a sparse feature's codes, less that of zero, to `spread`; with a `mask` of 0, erases them. */
function spreadOut<Code>(branch: Branch, index: i32, mask: i32): void {
  const feature = featureAt(index)
  const rows = branch.end - branch.start + branch.followersEnd - branch.followersStart
  if (rows * ENTRIES_PER_SEARCH < feature.endEntry - feature.firstEntry) {
    spreadRows<Code>(rowsAt(branch.depth), branch.start, branch.end, index, mask)
    spreadRows<Code>(rowsAt(branch.depth), branch.followersStart, branch.followersEnd, index, mask)
    return
  }
  const zero = feature.firstSlot + feature.code
  for (let entry = feature.firstEntry; entry < feature.endEntry; entry++) {
    const code = (read<i32>(columnSlots, entry) - zero) & mask
    write<Code>(spread, read<i32>(columnRows, entry), code as Code)
  }
}

function spreadRows<Code>(rows: usize, start: i32, end: i32, index: i32, mask: i32): void {
  for (let at = start; at < end; at++) {
    const row = read<i32>(rows, at)
    write<Code>(spread, row, (mask ? sparseCode(index, row) - featureAt(index).code : 0) as Code)
  }
}
