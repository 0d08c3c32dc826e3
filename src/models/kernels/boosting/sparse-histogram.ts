/**
 * Histograms of the sparse features, one for each tier of the depth-first stack. Only entries are
 * walked: the bin of zero is what they leave of the node's sum. All is zero between uses.
 */

import { entryCount, featureCount, rowFeatures, rowSlots, rowStarts, slotCount } from '../tree-data'
import { featureAt } from '../tree-feature'
import { Branch, rowsAt } from '../tree-growth'
import { increase, read, record, reserve, reserveZeros, write } from '../tree-memory'
import { hessianOf, pairs } from './gradients'
import { list } from './listed-search'
import { isInNode, isInTree } from './sampling'
import { leastHessian } from './score'

class SparseHistogram {
  /** Pairs by slot, and their sums by feature. */
  slots: usize
  totals: usize
  /** The features that have entries. Only the first `liveCount` can still give a split. */
  touched: usize
  touchedCount: i32
  liveCount: i32
}

let histograms: usize = 0

export function prepareSparseHistograms(tiers: i32): void {
  histograms = reserveZeros(tiers * offsetof<SparseHistogram>())
  if (entryCount === 0) return
  for (let tier = 0; tier < tiers; tier++) {
    const histogram = record<SparseHistogram>(histograms, tier)
    histogram.slots = reserveZeros(slotCount * 8)
    histogram.totals = reserveZeros(featureCount * 8)
    histogram.touched = reserve(featureCount * 4)
  }
}

export function buildSparseHistogram(tier: i32, branch: Branch): void {
  const histogram = record<SparseHistogram>(histograms, tier)
  for (let at = 0; at < histogram.touchedCount; at++) {
    const index = read<i32>(histogram.touched, at)
    const feature = featureAt(index)
    write<i64>(histogram.totals, index, 0)
    for (let bin = 0; bin < feature.bins; bin++)
      write<i64>(histogram.slots, feature.firstSlot + bin, 0)
  }
  histogram.touchedCount = 0
  addSparseRows(tier, branch, 1)
  histogram.liveCount = histogram.touchedCount
}

/** With a `sign` of -1, takes the rows out. */
export function addSparseRows(tier: i32, branch: Branch, sign: i64): void {
  const histogram = record<SparseHistogram>(histograms, tier)
  const slots = histogram.slots
  const totals = histogram.totals
  const touched = histogram.touched
  let count = histogram.touchedCount
  for (let at = branch.start; at < branch.end; at++) {
    const row = read<i32>(rowsAt(branch.depth), at)
    const pair = sign * read<i64>(pairs, row)
    for (
      let entry = read<i32>(rowStarts, row), end = read<i32>(rowStarts, row + 1);
      entry < end;
      entry++
    ) {
      const feature = read<i32>(rowFeatures, entry)
      const total = read<i64>(totals, feature)
      write<i64>(totals, feature, total + pair)
      write<i32>(touched, count, feature)
      count += i32(total === 0)
      increase<i64>(slots, read<i32>(rowSlots, entry), pair)
    }
  }
  histogram.touchedCount = count
}

export function listSparse(tier: i32, sum: i64): void {
  const histogram = record<SparseHistogram>(histograms, tier)
  const touched = histogram.touched
  let live = 0
  // One side of any split holds entries only. If all of them are too light now, they stay so.
  for (let at = 0; at < histogram.liveCount; at++) {
    const index = read<i32>(touched, at)
    write<i32>(touched, at, read<i32>(touched, live))
    write<i32>(touched, live, index)
    live +=
      i32(hessianOf(read<i64>(histogram.totals, index)) >= leastHessian) & i32(isInTree(index))
  }
  histogram.liveCount = live
  for (let at = 0; at < live; at++) {
    const index = read<i32>(touched, at)
    if (isInNode(index)) listFeature(histogram, index, sum)
  }
}

function listFeature(histogram: SparseHistogram, index: i32, sum: i64): void {
  const feature = featureAt(index)
  const slots = histogram.slots + usize(feature.firstSlot) * 8
  const missing = load<i64>(slots)
  write<i64>(slots, feature.code, sum - read<i64>(histogram.totals, index))
  if (missing !== 0) list(index, 0, 0, missing, true)
  let left: i64 = 0
  for (let bin = 1; bin < feature.bins; bin++) {
    const pair = read<i64>(slots, bin)
    left += pair
    inline.always(list(index, bin, 1, left, bool(i32(pair !== 0) & i32(left !== sum))))
    if (missing !== 0) list(index, bin, 0, left + missing, pair !== 0)
  }
}
