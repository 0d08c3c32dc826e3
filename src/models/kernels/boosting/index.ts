/**
 * Histogram gradient boosting. The caller sets the data and the settings and calls `prepare`; then,
 * each round, `growTree` for each output and `predict`.
 */

import { columnCount, featureCount, rowCount } from '../tree-data'
import { nodeCount, prepareGrowth } from '../tree-growth'
import { reserveFrom } from '../tree-memory'
import { prepareColumns } from './columns'
import { growDepthFirst, prepareStack } from './depth-first'
import { computePairs, prepareGradients } from './gradients'
import { prepareHistograms } from './histogram'
import { assignLanes, prepareLanes } from './lanes'
import { prepareLevelHistograms } from './level-histograms'
import { growLevelWise, suitsLevelWise } from './level-wise'
import { predict, prepareMargins } from './margins'
import { pack, preparePacking } from './packing'
import { prepareRouting } from './routing'
import { prepareRuns } from './runs'
import { prepareSampling, sampleRows, sampleTreeFeatures } from './sampling'
import { scaleTerms } from './score'
import { featuresPerTree, maxDepth } from './settings'
import { prepareSparseHistograms } from './sparse-histogram'

export * from '../tree-data'
export { tree } from '../tree-growth'
export { seed } from '../tree-random'
export { meanLoss, predict } from './margins'
export * from './settings'

let hasLanes = false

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
  if (suitsLevelWise()) {
    prepareHistograms(lanes, 1 << (maxDepth - 1))
    prepareRouting()
    prepareLevelHistograms()
  } else {
    const tiers = min(maxDepth, 32 - clz(rowCount)) + 1
    prepareHistograms(lanes, tiers)
    preparePacking(lanes)
    prepareSparseHistograms(tiers)
    prepareStack(tiers)
  }
  hasLanes = false
  predict()
}

/** Leaves a tree at `tree` and returns its number of nodes; or 0 if the fit has diverged. */
export function growTree(output: i32): i32 {
  sampleRows()
  if (!computePairs(output)) return 0
  scaleTerms()
  sampleTreeFeatures()
  if (!hasLanes) assignLanes()
  if (suitsLevelWise()) growLevelWise(output)
  else {
    if (!hasLanes) pack()
    growDepthFirst(output)
  }
  hasLanes = featuresPerTree === featureCount
  return nodeCount
}
