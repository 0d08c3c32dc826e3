import { DOUBLE } from './bytes.ts'
import { type Arithmetic, takeVectorKernel, type Vector } from './vector-kernel.ts'

/** A smooth function plus, if given, Σ l1[i] · |point[i]| and Σ l2[i] · point[i]² / 2. */
export interface Objective {
  /** Of the smooth function alone. A point never changes. */
  value(point: Float64Array): number
  /** Likewise, at the point that `value` saw last. */
  gradient(point: Float64Array): Float64Array
  readonly l1?: Float64Array
  readonly l2?: Float64Array
  /** A guess at the inverse Hessian: its diagonal, or a function that multiplies by it in place. */
  readonly preconditioner?: Float64Array | ((vector: Float64Array) => void)
}

export interface Limits {
  readonly max_iter: number
  /** The search ends once no slope is steeper than this. */
  readonly tol: number
}

/** One step and the change of gradient over it. */
interface Secant {
  readonly step: Vector
  readonly change: Vector
  curvature: number
}

/** So many secants are kept, or fewer if they would hold more than `MOST_SECANT_VALUES`. */
const MOST_SECANTS = 16
const FEWEST_SECANTS = 2
const MOST_SECANT_VALUES = 2 ** 25
const SUFFICIENT_DECREASE = 1e-4
const SHORTEST_STEP = 1e-9
const MOST_SHORTENING = 0.05

/**
 * Limited-memory BFGS; with `l1`, Andrew and Gao's orthant-wise form, which reaches exact zeros. An
 * objective may not call it in turn.
 */
export function minimise(objective: Objective, start: Float64Array, limits: Limits): Float64Array {
  const search = new Search(objective, start)
  for (let steps = 0; steps < limits.max_iter && search.steepest > limits.tol; steps++) {
    // If a step fails, either the secants mislead, or only rounding is left.
    if (!search.step() && !search.forget()) break
  }
  return search.point
}

class Search {
  point: Float64Array
  steepest: number
  #value: number
  readonly #run: Arithmetic
  readonly #memory: Float64Array
  /** Oldest first, and room for more, of which there is always some. */
  readonly #secants: Secant[] = []
  readonly #unused: Secant[]
  readonly #here: Vector
  readonly #gradient: Vector
  /** The gradient with the L1 penalty's part. */
  readonly #slope: Vector
  readonly #direction: Vector
  readonly #spare: Vector
  readonly #diagonal: Vector

  constructor(
    private readonly objective: Objective,
    start: Float64Array,
  ) {
    const { l1, l2, preconditioner } = objective
    const kernel = takeVectorKernel()
    const vector = (): Vector => kernel.allocate(start.byteLength)
    const fitting = Math.floor(MOST_SECANT_VALUES / (2 * start.length))
    const length = 1 + Math.max(FEWEST_SECANTS, Math.min(MOST_SECANTS, fitting))
    this.#run = kernel.run
    this.#run.setProblem(start.length, l1 ? kernel.copyIn(l1) : 0, l2 ? kernel.copyIn(l2) : 0)
    this.#diagonal = preconditioner instanceof Float64Array ? kernel.copyIn(preconditioner) : 0
    this.#here = kernel.copyIn(start)
    this.#gradient = vector()
    this.#slope = vector()
    this.#direction = vector()
    this.#spare = vector()
    this.#unused = Array.from({ length }, () => ({
      step: vector(),
      change: vector(),
      curvature: 0,
    }))
    this.#memory = new Float64Array(kernel.buffer)
    this.point = start
    this.#value = objective.value(start) + this.#run.penaltyAt(this.#here)
    this.steepest = this.#findSlope()
  }

  /** False if it finds no lower point. */
  step(): boolean {
    const run = this.#run
    const secant = this.#unused[0]
    this.#findDirection()
    if (!this.#searchLine(secant.step)) return false
    run.copy(this.#spare, this.#gradient)
    this.steepest = this.#findSlope()
    run.copy(secant.change, this.#gradient)
    run.add(secant.change, -1, this.#spare)
    run.ignoreResting(secant.change, secant.step)
    secant.curvature = run.product(secant.step, secant.change)
    if (secant.curvature > 0) this.#secants.push(...this.#unused.splice(0, 1))
    if (this.#unused.length === 0) this.#unused.push(...this.#secants.splice(0, 1))
    return true
  }

  /** Drops the secants. False if there were none. */
  forget(): boolean {
    const dropped = this.#secants.splice(0)
    this.#unused.push(...dropped)
    return dropped.length > 0
  }

  #findSlope(): number {
    this.#view(this.#gradient).set(this.objective.gradient(this.point))
    return this.#run.penalise(this.#here, this.#gradient, this.#slope)
  }

  /** The inverse Hessian that the secants imply, times the slope: Nocedal's two loops. */
  #findDirection(): void {
    const [run, secants, direction] = [this.#run, this.#secants, this.#direction]
    const shares: number[] = []
    run.copy(direction, this.#slope)
    for (const { step, change, curvature } of secants.toReversed()) {
      shares.unshift(run.product(step, direction) / curvature)
      run.add(direction, -shares[0], change)
    }
    this.#precondition(direction)
    run.scale(direction, this.#scale())
    secants.forEach(({ step, change, curvature }, at) => {
      run.add(direction, shares[at] - run.product(change, direction) / curvature, step)
    })
  }

  /** By how much the last secant corrects the preconditioner. */
  #scale(): number {
    const run = this.#run
    const last = this.#secants.at(-1)
    if (last) {
      run.copy(this.#spare, last.change)
      this.#precondition(this.#spare)
      return last.curvature / run.product(last.change, this.#spare)
    }
    if (this.objective.preconditioner) return 1
    return Math.min(1, 1 / Math.sqrt(run.product(this.#slope, this.#slope)))
  }

  #precondition(vector: Vector): void {
    const { preconditioner } = this.objective
    if (typeof preconditioner === 'function') preconditioner(this.#view(vector))
    else if (preconditioner) this.#run.multiply(vector, this.#diagonal)
  }

  /** Moves against the direction, less far each time until the value falls enough, and writes that step. */
  #searchLine(step: Vector): boolean {
    const [run, there] = [this.#run, this.#spare]
    for (let length = 1; length > SHORTEST_STEP; length /= 2) {
      run.stepBack(there, this.#here, length, this.#direction, this.#slope)
      run.copy(step, there)
      run.add(step, -1, this.#here)
      const promised = -run.product(this.#slope, step)
      if (!(promised > Number.EPSILON * Math.abs(this.#value))) continue
      const point = this.#view(there).slice()
      const value = this.objective.value(point) + run.penaltyAt(there)
      if (!(value < this.#value - SUFFICIENT_DECREASE * promised)) {
        // Halved, this is the lowest point of the parabola through what is known.
        length *= Math.max(MOST_SHORTENING, promised / (value - this.#value + promised) || 1)
        continue
      }
      run.copy(this.#here, there)
      this.point = point
      this.#value = value
      return true
    }
    return false
  }

  #view(vector: Vector): Float64Array {
    const first = vector / DOUBLE
    return this.#memory.subarray(first, first + this.point.length)
  }
}
