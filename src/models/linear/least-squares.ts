import { Cholesky } from '../../base/cholesky.ts'
import { addScaled, dot, rowOf } from '../../base/vectors.ts'
import { meanSquare } from './loss.ts'
import type { Problem } from './problem.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** Finds the coefficients of the standardised features for one output. */
export type Solver = (output: number) => Float64Array

const RELATIVE_RESIDUAL = 1e-9
const MAX_ITERATIONS = 5000

/** Minimises the mean squared error plus `ridge` · |w|². Of equally good fits it takes the shortest. */
export function leastSquares(problem: Problem, ridge: number): Solver {
  const { gram, width, rows, responses } = problem.sums
  if (!gram || (ridge === 0 && width >= rows)) {
    const design = problem.design()
    return (output) => conjugateGradients(design, ridge, responses[output].covariances)
  }
  const factor = new Cholesky(gram, width, ridge)
  const idle = nullSpace(gram, factor, width)
  return (output) => withoutDirections(factor.solve(responses[output].covariances.slice()), idle)
}

/** Orthonormal changes of the coefficients that change no prediction: one per dependent column. */
function nullSpace(gram: Float64Array, factor: Cholesky, width: number): Float64Array[] {
  const basis: Float64Array[] = []
  for (let feature = 0; feature < width; feature++) {
    if (!factor.isDependent(feature)) continue
    const direction = factor.solve(rowOf(gram, feature, width).slice())
    direction[feature] = -1
    withoutDirections(direction, basis)
    const length = Math.sqrt(dot(direction, direction))
    basis.push(direction.map((value) => value / length))
  }
  return basis
}

function withoutDirections(vector: Float64Array, basis: Float64Array[]): Float64Array {
  for (const direction of basis) addScaled(vector, -dot(vector, direction), direction)
  return vector
}

/** Every step lies in the span of the rows, so from zero this reaches the shortest solution. */
function conjugateGradients(
  design: WeightedDesign,
  ridge: number,
  covariances: Float64Array,
): Float64Array {
  const { width } = design
  const square = meanSquare(design)
  const solution = new Float64Array(width)
  const residual = covariances.slice()
  const withIntercept = new Float64Array(width + 1)
  const direction = withIntercept.subarray(0, width)
  direction.set(residual)
  let error = dot(residual, residual)
  const enough = error * RELATIVE_RESIDUAL ** 2
  for (let iteration = 0; iteration < MAX_ITERATIONS && error > enough; iteration++) {
    const change = square.at(withIntercept).gradient.subarray(0, width)
    addScaled(change, ridge, direction)
    const length = error / dot(direction, change)
    addScaled(solution, length, direction)
    addScaled(residual, -length, change)
    const previous = error
    error = dot(residual, residual)
    const kept = error / previous
    for (let at = 0; at < width; at++) direction[at] = residual[at] + kept * direction[at]
  }
  return solution
}
