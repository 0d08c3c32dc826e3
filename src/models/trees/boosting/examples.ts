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
  const { rows, target } = training
  const stride = 8 * kept.length
  const weights = weightsOf(training, params.class_weight, kernel.floats('weights', stride))
  if (params.scale_pos_weight !== 1) {
    for (let at = 0; at < rows.length; at++)
      if (target.values[rows[at]] === 1) weights[at] *= params.scale_pos_weight
  }
  const mean = meanLabel(training, weights, kept)
  const classes = target.classes.length
  // Margins have 32 bits, which a large mean would use up.
  writeLabels(training, classes === 0 ? mean : 0, kernel.floats('labels', stride))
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

function writeLabels(
  { rows, target: { values } }: Training,
  less: number,
  into: Float32Array,
): void {
  for (let at = 0; at < rows.length; at++) into[at] = values[rows[at]] - less
}
