import { DOUBLE } from '../../doubles'
import { descend, forgetHessian } from './descend'
import { useGram } from './quadratic'
import { values } from './state'

/**
 * Minimises half a mean squared error plus the penalty. `sums` holds the Gram matrix, the covariances
 * with the labels and the coefficients to start from, f64[width + 2][width], and then `gramRoom`.
 * Returns the address of the solution.
 */
export function descendByGram(sums: usize, width: usize, enough: f64, mostPasses: f64): usize {
  const covariances = sums + width * width * DOUBLE
  useGram(sums, width, covariances, covariances + width * DOUBLE, covariances + 2 * width * DOUBLE)
  forgetHessian()
  descend(enough, mostPasses)
  return values
}
