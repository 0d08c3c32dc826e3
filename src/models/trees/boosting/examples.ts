import type { Training } from '../../model.ts'
import { examplesOf } from '../grower.ts'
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
  const classes = training.target.classes.length
  const { labels, weights } = examplesOf(training, params.class_weight)
  if (params.scale_pos_weight !== 1) {
    for (let at = 0; at < labels.length; at++)
      if (labels[at] === 1) weights[at] *= params.scale_pos_weight
  }
  const mean = weightedMean(labels, weights, learners)
  const padded = { labels: new Float32Array(stride), weights: new Float32Array(stride) }
  padded.weights.set(weights)
  if (classes === 0) {
    // Margins have 32 bits, which a large mean would use up.
    for (let at = 0; at < labels.length; at++) padded.labels[at] = labels[at] - mean
    return { ...padded, objective: OBJECTIVES.squaredError, base: mean, baseMargin: 0 }
  }
  padded.labels.set(labels)
  if (classes > 2) return { ...padded, objective: OBJECTIVES.softmax, base: 0, baseMargin: 0 }
  // One Newton step from a margin of 0.
  const base = Math.fround(4 * (mean - 0.5))
  return { ...padded, objective: OBJECTIVES.logistic, base, baseMargin: base }
}

function weightedMean(values: Float64Array, weights: Float64Array, rows: RowSet): number {
  let sum = 0
  let weight = 0
  for (let at = 0; at < values.length; at++) {
    sum += bitAt(rows, at) * weights[at] * values[at]
    weight += bitAt(rows, at) * weights[at]
  }
  return sum / weight
}
