import type { Cache } from '../../base/cache.ts'
import { Cholesky } from '../../base/cholesky.ts'
import { rowOf } from '../../base/vectors.ts'
import { type Limits, minimise, type Objective } from '../numeric/minimise.ts'
import { type Labels, Loss } from './loss.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** A fold's classification, whatever the penalty. */
export interface Classification {
  /** Names the design and the labels. */
  readonly key: string
  readonly cache: Cache
  readonly design: WeightedDesign
  readonly labels: Labels
  /** The best fit without features. */
  readonly start: Float64Array
}

/** The factors of Σ |w| and of Σ w² / 2. */
interface Penalty {
  readonly l1: number
  readonly l2: number
}

/** Coefficients with the unpenalised loss there. */
interface Place {
  readonly point: Float64Array
  readonly value: number
  readonly gradient: Float64Array
}

interface Rung extends Place {
  /** A block for each score. */
  readonly hessians: readonly Float64Array[]
}

const MAX_PRECONDITIONED_WIDTH = 256
const LAST_RUNG = 7
const RUNG_LIMITS: Limits = { max_iter: 30, tol: 1e-4 }
/** Keeps the guess at the Hessian invertible when features are collinear and there is no penalty. */
const LEAST_CURVATURE = 1e-6
/** A sample may miss the rows of a rare feature, which so gets this share of the intercept's curvature. */
const UNSEEN_CURVATURE = 0.01

/**
 * Minimises the mean log loss plus a penalty, over a row of coefficients for each score.
 *
 * Trials share a ladder of rough fits, whose rung r has an L2 penalty of 10⁻ʳ and starts from the
 * rung before. From the nearest rung, with the Hessian there, a fit takes only a few passes. A rung
 * depends on the fold alone, so no result depends on which trials came first.
 */
export function minimiseLogLoss(
  classification: Classification,
  penalty: Penalty,
  limits: Limits,
): Float64Array {
  const { design, labels, start } = classification
  const loss = new Loss(design, labels)
  if (penalty.l1 > 0 || design.width > MAX_PRECONDITIONED_WIDTH) {
    return minimise(new PenalisedLoss(design, loss, penalty, placeOf(loss, start)), start, limits)
  }
  const nearest = Math.max(0, Math.min(LAST_RUNG, Math.round(-Math.log10(penalty.l2))))
  const rung = rungOf(classification, loss, nearest)
  return minimise(new PenalisedLoss(design, loss, penalty, rung), rung.point, limits)
}

function rungOf(classification: Classification, loss: Loss, level: number): Rung {
  const { key, cache, design, start } = classification
  return cache.get(`${key}/rung ${level}`, () => {
    if (level === 0) return withHessians(design, loss, placeOf(loss, start))
    const before = rungOf(classification, loss, level - 1)
    const objective = new PenalisedLoss(design, loss, { l1: 0, l2: 10 ** -level }, before)
    const point = minimise(objective, before.point, RUNG_LIMITS)
    return point === before.point ? before : withHessians(design, loss, objective.visit(point))
  })
}

function placeOf(loss: Loss, point: Float64Array): Place {
  return { point, ...loss.at(point) }
}

function withHessians({ rows, width }: WeightedDesign, loss: Loss, place: Place): Rung {
  const mostRows = 4096 + 64 * width
  const hessians = loss.hessians(place.point, mostRows)
  for (const block of rows > mostRows ? hessians : []) {
    const least = UNSEEN_CURVATURE * block[block.length - 1]
    for (let at = 0; at < block.length; at += width + 2) block[at] = Math.max(block[at], least)
  }
  return { ...place, hessians }
}

class PenalisedLoss implements Objective {
  readonly l1?: Float64Array
  readonly precondition?: (vector: Float64Array) => void
  /** The factor for each coefficient, which is 0 for an intercept. */
  readonly #l2: Float64Array
  #latest: Place

  constructor(
    private readonly design: WeightedDesign,
    private readonly loss: Loss,
    { l1, l2 }: Penalty,
    start: Place | Rung,
  ) {
    const forSlopes = (factor: number): Float64Array => {
      const factors = new Float64Array(start.point.length).fill(factor)
      for (let at = design.width; at < factors.length; at += design.width + 1) factors[at] = 0
      return factors
    }
    this.l1 = l1 > 0 ? forSlopes(l1) : undefined
    this.precondition = 'hessians' in start ? preconditioner(design, start.hessians, l2) : undefined
    this.#l2 = forSlopes(l2)
    this.#latest = start
  }

  visit(point: Float64Array): Place {
    if (point !== this.#latest.point) this.#latest = placeOf(this.loss, point)
    return this.#latest
  }

  value(point: Float64Array): number {
    let squares = 0
    for (let at = 0; at < point.length; at++) squares += this.#l2[at] * point[at] * point[at]
    return this.visit(point).value + squares / 2
  }

  gradient(point: Float64Array): Float64Array {
    const { width, intercept } = this.design
    const gradient = this.visit(point).gradient.slice()
    for (let at = 0; at < point.length; at++) gradient[at] += this.#l2[at] * point[at]
    if (!intercept) for (let at = width; at < point.length; at += width + 1) gradient[at] = 0
    return gradient
  }
}

/** Solves with each score's own block of the Hessian. */
function preconditioner(
  { width, intercept }: WeightedDesign,
  hessians: readonly Float64Array[],
  l2: number,
): (vector: Float64Array) => void {
  const factors = hessians.map((hessian) => {
    const block = hessian.slice()
    for (let feature = 0; feature < width; feature++) block[feature * (width + 2)] += l2
    return new Cholesky(block, width + 1, LEAST_CURVATURE)
  })
  return (vector) => {
    removeCommonPart(vector, width + 1)
    factors.forEach((factor, score) => {
      factor.solve(rowOf(vector, score, width + 1).subarray(0, intercept ? width + 1 : width))
    })
    removeCommonPart(vector, width + 1)
  }
}

/** A change that all classes share changes no probability, which the separate blocks cannot know. */
function removeCommonPart(vector: Float64Array, size: number): void {
  if (vector.length === size) return
  for (let first = 0; first < size; first++) {
    let sum = 0
    for (let at = first; at < vector.length; at += size) sum += vector[at]
    const mean = (sum * size) / vector.length
    for (let at = first; at < vector.length; at += size) vector[at] -= mean
  }
}
