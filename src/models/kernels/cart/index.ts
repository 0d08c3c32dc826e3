/**
 * Classification and regression trees. The caller sets the data and the settings and calls `prepare`;
 * then calls `growTree` for each tree, and may change `weights` in between.
 */

import { rowCount } from '../tree-data'
import {
  Branch,
  divide,
  nodeCount,
  plantRoot,
  prepareGrowth,
  rowsAt,
  writeFork,
} from '../tree-growth'
import { read, record, reserve, reserveFrom, write } from '../tree-memory'
import { drawRows, prepareBootstrap } from './bootstrap'
import { prepareHistogram } from './histogram'
import { isPure, prepareHand, takeInHand } from './in-hand'
import { makeLeaf } from './leaf'
import { fillLedger, ledgerAt, prepareLedgers, splitLedger } from './ledger'
import { claim, dequeue, enqueue, prepareQueue, queued, release } from './queue'
import { prepareScan } from './scan'
import { Choice, chooseSplit, prepareSearch, settleThreshold } from './search'
import {
  draws,
  fitted,
  hasWideCodes,
  maxDepth,
  maxLeafNodes,
  minImpurityDecrease,
  minSamplesLeaf,
  minSamplesSplit,
  minWeightFractionLeaf,
  weights,
} from './settings'
import { makeDeposits, prepareTallies } from './tally'

export * from '../tree-data'
export { tree } from '../tree-growth'
export { seed } from '../tree-random'
export { fillBuckets } from './bootstrap'
export * from './settings'

/** An unfinished node is a *bud*. Its index finds its branch, its choice and its ledger. */
let branches: usize = 0
let choices: usize = 0
let rootWeight: f64 = 0

export function prepare(top: usize): void {
  const mostLeaves = min(min(rowCount, maxLeafNodes), 1 << min(maxDepth, 30))
  const isBestFirst = maxLeafNodes === mostLeaves && maxLeafNodes < rowCount
  // Depth first, the smaller child goes first, so the buds that wait are at most log2 of the rows.
  const mostBuds = isBestFirst ? mostLeaves : 33 - clz(rowCount)
  reserveFrom(top)
  // Leaves have a node for each class that they hold, and so at most one for each row.
  prepareGrowth(mostLeaves + rowCount)
  if (draws > 0) prepareBootstrap()
  prepareTallies()
  prepareLedgers(mostBuds)
  prepareHand()
  prepareHistogram()
  prepareScan()
  prepareSearch()
  prepareQueue(mostBuds, isBestFirst)
  branches = reserve(mostBuds * offsetof<Branch>())
  choices = reserve(mostBuds * offsetof<Choice>())
}

/** Leaves a tree at `tree` and returns its number of nodes. Some row must have weight. */
export function growTree(): i32 {
  if (draws > 0) drawRows()
  plant(claim())
  for (let leaves = 1; queued > 0; leaves++) {
    const bud = dequeue()
    if (leaves < maxLeafNodes) fork(bud, leaves + 1 < maxLeafNodes)
    else {
      takeInHand(branchOf(bud), ledgerAt(bud))
      finish(bud)
    }
  }
  return nodeCount
}

function branchOf(bud: i32): Branch {
  return record<Branch>(branches, bud)
}

function plant(root: i32): void {
  const rows = rowsAt(0)
  let learners = 0
  let sum: f64 = 0
  for (let row = 0, end = rowCount; row < end; row++) {
    const rowWeight = read<f64>(weights, row)
    write<i32>(rows, learners, row)
    write<i32>(rows, end - 1 - row + learners, row)
    learners += i32(rowWeight > 0)
    sum += rowWeight
  }
  rootWeight = sum
  makeDeposits(rows, learners, sum)
  plantRoot(branchOf(root), learners, fitted ? rowCount : learners)
  fillLedger(ledgerAt(root), branchOf(root), true)
  examine(root, true)
}

/** The child with more rows takes over the bud. */
function fork(bud: i32, hasLeavesLeft: bool): void {
  const branch = branchOf(bud)
  const choice = record<Choice>(choices, bud)
  const smaller = claim()
  writeFork(branch.node, choice, settleThreshold(choice), choice.gain / rootWeight, choice.weight)
  const isLeftSmaller = 2 * choice.leftCount < branch.end - branch.start
  const left = branchOf(isLeftSmaller ? smaller : bud)
  const right = branchOf(isLeftSmaller ? bud : smaller)
  if (hasWideCodes) divide<u16>(branch, choice, left, right)
  else divide<u8>(branch, choice, left, right)
  const mayGrow = hasLeavesLeft && branch.depth < maxDepth
  splitLedger(ledgerAt(bud), ledgerAt(smaller), branchOf(smaller), mayGrow)
  examine(bud, mayGrow)
  examine(smaller, mayGrow)
}

/** Queues a bud if it has a split, and else makes it a leaf. */
function examine(bud: i32, mayGrow: bool): void {
  const branch = branchOf(bud)
  const choice = record<Choice>(choices, bud)
  takeInHand(branch, ledgerAt(bud))
  const isLarge = branch.end - branch.start >= max(minSamplesSplit, 2 * minSamplesLeaf)
  const hasSplit =
    mayGrow && isLarge && !isPure() && chooseSplit(choice, minWeightFractionLeaf * rootWeight)
  if (hasSplit && choice.gain / rootWeight + f64.EPSILON >= minImpurityDecrease)
    enqueue(bud, choice.gain)
  else finish(bud)
}

function finish(bud: i32): void {
  makeLeaf(branchOf(bud))
  release(bud)
}
