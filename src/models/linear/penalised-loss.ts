import { roundUp } from '../../base/vectors.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import type { Objective } from '../numeric/minimise.ts'
import { type Evaluation, type Labels, Loss } from './loss.ts'
import type { Penalty } from './penalty.ts'
import { byHessians, byLoss, type Component, factorsOf } from './preconditioners.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** Coefficients with the unpenalised loss there. */
export interface Visit extends Evaluation {
  /** If they are known, each score's own block of the Hessian. */
  readonly hessians?: readonly Float64Array[]
  /** On a wide table, what is known in their place. */
  readonly leading?: Component
}

/** With fewer dense columns, keeping the rows' scores costs what 32 bits save. */
const FEWEST_STEPPED_COLUMNS = 256

export function firstVisit(design: WeightedDesign, labels: Labels, point: Float64Array): Visit {
  const loss = new Loss(design, labels)
  if (design.columns < FEWEST_STEPPED_COLUMNS) return visitOf(design, loss.at(point))
  const zeros = new Float64Array(labels.scores * roundUp(design.rows, TILE_ROWS))
  return visitOf(design, loss.after(new Float64Array(point.length), zeros, point))
}

function visitOf({ width, intercept }: WeightedDesign, evaluation: Evaluation): Visit {
  const { gradient } = evaluation
  if (!intercept) for (let at = width; at < gradient.length; at += width + 1) gradient[at] = 0
  return evaluation
}

/** A loss plus a penalty, as `minimise` takes it. It makes no pass over the rows at `start`. */
export class PenalisedLoss implements Objective {
  readonly l1?: Float64Array
  readonly l2: Float64Array
  readonly preconditioner: Objective['preconditioner']
  /** It takes the kernel, but not before a pass is needed. */
  #loss?: Loss
  #latest: Visit
  /** Steps start here, so that the rounding of one that went too far is not kept. */
  #accepted: Visit

  constructor(
    private readonly design: WeightedDesign,
    private readonly labels: Labels,
    { l1, l2 }: Penalty,
    start: Visit,
  ) {
    const { point, value, hessians, leading } = start
    const size = design.width + 1
    const scores = point.length / size
    if (l1 > 0) this.l1 = factorsOf(scores, size, l1, 0)
    else if (hessians) this.preconditioner = byHessians(design, hessians, l2)
    else if (leading) this.preconditioner = byLoss(leading, scores, value, l2)
    this.l2 = factorsOf(scores, size, l2, 0)
    this.#latest = start
    this.#accepted = start
  }

  visit(point: Float64Array): Visit {
    if (point === this.#latest.point) return this.#latest
    this.#loss ??= new Loss(this.design, this.labels)
    const { point: from, scores } = this.#accepted
    const evaluation = scores ? this.#loss.after(from, scores, point) : this.#loss.at(point)
    this.#latest = visitOf(this.design, evaluation)
    return this.#latest
  }

  value(point: Float64Array): number {
    return this.visit(point).value
  }

  gradient(point: Float64Array): Float64Array {
    this.#accepted = this.visit(point)
    return this.#accepted.gradient
  }
}
