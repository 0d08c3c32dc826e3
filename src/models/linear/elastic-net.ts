import { largestMagnitude } from '../../base/vectors.ts'
import type { Limits } from '../numeric/minimise.ts'
import { CoordinateDescent, type Penalty } from './coordinate-descent.ts'
import type { Solver } from './least-squares.ts'
import type { Problem } from './problem.ts'
import { squaredErrorOf } from './squared-error.ts'

const LAST_RUNG = 30
const RUNG_LIMITS: Limits = { max_iter: 50, tol: 1e-4 }

/**
 * Minimises half the mean squared error plus a penalty.
 *
 * Trials share a ladder of rough fits. Its top has the least L1 penalty that leaves no feature, and
 * each rung starts from the one before with half of it. The nearest rung uses nearly the right
 * features already. It depends on the fold alone, so no result depends on which trials came first.
 */
export function elasticNetSolver(problem: Problem, penalty: Penalty, limits: Limits): Solver {
  const { cache, sums } = problem
  const { l1, l2, positive } = penalty
  // Mixes of the two penalties that lie within a factor of 4 share a ladder.
  const mix = l1 > 0 && l2 > 0 ? 4 ** Math.round(Math.log2(l2 / l1) / 2) : 0
  return (output) => {
    const response = sums.responses[output]
    const descent = new CoordinateDescent(squaredErrorOf(problem, response), response.spread)
    const top = largestMagnitude(response.covariances)
    const rungAt = (level: number): Float64Array => {
      if (!(level > 0)) return new Float64Array(sums.width)
      return cache.get(`${problem.key}/rung ${output} ${mix} ${positive} ${level}`, () => {
        const own = top / 2 ** level
        return descent.from(rungAt(level - 1), { l1: own, l2: own * mix, positive }, RUNG_LIMITS)
      })
    }
    const nearest = l1 > 0 ? Math.min(LAST_RUNG, Math.round(Math.log2(top / l1))) : 0
    return descent.from(rungAt(nearest), penalty, limits)
  }
}
