/** An unfinished node is a *bud*. This is what both growers do with one. */

import { entryCount, lows, rowCount } from '../tree-data'
import { featureAt, LEVEL } from '../tree-feature'
import { Branch, plantRoot, writeFork, writeLeaf } from '../tree-growth'
import { read } from '../tree-memory'
import { drawnSum, gradientScale, hessianOf, hessianScale } from './gradients'
import { histogramAt } from './histogram'
import { openLanes } from './lanes'
import { listLevels, scoreListed } from './listed-search'
import { searchOrdered } from './ordered-search'
import { codeOfRank } from './ranked-histogram'
import { sampleNodeFeatures } from './sampling'
import { beginSearch, best, gainPerScore, leastHessian, stepOf } from './score'
import { directions, learningRate, maxDeltaStep, maxDepth } from './settings'
import { listSparse } from './sparse-histogram'

export class Bud extends Branch {
  /** The sum of its learners' pairs. */
  sum: i64
  /** The limits of its steps. */
  lowest: f64
  highest: f64
  /** A 1, and then a bit for each turn from the root. It names the node in any order of growth. */
  path: u64
}

export function plant(root: Bud, learners: i32): void {
  plantRoot(root, learners, rowCount)
  root.sum = drawnSum
  root.highest = (maxDeltaStep * gradientScale) / hessianScale
  root.lowest = -root.highest
  root.path = 1
}

export function canSplit(bud: Bud): bool {
  return bud.depth < maxDepth && hessianOf(bud.sum) >> 1 >= leastHessian && bud.end - bud.start > 1
}

/**
 * Looks for a split, and writes the fork if there is one. `histogram` numbers the bud's histograms.
 * If they are ranked, that was on `rankedRows` rows; else this is 0.
 */
export function fork(bud: Bud, histogram: i32, rankedRows: i32): bool {
  if (sampleNodeFeatures(bud.depth, bud.path)) openLanes()
  const leafScore = beginSearch(bud.sum, bud.lowest, bud.highest)
  listLevels(histogramAt(histogram), bud.sum)
  if (entryCount > 0) listSparse(histogram, bud.sum)
  scoreListed()
  searchOrdered(histogramAt(histogram), rankedRows > 0 ? rankedRows + 1 : 0)

  const split = best()
  if (split.feature < 0) return false
  if (rankedRows > 0 && split.lane >= 0) split.bin = codeOfRank(split.lane, split.bin, rankedRows)
  const gain = (f64(split.score) - leafScore) * gainPerScore()
  writeFork(bud.node, split, thresholdOf(split.feature, split.bin), gain, coverOf(bud))
  return true
}

/** As in XGBoost, the right side begins at the least training value of the next bin. */
function thresholdOf(index: i32, bin: i32): f32 {
  const feature = featureAt(index)
  if (feature.kind === LEVEL) return 1
  if (bin === 0) return -Infinity
  return bin + 1 < feature.bins ? read<f32>(lows, feature.firstSlot + bin + 1) : NaN
}

/** Gives the children of the last fork their sums, limits and paths. */
export function endow(parent: Bud, left: Bud, right: Bud): void {
  const split = best()
  const lowest = parent.lowest
  const highest = parent.highest
  left.sum = split.left
  right.sum = parent.sum - split.left
  left.path = 2 * parent.path
  right.path = 2 * parent.path + 1
  left.lowest = right.lowest = lowest
  left.highest = right.highest = highest
  const direction = read<f32>(directions, split.feature)
  if (direction === 0) return
  const middle = (stepOf(left.sum, lowest, highest) + stepOf(right.sum, lowest, highest)) / 2
  if (direction > 0) left.highest = right.lowest = middle
  else left.lowest = right.highest = middle
}

/** Returns the leaf's value. A root that is too light for a child learns nothing, as in XGBoost. */
export function makeLeaf(bud: Bud, output: i32): f32 {
  const step = hessianOf(bud.sum) < leastHessian ? 0 : stepOf(bud.sum, bud.lowest, bud.highest)
  const value = f32((learningRate * step * hessianScale) / gradientScale)
  writeLeaf(bud.node, output, value, coverOf(bud))
  return value
}

function coverOf(bud: Bud): f64 {
  return f64(hessianOf(bud.sum)) / hessianScale
}
