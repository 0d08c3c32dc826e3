import { addScaled, dot } from '../../base/vectors.ts'
import { DOUBLE } from '../numeric/bytes.ts'
import { type Arithmetic, takeVectorKernel } from '../numeric/vector-kernel.ts'
import { type Loss, meanSquare } from './loss.ts'
import type { Problem } from './problem.ts'

/** A row of the Gram matrix in Lanczos's directions, where it has only three diagonals. */
interface Row {
  readonly diagonal: number
  /** The entry that ties this direction to the next. */
  readonly beside: number
  /** It ends with an intercept of 0, as a `Loss` takes it. */
  readonly next: Float64Array
}

/** Either suffices. The error can be bounded only if there is a penalty. */
const RELATIVE_RESIDUAL = 1e-9
const RELATIVE_ERROR = 1e-6
const MAX_ITERATIONS = 5000
/** Of a fold's directions, the cache takes no more than hold so many values. */
const MOST_CACHED_VALUES = 2 ** 22

/**
 * Solves a ridge regression without a Gram matrix, by conjugate gradients in Lanczos's form. Its
 * directions are the same for every penalty, so trials share them and seldom pass over the rows.
 * They lie in the span of the rows, so without a penalty this reaches the shortest solution.
 */
export function lanczosSolution(problem: Problem, output: number, ridge: number): Float64Array {
  const { width, responses } = problem.sums
  const { key, covariances } = responses[output]
  const mostShared = Math.min(width, MOST_CACHED_VALUES / (width * responses.length))
  const size = Math.sqrt(dot(covariances, covariances))
  const walk = new Walk(width + 1)
  let before: Float64Array = new Float64Array(width + 1)
  const first = new Float64Array(width + 1)
  addScaled(first, 1 / size, covariances)
  let last: Row = { diagonal: 0, beside: size, next: first }
  let square: Loss | undefined
  const follow = (): Row => {
    square ??= meanSquare(problem.design())
    return rowAfter(last, before, square)
  }
  // The three diagonals are factored as L D Lᵀ on the way: `lower` is of L and `pivot` of D.
  let residual = size
  let enough = RELATIVE_RESIDUAL * size
  for (let at = 0, lower = 0; at < MAX_ITERATIONS && Math.abs(residual) > enough; at++) {
    const row = at < mostShared ? problem.cache.get(`${key}/lanczos ${at}`, follow) : follow()
    const pivot = row.diagonal + ridge - lower * last.beside
    // No solution is shorter than the first step, and no error exceeds the residual over the ridge.
    if (at === 0) enough = Math.max(enough, (RELATIVE_ERROR * ridge * size) / pivot)
    walk.advance(last.next, lower, residual / pivot)
    lower = row.beside / pivot
    residual *= -lower
    before = last.next
    last = row
  }
  return walk.point.slice()
}

/** `before` is the direction of the last row. */
function rowAfter({ beside: tie, next: own }: Row, before: Float64Array, square: Loss): Row {
  const rest = square.at(own).gradient
  rest[rest.length - 1] = 0
  addScaled(rest, -tie, before)
  const diagonal = dot(rest, own)
  addScaled(rest, -diagonal, own)
  const beside = Math.sqrt(dot(rest, rest))
  for (let at = 0, factor = 1 / beside; at < rest.length; at++) rest[at] *= factor
  return { diagonal, beside, next: rest }
}

/** A point that moves from 0. A trial that finds its directions cached spends nearly all its time here. */
class Walk {
  readonly point: Float64Array
  readonly #step: Float64Array
  readonly #direction: Float64Array
  readonly #run: Arithmetic

  constructor(length: number) {
    const kernel = takeVectorKernel()
    const addresses = [0, 1, 2].map(() => kernel.allocate(length * DOUBLE))
    ;[this.point, this.#step, this.#direction] = addresses.map((address) =>
      new Float64Array(kernel.buffer, address, length).fill(0),
    )
    this.#run = kernel.run
    this.#run.setProblem(length, 0, 0)
  }

  /** Goes `length` along `direction` less `lower` times the step before. */
  advance(direction: Float64Array, lower: number, length: number): void {
    const step = this.#step.byteOffset
    this.#direction.set(direction)
    this.#run.scale(step, -lower)
    this.#run.add(step, 1, this.#direction.byteOffset)
    this.#run.add(this.point.byteOffset, length, step)
  }
}
