import type { Cache } from '../../base/cache.ts'
import { addScaled, largestMagnitude } from '../../base/vectors.ts'
import { type Limits, minimise } from '../numeric/minimise.ts'
import { fitFromLadder } from './ladder.ts'
import { type Labels, Loss } from './loss.ts'
import { firstVisit, PenalisedLoss, type Visit } from './penalised-loss.ts'
import type { Penalty } from './penalty.ts'
import { leadingComponent } from './preconditioners.ts'
import { proximalNewton } from './proximal-newton.ts'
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

/** With more features, a Hessian costs more than the passes that it saves. */
const WIDEST_HESSIAN = 256
/**
 * Among correlated features, proximal Newton steps reach a minimum that L-BFGS takes thousands of
 * steps to. But they hold three more copies of the design, which a tall table cannot spare.
 */
const MOST_COPIED_VALUES = 2 ** 22
/** No rung has a smaller L2 penalty than 10 to the minus this. */
const LAST_DECADE = 7
/** A wide table's rungs are so many decades apart. */
const WIDE_SPACING = 0.5
const RUNG_LIMITS: Limits = { max_iter: 30, tol: 1e-4 }
/** A sample may miss a rare feature, so each gets at least this share of the intercept's curvature. */
const UNSEEN_CURVATURE = 0.01

/**
 * Minimises the mean log loss plus a penalty, over a row of coefficients for each score.
 *
 * Most fits start from a rung: a rough fit with a fixed penalty nearby, which trials share. A rung
 * depends on the fold alone, so no result depends on which trials came first.
 */
export function minimiseLogLoss(
  classification: Classification,
  penalty: Penalty,
  limits: Limits,
): Float64Array {
  const { design, labels } = classification
  const isWide = design.width > WIDEST_HESSIAN
  if (penalty.l1 > 0) {
    const isSmall = design.tiles.length + design.entries.length <= MOST_COPIED_VALUES
    if (labels.scores === 1 && (isWide || isSmall)) {
      return byProximalNewton(classification, penalty, limits)
    }
    return descend(classification, emptyFit(classification), penalty, limits).point
  }
  const decade = Math.min(LAST_DECADE, -Math.log10(penalty.l2))
  if (isWide) return fromBetweenRungs(classification, decade, penalty, limits)
  const rung = narrowRung(classification, Math.max(0, Math.round(decade)))
  return descend(classification, rung, penalty, limits).point
}

/** Coefficients change smoothly with the penalty's `decade`, so the line between two rungs lies near. */
function fromBetweenRungs(
  classification: Classification,
  decade: number,
  penalty: Penalty,
  limits: Limits,
): Float64Array {
  const { design, labels } = classification
  const nearest = Math.round(decade / WIDE_SPACING) * WIDE_SPACING
  const rung = wideRung(classification, nearest)
  const other = wideRung(classification, nearest + Math.sign(decade - nearest) * WIDE_SPACING)
  const share = Math.abs(decade - nearest) / WIDE_SPACING
  const start = new Float64Array(rung.point.length)
  addScaled(start, 1 - share, rung.point)
  addScaled(start, share, other.point)
  const own = tightened(limits, penalty.l2 * largestMagnitude(rung.point))
  return minimise(new PenalisedLoss(design, labels, penalty, rung), start, own)
}

function descend(
  { design, labels }: Classification,
  from: Visit,
  penalty: Penalty,
  limits: Limits,
): Visit {
  const objective = new PenalisedLoss(design, labels, penalty, from)
  return objective.visit(minimise(objective, from.point, limits))
}

function emptyFit({ key, cache, design, labels, start }: Classification): Visit {
  return cache.get(`${key}/empty`, () => firstVisit(design, labels, start))
}

function byProximalNewton(
  classification: Classification,
  penalty: Penalty,
  limits: Limits,
): Float64Array {
  const { key, cache, design, labels, start } = classification
  const top = largestMagnitude(emptyFit(classification).gradient)
  const fit = (from: Float64Array, own: Penalty, ownLimits: Limits): Float64Array =>
    proximalNewton(cache, design, labels, from, own, ownLimits)
  const path = { key, cache, top, empty: (): Float64Array => start, fit }
  return fitFromLadder(path, penalty, tightened(limits, penalty.l1))
}

/**
 * Penalties whose slopes lie within a loose tolerance still give different fits. So
 * that a rung does not pass for them, the tolerance shrinks with that slope, to a tenth at most.
 */
function tightened({ max_iter, tol }: Limits, ofPenalty: number): Limits {
  return { max_iter, tol: Math.max(tol / 10, Math.min(tol, ofPenalty / 25)) }
}

/** It starts from no other rung, so that a fold's only trial pays for just two. */
function wideRung(classification: Classification, decade: number): Visit {
  const { key, cache, design } = classification
  return cache.get(`${key}/rung ${decade}`, () => {
    const empty = emptyFit(classification)
    const leading = cache.get(`${key}/leading`, () => leadingComponent(design, empty.gradient))
    return { ...roughFit(classification, { ...empty, leading }, decade), leading }
  })
}

/** It starts from the rung before. With the Hessian there, a fit takes only a few passes. */
function narrowRung(classification: Classification, decade: number): Visit {
  return classification.cache.get(`${classification.key}/rung ${decade}`, () => {
    if (decade === 0) return withHessians(classification, emptyFit(classification))
    const before = narrowRung(classification, decade - 1)
    const visit = roughFit(classification, before, decade)
    return visit.point === before.point ? before : withHessians(classification, visit)
  })
}

function roughFit(classification: Classification, from: Visit, decade: number): Visit {
  return descend(classification, from, { l1: 0, l2: 10 ** -decade }, RUNG_LIMITS)
}

function withHessians({ design, labels }: Classification, visit: Visit): Visit {
  const { rows, width } = design
  const mostRows = 4096 + 64 * width
  const hessians = new Loss(design, labels).hessians(visit.point, mostRows)
  for (const block of rows > mostRows ? hessians : []) {
    const least = UNSEEN_CURVATURE * block[block.length - 1]
    for (let at = 0; at < block.length; at += width + 2) block[at] = Math.max(block[at], least)
  }
  return { ...visit, hessians }
}
