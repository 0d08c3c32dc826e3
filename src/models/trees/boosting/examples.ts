import type { Training } from '../../model.ts'
import { weightsOf } from '../grower.ts'
import type { Settings } from '../tree-kernel.ts'
import { bitAt, type RowSet } from './row-sets.ts'
import type { BoostingParams } from './schema.ts'

const OBJECTIVES = { squaredError: 0, logistic: 1, softmax: 2 }

/** The objective with its labels and weights, and the margin that XGBoost 2.1 starts from. */
export function examplesFor(
  training: Training,
  params: BoostingParams,
  learners: RowSet,
  stride: number,
): Settings & { base: number } {
  const { rows, target } = training
  const classes = target.classes.length
  const weights = weightsOf(training, params.class_weight, new Float32Array(stride))
  if (params.scale_pos_weight !== 1) {
    for (let at = 0; at < rows.length; at++)
      if (target.values[rows[at]] === 1) weights[at] *= params.scale_pos_weight
  }
  const mean = meanLabel(training, weights, learners)
  // Margins have 32 bits, which a large mean would use up.
  const examples = { labels: labelsLess(classes === 0 ? mean : 0, training, stride), weights }
  if (classes === 0)
    return { ...examples, objective: OBJECTIVES.squaredError, base: mean, baseMargin: 0 }
  if (classes > 2) return { ...examples, objective: OBJECTIVES.softmax, base: 0, baseMargin: 0 }
  // One Newton step from a margin of 0.
  const base = Math.fround(4 * (mean - 0.5))
  return { ...examples, objective: OBJECTIVES.logistic, base, baseMargin: base }
}

function meanLabel(
  { rows, target: { values } }: Training,
  weights: Float32Array,
  of: RowSet,
): number {
  let sum = 0
  let total = 0
  for (let at = 0; at < rows.length; at++) {
    const weight = bitAt(of, at) * weights[at]
    sum += weight * values[rows[at]]
    total += weight
  }
  return sum / total
}

function labelsLess(
  offset: number,
  { rows, target: { values } }: Training,
  stride: number,
): Float32Array {
  const labels = new Float32Array(stride)
  for (let at = 0; at < rows.length; at++) labels[at] = values[rows[at]] - offset
  return labels
}
