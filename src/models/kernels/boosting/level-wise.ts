/**
 * Grows a shallow tree on many rows, a level at a time.
 *
 * Depth first, each node would pick its rows from all over memory and wait for most of them. Here a
 * level reads each column once, in order and where it lies. The trees are the same either way.
 */

import { entryCount, rowCount } from '../tree-data'
import { nodeCount, numberChildren } from '../tree-growth'
import { read, record, write } from '../tree-memory'
import { Bud, canSplit, endow, fork, makeLeaf, plant } from './bud'
import { clearHistogram, histogramAt, prepareHistograms, subtractHistogram } from './histogram'
import { addLevel, MOST_NODES, prepareLevelHistograms, wantNode } from './level-histograms'
import { marginsOf } from './margins'
import { addAllRows, paysToAddAllRows } from './root-histogram'
import { addLeafValues, countRows, prepareRouting, route, routeToRoot } from './routing'
import { best } from './score'
import { maxDepth } from './settings'

/** `addLevel` takes up to 32 nodes, and the last level needs no histograms. */
const DEEPEST = 6
/** With fewer, as measured, depth first is as fast: its rows and histograms stay in the cache. */
const FEWEST_ROWS_PER_LEAF = 512
/** What an addition from a list of rows costs here, in those straight from a column. */
const LISTED_COST = 2

/** By node: its bud, the number of its histogram, a measure of its rows, and its value as a leaf. */
const BUDS = memory.data(MOST_NODES * offsetof<Bud>(), 16)
const HISTOGRAMS = memory.data(MOST_NODES * 4, 16)
const COUNTS = memory.data(MOST_NODES * 4, 16)
const VALUES = memory.data(MOST_NODES * 4, 16)

let histogramCount = 0

export function suitsLevelWise(): bool {
  return entryCount === 0 && maxDepth <= DEEPEST && rowCount >> maxDepth >= FEWEST_ROWS_PER_LEAF
}

export function prepareLevelWise(mostLanes: i32): void {
  prepareHistograms(mostLanes, 1 << (maxDepth - 1))
  prepareRouting()
  prepareLevelHistograms()
}

/** Grows a tree on the drawn rows, and adds it to the margins of all. */
export function growLevelWise(output: i32): void {
  plant(budAt(0), rowCount)
  routeToRoot()
  buildRootHistogram()
  for (let first = 0; first < nodeCount; ) {
    const end = nodeCount
    for (let node = first; node < end; node++) settle(budAt(node), output)
    if (nodeCount > end && budAt(end).depth < maxDepth) passOnHistograms(end)
    first = end
  }
  addLeafValues(marginsOf(output), VALUES)
}

function buildRootHistogram(): void {
  histogramCount = 0
  const histogram = newHistogram(0)
  if (paysToAddAllRows(LISTED_COST)) addAllRows(histogram)
  else {
    wantNode(0, histogram)
    addLevel(0)
  }
}

function newHistogram(node: i32): usize {
  write<i32>(HISTOGRAMS, node, histogramCount++)
  clearHistogram(histogramOf(node))
  return histogramOf(node)
}

function budAt(node: i32): Bud {
  return record<Bud>(BUDS, node)
}

function histogramOf(node: i32): usize {
  return histogramAt(read<i32>(HISTOGRAMS, node))
}

/** Makes a leaf of a bud, or a fork whose children both have its histogram for now. */
function settle(bud: Bud, output: i32): void {
  const histogram = read<i32>(HISTOGRAMS, bud.node)
  if (!canSplit(bud) || !fork(bud, histogram, 0)) {
    write<f32>(VALUES, bud.node, makeLeaf(bud, output))
    return
  }
  const left = nodeCount - 2
  numberChildren(bud, budAt(left), budAt(left + 1))
  for (let child = left; child < nodeCount; child++) {
    // Rows are not listed here, so a bud's range only says that it may have many.
    budAt(child).end = rowCount
    write<i32>(HISTOGRAMS, child, histogram)
  }
  endow(bud, budAt(left), budAt(left + 1))
  route(bud.node, left, best())
}

/** Of two siblings from `first` on, the smaller is summed and the other has what that leaves. */
function passOnHistograms(first: i32): void {
  memory.fill(COUNTS, 0, nodeCount * 4)
  countRows(COUNTS)
  for (let left = first; left < nodeCount; left += 2) {
    if (!eitherCanSplit(left)) continue
    wantNode(smallerOf(left), newHistogram(smallerOf(left)))
  }
  addLevel(first)
  for (let left = first; left < nodeCount; left += 2) {
    const smaller = smallerOf(left)
    const larger = 2 * left + 1 - smaller
    if (canSplit(budAt(larger))) subtractHistogram(histogramOf(larger), histogramOf(smaller))
  }
}

function eitherCanSplit(left: i32): bool {
  return canSplit(budAt(left)) || canSplit(budAt(left + 1))
}

function smallerOf(left: i32): i32 {
  return left + i32(read<i32>(COUNTS, left + 1) < read<i32>(COUNTS, left))
}
