import { Cholesky } from '../../base/cholesky.ts'
import { sum } from '../../base/moments.ts'
import { addScaled, difference, dot } from '../../base/vectors.ts'

/** Steps that converge slowly are nearly parallel, so their products need this share added. */
const DAMPING = 1e-11

/**
 * Guesses where a sequence of points is heading, by Anderson's method: the mix of the points whose
 * steps, mixed alike, cancel best.
 */
export function extrapolate(points: readonly Float64Array[]): Float64Array {
  const steps = points.slice(1).map((point, at) => difference(point, points[at]))
  const size = steps.length
  const products = new Float64Array(size * size)
  for (let row = 0; row < size; row++) {
    for (let at = 0; at <= row; at++) products[row * size + at] = dot(steps[row], steps[at])
  }
  const factor = new Cholesky(products, size, DAMPING * products[0])
  const shares = factor.solve(new Float64Array(size).fill(1))
  const total = sum(shares)
  const guess = new Float64Array(points[0].length)
  for (let at = 0; at < size; at++) addScaled(guess, shares[at] / total, points[at + 1])
  return guess
}
