// Minimises the quadratic plus the penalty.
//
// A pass of coordinate descent finds out which coefficients are 0, but among correlated features it
// takes thousands of passes to settle the others. While no sign changes their objective is a
// quadratic too, so between passes they head for its minimum together: roughly at first, and
// exactly once that has proved slow enough to pay for a factor.

import { DOUBLE, get, set } from '../../doubles'
import { approachMinimum } from './conjugate'
import { dropRow, emptyFactor, factorCost, factored, reachMinimum } from './factor'
import { moveTo, pullOf, stepCost } from './quadratic'
import {
  curvatures,
  free,
  freePulls,
  l1,
  l2,
  placeOf,
  positive,
  size,
  spare,
  values,
} from './state'

/** A factor is worth so many passes, and so many times what rough steps have cost. */
const WORTH_IN_PASSES: f64 = 10
const WORTH_IN_ROUGH_WORK: f64 = 1.5

/** What rough steps with this Hessian have cost. */
let roughWork: f64 = 0
/** How many times the descent in hand has visited a coefficient. */
let visits: f64 = 0

/** Comes before the first descent, and before any whose Hessian is not that of the last. */
export function forgetHessian(): void {
  emptyFactor()
  roughWork = 0
}

/** Stops once no slope is steeper than `enough`. Returns the passes that its work amounts to. */
export function descend(enough: f64, mostPasses: f64): f64 {
  visits = 0
  while (pass() > enough && visits < mostPasses * f64(size)) {
    const count = findFree()
    const passCost = f64(count) * stepCost()
    if (factorCost(count) <= WORTH_IN_ROUGH_WORK * roughWork + WORTH_IN_PASSES * passCost) {
      reachMinimum(count)
    } else {
      const products = approachMinimum(count, enough)
      roughWork += products * passCost
      visits += products * f64(count)
    }
  }
  return visits / f64(size)
}

/** Puts each coefficient at its best value given the others. Returns the steepest slope removed. */
function pass(): f64 {
  let steepest: f64 = 0
  for (let place: usize = 0; place < size; place++) {
    if (!canMove(place)) continue
    const curvature = get(curvatures, place)
    const value = get(values, place)
    const pull = pullOf(place) + curvature * value
    const shrunk = pull > l1 ? pull - l1 : pull < -l1 && !positive ? pull + l1 : 0
    const best = shrunk / (curvature + l2)
    steepest = max(steepest, abs(best - value) * (curvature + l2))
    moveTo(place, best)
    visits++
  }
  return steepest
}

/**
 * Lists the free coefficients with their pulls, the penalty's included. Those in the factor stay
 * first. Returns how many there are.
 */
function findFree(): usize {
  for (let rank = factored; rank-- > 0; ) if (get(values, placeOf(rank)) === 0) dropRow(rank)
  const unlisted = spare(0)
  memory.copy(unlisted, values, size * DOUBLE)
  for (let rank: usize = 0; rank < factored; rank++) set(unlisted, placeOf(rank), 0)
  let count = factored
  for (let place: usize = 0; place < size; place++) {
    if (get(unlisted, place) !== 0 && canMove(place)) store<u32>(free + count++ * 4, u32(place))
  }
  for (let rank: usize = 0; rank < count; rank++) {
    const value = get(values, placeOf(rank))
    set(freePulls, rank, pullOf(placeOf(rank)) - copysign(l1, value) - l2 * value)
  }
  return count
}

function canMove(place: usize): bool {
  return get(curvatures, place) > f64.EPSILON
}
