import * as z from 'zod'
import { InputError } from '../base/input-error.ts'
import { sum } from '../base/moments.ts'
import { suggest } from '../base/suggest.ts'
import type { Target } from '../data/dataset.ts'
import type { Training } from './model.ts'

export const classWeightSchema = z
  .union([z.literal('balanced'), z.record(z.string(), z.number().positive())])
  .nullable()
  .default(null)
  .describe('`balanced` gives each class the same total weight; a map gives a weight per label.')

export type ClassWeight = z.infer<typeof classWeightSchema>

/** A model's `check` for its `class_weight`. */
export function checkClassWeight(params: { class_weight: ClassWeight }, target: Target): void {
  const { class_weight: classWeight } = params
  if (classWeight === null) return
  if (target.task !== 'classification') {
    throw new InputError('class_weight needs a target with classes', ['class_weight'])
  }
  if (classWeight === 'balanced') return
  for (const label of Object.keys(classWeight)) {
    if (target.classes.includes(label)) continue
    const message = `the target has no class "${label}"${suggest(label, target.classes)}`
    throw new InputError(message, ['class_weight', label])
  }
}

/** Each row's own weight times its class's, indexed by row; undefined when all are 1. */
export function rowWeights(
  { target, rows, weights }: Training,
  classWeight: ClassWeight,
): Float64Array | undefined {
  if (classWeight === null) return weights
  const totals = new Float64Array(target.classes.length)
  for (const row of rows) totals[target.values[row]] += weights?.[row] ?? 1
  const share = sum(totals) / totals.filter((total) => total > 0).length
  const ofClass = target.classes.map((label, index) => {
    if (classWeight === 'balanced') return share / (totals[index] || share)
    return Object.hasOwn(classWeight, label) ? classWeight[label] : 1
  })
  const weighted = new Float64Array(target.values.length)
  for (const row of rows) weighted[row] = (weights?.[row] ?? 1) * ofClass[target.values[row]]
  return weighted
}
