/**
 * Grows one tree, depth first. The child with fewer rows goes on a stack, so the stack stays within
 * log2 of the rows. The other takes over its parent's *tier* of the stack, and its histograms less
 * its sibling's.
 */

import { entryCount, rowCount } from '../tree-data'
import { divide, rowsAt } from '../tree-growth'
import { increase, read, record, reserve } from '../tree-memory'
import { Bud, canSplit, endow, fork, makeLeaf, plant } from './bud'
import { clearHistogram, histogramAt, prepareHistograms, subtractHistogram } from './histogram'
import { marginsOf } from './margins'
import { addRows, buildHistogram, prepareBatch } from './node-histogram'
import { preparePacking } from './packing'
import { buildRankedHistogram, isRanked, prepareRanks } from './ranked-histogram'
import { addAllRows, paysToAddAllRows } from './root-histogram'
import { listRows } from './row-set'
import { drawn } from './sampling'
import { best } from './score'
import { maxDepth } from './settings'
import { addSparseRows, buildSparseHistogram, prepareSparseHistograms } from './sparse-histogram'
import { branchOff, listTrunk, plantTrunk, prepareTrunk, suitsTrunk } from './trunk'

/** What an addition from a list of rows costs here, in those straight from a column. */
const LISTED_COST = 1.4
const CHILDREN = memory.data(2 * offsetof<Bud>(), 16)
let stack: usize = 0
let output: i32 = 0

export function prepareDepthFirst(mostLanes: i32): void {
  const tiers = min(maxDepth, 32 - clz(rowCount)) + 1
  prepareHistograms(mostLanes, tiers)
  prepareBatch(mostLanes)
  prepareRanks(mostLanes)
  preparePacking(mostLanes)
  prepareSparseHistograms(tiers)
  prepareTrunk()
  stack = reserve(tiers * offsetof<Bud>())
}

/** Grows a tree on the drawn rows, and adds it to the margins of all. */
export function growDepthFirst(treeOutput: i32): void {
  output = treeOutput
  const root = record<Bud>(stack, 0)
  plant(root, plantTrunk())
  if (needsHistogram(root)) buildRootHistogram(root)
  const hasNoSplit = growTrunk(root)
  listTrunk(root)
  if (entryCount > 0 && canSplit(root)) buildSparseHistogram(0, root)
  if (hasNoSplit) finish(root)
  else grow(0)
}

function buildRootHistogram(root: Bud): void {
  clearHistogram(histogramAt(0))
  if (paysToAddAllRows(LISTED_COST)) addAllRows(histogramAt(0))
  else {
    listRows(drawn, root.end, rowsAt(0))
    addRows(histogramAt(0), root, 1)
  }
}

/** Forks the bud of tier 0 while it suits the trunk. Returns whether it then looked for a split in vain. */
function growTrunk(bud: Bud): bool {
  while (suitsTrunk(bud) && needsHistogram(bud)) {
    if (!fork(bud, 0, 0)) return true
    branchOff(bud, best(), childAt(0), childAt(1))
    growSmallerChild(0)
  }
  return false
}

function grow(tier: i32): void {
  const bud = record<Bud>(stack, tier)
  while (canSplit(bud) && fork(bud, tier, rankIfSmall(tier, bud))) {
    divide<u8>(bud, best(), childAt(0), childAt(1))
    growSmallerChild(tier)
  }
  finish(bud)
}

/** The left child of the last fork, or with a `side` of 1 the right one. */
function childAt(side: i32): Bud {
  return record<Bud>(CHILDREN, side)
}

/** Turns the tier's bud into its child with more learners, and grows the other to its leaves. */
function growSmallerChild(tier: i32): void {
  const bud = record<Bud>(stack, tier)
  const smaller = record<Bud>(stack, tier + 1)
  const left = childAt(0)
  const right = childAt(1)
  endow(bud, left, right)
  const isLeftSmaller = i32(left.end - left.start < right.end - right.start)
  copyBud(bud, childAt(isLeftSmaller))
  copyBud(smaller, childAt(1 - isLeftSmaller))
  passOnHistograms(tier, bud, smaller)
  grow(tier + 1)
}

function needsHistogram(bud: Bud): bool {
  return canSplit(bud) && !isRanked(bud)
}

/** Returns the number of rows ranked. */
function rankIfSmall(tier: i32, bud: Bud): i32 {
  if (!isRanked(bud)) return 0
  buildRankedHistogram(histogramAt(tier), bud)
  return bud.end - bud.start
}

function copyBud(to: Bud, from: Bud): void {
  for (let at: usize = 0; at < offsetof<Bud>(); at += 8) {
    store<u64>(changetype<usize>(to) + at, load<u64>(changetype<usize>(from) + at))
  }
}

function passOnHistograms(tier: i32, larger: Bud, smaller: Bud): void {
  if (needsHistogram(smaller)) {
    buildHistogram(histogramAt(tier + 1), smaller)
    if (needsHistogram(larger)) subtractHistogram(histogramAt(tier), histogramAt(tier + 1))
  } else if (needsHistogram(larger)) {
    addRows(histogramAt(tier), smaller, -1)
  }
  if (entryCount === 0) return
  if (canSplit(smaller)) buildSparseHistogram(tier + 1, smaller)
  if (canSplit(larger)) addSparseRows(tier, smaller, -1)
}

function finish(bud: Bud): void {
  const value = makeLeaf(bud, output)
  addToMargins(rowsAt(bud.depth), bud.start, bud.end, value)
  addToMargins(rowsAt(bud.depth), bud.followersStart, bud.followersEnd, value)
}

function addToMargins(rows: usize, start: i32, end: i32, value: f32): void {
  const margins = marginsOf(output)
  for (let at = start; at < end; at++) increase<f32>(margins, read<i32>(rows, at), value)
}
