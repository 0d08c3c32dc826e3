/**
 * Sums the root's histograms straight from the columns, two lanes at a time. Rows that were not drawn
 * add a pair of 0.
 */

import { stride } from '../tree-data'
import { pairs } from './gradients'
import { laneOf } from './histogram'
import { columnOfLane, laneCount, paddedColumn } from './lanes'
import { subsample } from './settings'
import { BATCH, emptyCombined, emptyEach, TALLY_COUNT, tallyCombined, tallyEach } from './tallies'

/** On fewer, emptying the tallies costs too much. */
const FEWEST_ROWS = 4096

/** Whether this beats a list of the drawn rows, in which an addition costs `listedCost` of these. */
export function paysToAddAllRows(listedCost: f64): bool {
  let additions = 0
  for (let lane = 0; lane < laneCount; lane += 2) additions += canCombine(lane) ? 1 : 2
  return stride >= FEWEST_ROWS && f64(additions) <= listedCost * subsample * f64(laneCount)
}

export function addAllRows(histogram: usize): void {
  for (let start = 0; start < stride; start += BATCH) {
    const from = pairs + usize(start) * 8
    const end = pairs + usize(min(stride, start + BATCH)) * 8
    for (let lane = 0; lane < laneCount; lane += 2) {
      const first = columnOfLane(lane)
      const second = paddedColumn(lane + 1)
      const isAlone = lane + 1 === laneCount
      if (canCombine(lane)) {
        tallyCombined(from, end, first.codes + start, second.codes + start, second.bins)
        emptyCombined(first.bins, second.bins, laneOf(histogram, lane))
      } else {
        tallyEach(from, end, first.codes + start, isAlone ? 0 : second.codes + start)
        emptyEach(first.bins, second.bins, laneOf(histogram, lane))
      }
    }
  }
}

/** Whether there is a tally for every combination of the bins of this lane and the next. */
function canCombine(lane: i32): bool {
  return columnOfLane(lane).bins * paddedColumn(lane + 1).bins <= TALLY_COUNT
}
