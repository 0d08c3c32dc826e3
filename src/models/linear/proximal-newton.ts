import type { Cache } from '../../base/cache.ts'
import { dot, roundUp } from '../../base/vectors.ts'
import { DOUBLE } from '../numeric/bytes.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import type { Limits } from '../numeric/minimise.ts'
import { type Columns, columnsOf } from './columns.ts'
import { type LinearKernel, takeKernel } from './kernel.ts'
import type { Labels } from './loss.ts'
import type { Penalty } from './penalty.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** A feature at 0 may move in a step if its slope has this share of the L1 penalty. */
const NEARLY_IN_USE = 0.9
/** A step may leave this share of the steepest slope. Only a squared error is its own quadratic. */
const SLOPE_LEFT = { squared: 0.01, log: 0.1 }
const SUFFICIENT_DECREASE = 0.01
const ROUNDING = 1e-14
const MAX_HALVINGS = 30

/**
 * Minimises a loss with a single score plus a penalty, over coefficients with the intercept last.
 * Each step minimises the penalty plus the loss's quadratic, over the few features that are in use
 * or nearly so. Only the gradient between two steps reads the others.
 */
export function proximalNewton(
  cache: Cache,
  design: WeightedDesign,
  labels: Labels,
  start: Float64Array,
  penalty: Penalty,
  { max_iter, tol }: Limits,
): Float64Array {
  const columns = cache.get(`${design.key}/columns`, () => columnsOf(design))
  const search = new Search(design, columns, labels, penalty, start)
  for (let passes = 0; passes < max_iter; passes++) {
    const steepest = search.chooseFeatures()
    if (!(steepest > tol)) break
    const enough = Math.max(tol / 2, SLOPE_LEFT[labels.loss] * steepest)
    passes += search.findStep(enough, max_iter - passes)
    if (!search.takeStep()) break
  }
  return search.solution()
}

/** It takes the kernel, whose columns are not centred: a point ends in a constant, no intercept. */
class Search {
  readonly #run: LinearKernel['run']
  /** The address of the design's origin, or 0 with an intercept. */
  readonly #origin: number
  /** Views of the kernel's memory. */
  readonly #point: Float64Array
  readonly #gradient: Float64Array
  readonly #chosen: Int32Array
  /** These have a value for each chosen feature, and one for the constant. */
  readonly #from: Float64Array
  readonly #step: Float64Array
  #count = 0
  #loss: number

  constructor(
    private readonly design: WeightedDesign,
    { extents, values }: Columns,
    labels: Labels,
    private readonly penalty: Penalty,
    start: Float64Array,
  ) {
    const { width, centres } = design
    const kernel = takeKernel()
    const { run } = kernel
    const rows = roundUp(design.rows, TILE_ROWS)
    run.setPenalty(penalty.l1, penalty.l2, penalty.positive ? 1 : 0)
    run.setColumns(kernel.copyIn(extents), width, kernel.copyIn(values), rows)
    run.setColumnLoss(
      Number(labels.loss === 'log'),
      kernel.copyPadded(labels.values, rows),
      kernel.copyPadded(design.shares, rows),
      kernel.allocate(run.columnRoom() + values.byteLength),
    )
    this.#run = run
    this.#origin = design.intercept ? 0 : kernel.copyIn(design.origin)
    const [chosen, ...vectors] = Array.from({ length: 5 }, () =>
      kernel.allocate((width + 1) * DOUBLE),
    )
    this.#chosen = new Int32Array(kernel.buffer, chosen, width + 1)
    ;[this.#point, this.#gradient, this.#from, this.#step] = vectors.map(
      (address) => new Float64Array(kernel.buffer, address, width + 1),
    )
    this.#point.set(start)
    this.#point[width] -= dot(centres, start)
    this.#loss = run.columnLoss(this.#point.byteOffset)
  }

  /** Chooses those that the next step may move. Returns the objective's steepest slope. */
  chooseFeatures(): number {
    const { width, centres, intercept } = this.design
    const { l1, l2, positive } = this.penalty
    const [point, gradient, chosen] = [this.#point, this.#gradient, this.#chosen]
    this.#run.writeColumnGradient(gradient.byteOffset)
    let steepest = intercept ? Math.abs(gradient[width]) : 0
    let count = 0
    for (let feature = 0; feature < width; feature++) {
      const value = point[feature]
      const slope = gradient[feature] - centres[feature] * gradient[width] + l2 * value
      const pull = positive ? -slope : Math.abs(slope)
      if (value === 0 && pull <= NEARLY_IN_USE * l1) continue
      const own = value === 0 ? pull - l1 : Math.abs(slope + l1 * Math.sign(value))
      if (own > steepest) steepest = own
      chosen[count++] = feature
    }
    chosen[count] = width
    this.#count = count
    return steepest
  }

  /** Returns the passes over all features that its work amounts to. */
  findStep(enough: number, mostPasses: number): number {
    return this.#run.writeNewtonStep(
      this.#chosen.byteOffset,
      this.#count,
      this.#point.byteOffset,
      this.#gradient.byteOffset,
      this.#origin,
      enough,
      mostPasses,
      this.#step.byteOffset,
    )
  }

  /** Halves the step until the objective falls enough. False if it never does. */
  takeStep(): boolean {
    const [point, chosen, from, step] = [this.#point, this.#chosen, this.#from, this.#step]
    let slope = 0
    for (let at = 0; at <= this.#count; at++) {
      from[at] = point[chosen[at]]
      slope += this.#gradient[chosen[at]] * step[at]
    }
    for (let halvings = 0, length = 1; halvings < MAX_HALVINGS; halvings++, length /= 2) {
      const penalty = this.#moveBy(length)
      const loss = this.#run.columnLoss(point.byteOffset)
      const allowed = SUFFICIENT_DECREASE * (length * slope + penalty) + ROUNDING * this.#loss
      if (!(loss - this.#loss + penalty <= allowed)) continue
      this.#loss = loss
      return true
    }
    for (let at = 0; at <= this.#count; at++) point[chosen[at]] = from[at]
    return false
  }

  solution(): Float64Array {
    const { width, centres, intercept } = this.design
    const solution = this.#point.slice()
    solution[width] = intercept ? solution[width] + dot(centres, solution) : 0
    return solution
  }

  /** Returns by how much the penalty grows. */
  #moveBy(length: number): number {
    const { l1, l2 } = this.penalty
    const [point, chosen, from, step] = [this.#point, this.#chosen, this.#from, this.#step]
    let growth = 0
    for (let at = 0; at <= this.#count; at++) {
      const old = from[at]
      const value = old + length * step[at]
      point[chosen[at]] = value
      if (at === this.#count) break
      growth += l1 * (Math.abs(value) - Math.abs(old)) + (l2 * (value - old) * (value + old)) / 2
    }
    return growth
  }
}
