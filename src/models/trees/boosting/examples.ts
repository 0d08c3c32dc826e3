import type { Training } from '../../model.ts'
import { weightsOf } from '../grower.ts'
import type { TreeKernel } from '../tree-kernel.ts'
import { bitAt, type RowSet } from './row-sets.ts'
import type { BoostingParams } from './schema.ts'

const OBJECTIVES = { squaredError: 0, logistic: 1, softmax: 2 }

/** Gives the kernel its objective, labels and weights. Returns the margin that XGBoost 2.1 starts from. */
export function setExamples(
  kernel: TreeKernel<unknown>,
  training: Training,
  params: BoostingParams,
  kept: RowSet,
): number {
  const { rows, target, cache, key } = training
  const stride = 8 * kept.length
  const weights = weightsOf(training, params.class_weight, kernel.floats('weights', stride))
  if (params.scale_pos_weight !== 1) {
    for (let at = 0; at < rows.length; at++)
      if (target.values[rows[at]] === 1) weights[at] *= params.scale_pos_weight
  }
  const classes = target.classes.length
  const heldBack = params.early_stopping_rounds ? params.validation_fraction : 0
  // Only with classes can a trial change the weights.
  const mean =
    classes === 0
      ? cache.get(`${key}/mean label/${heldBack}`, () => meanLabel(training, weights, kept))
      : meanLabel(training, weights, kept)
  // Margins have 32 bits, which a large mean would use up.
  const centre = classes === 0 ? mean : 0
  kernel.set({
    labels: cache.get(`${key}/labels/${centre}`, () => labelsOf(training, centre, stride)),
  })
  const objective = objectiveFor(classes)
  // One Newton step from a margin of 0.
  const baseMargin = objective === OBJECTIVES.logistic ? Math.fround(4 * (mean - 0.5)) : 0
  kernel.set({ objective, baseMargin })
  return classes === 0 ? mean : baseMargin
}

function objectiveFor(classes: number): number {
  if (classes === 0) return OBJECTIVES.squaredError
  return classes > 2 ? OBJECTIVES.softmax : OBJECTIVES.logistic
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

function labelsOf(
  { rows, target: { values } }: Training,
  less: number,
  stride: number,
): Float32Array {
  const labels = new Float32Array(stride)
  for (let at = 0; at < rows.length; at++) labels[at] = values[rows[at]] - less
  return labels
}
