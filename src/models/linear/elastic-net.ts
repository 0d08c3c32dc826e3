import { DOUBLE } from '../numeric/bytes.ts'
import type { Limits } from '../numeric/minimise.ts'
import { takeKernel } from './kernel.ts'
import { fitFromLadder, type Path } from './ladder.ts'
import type { Penalty } from './penalty.ts'
import type { Problem } from './problem.ts'
import { proximalNewton } from './proximal-newton.ts'

/** Minimises half the mean squared error plus a penalty. `tol` is a share of the labels' spread. */
export function elasticNetOf(
  problem: Problem,
  output: number,
  penalty: Penalty,
  { max_iter, tol }: Limits,
): Float64Array {
  const { gram, width, responses } = problem.sums
  const { key, top, spread, covariances } = responses[output]
  const path: Path = {
    key,
    cache: problem.cache,
    top,
    empty: () => new Float64Array(gram ? width : width + 1),
    fit(start, own, limits) {
      if (gram) return descendByGram(gram, covariances, start, own, limits)
      const labels = { loss: 'squared', scores: 1, values: problem.labels(output) } as const
      return proximalNewton(problem.cache, problem.design(), labels, start, own, limits)
    },
  }
  return fitFromLadder(path, penalty, { max_iter, tol: tol * spread })
}

function descendByGram(
  gram: Float64Array,
  covariances: Float64Array,
  start: Float64Array,
  { l1, l2, positive }: Penalty,
  { max_iter, tol }: Limits,
): Float64Array {
  const width = start.length
  const kernel = takeKernel()
  const { run } = kernel
  const sums = kernel.allocate((width + 2) * width * DOUBLE + run.gramRoom(width))
  const { doubles } = kernel
  doubles.set(gram, sums / DOUBLE)
  doubles.set(covariances, sums / DOUBLE + gram.length)
  doubles.set(start, sums / DOUBLE + gram.length + width)
  run.setPenalty(l1, l2, positive ? 1 : 0)
  const solution = run.descendByGram(sums, width, tol, max_iter) / DOUBLE
  return doubles.slice(solution, solution + width)
}
