/**
 * Histogram gradient boosting. The caller sets the data and the settings and calls `prepare`; then,
 * each round, `growTree` for each output and `predict`.
 *
 * A tree draws its rows and features (`sampling`), gives each drawn row a pair of gradient and hessian
 * (`gradients`) and each drawn column a lane (`lanes`), and grows `level-wise` or `depth-first`. Either
 * way a node sums its pairs by lane and bin (`histogram`), and forks where that scores best (`bud`).
 *
 * Memory holds the kernel's constants and fixed buffers (`memory.data`), then what the caller copied
 * in, then what each file reserves in its `prepare`. Nothing is reserved after that.
 */

import { columnCount, featureCount, rowCount } from '../tree-data'
import { nodeCount, prepareGrowth } from '../tree-growth'
import { reserveFrom } from '../tree-memory'
import { prepareColumns } from './columns'
import { growDepthFirst, prepareDepthFirst } from './depth-first'
import { computePairs, prepareGradients } from './gradients'
import { assignLanes, prepareLanes } from './lanes'
import { growLevelWise, prepareLevelWise, suitsLevelWise } from './level-wise'
import { predict, prepareMargins } from './margins'
import { pack } from './packing'
import { prepareRuns } from './runs'
import { prepareSampling, sampleRows, sampleTreeFeatures } from './sampling'
import { scaleTerms } from './score'
import { featuresPerTree, maxDepth } from './settings'

export * from '../tree-data'
export { tree } from '../tree-growth'
export { seed } from '../tree-random'
export { meanLoss, predict } from './margins'
export * from './settings'

/** Trees that draw all the features use the lanes of the first. */
let keepsLanes = false

export function prepare(top: usize): void {
  const lanes = min(columnCount, featuresPerTree)
  reserveFrom(top)
  prepareGrowth(2 * min(rowCount, 1 << min(maxDepth, 30)))
  prepareMargins()
  prepareGradients()
  prepareSampling()
  prepareColumns()
  prepareLanes(lanes)
  prepareRuns(lanes)
  if (suitsLevelWise()) prepareLevelWise(lanes)
  else prepareDepthFirst(lanes)
  keepsLanes = false
  predict()
}

/** Leaves a tree at `tree` and returns its number of nodes; or 0 if the fit has diverged. */
export function growTree(output: i32): i32 {
  sampleRows()
  if (!computePairs(output)) return 0
  scaleTerms()
  sampleTreeFeatures()
  if (!keepsLanes) assignLanes()
  if (suitsLevelWise()) growLevelWise(output)
  else {
    if (!keepsLanes) pack()
    growDepthFirst(output)
  }
  keepsLanes = featuresPerTree === featureCount
  return nodeCount
}
