import type { Dataset } from '../data/dataset.ts'
import type { FoldPlan } from '../evaluate/fold.ts'
import type { Matrix } from '../features/matrix.ts'
import { giveaways } from './giveaways.ts'

const MOST_FEATURES_NAMED = 3
const SHUFFLED =
  'The folds are shuffled on a time series, so models train on the neighbours and the future of their test rows. Remove validation.shuffle for scores that can be believed.'

/** Sentences about the choices that flatter every score of a sweep. */
export function cautionsOf(dataset: Dataset, plan: FoldPlan): string[] {
  return [...(plan.leaky ? [SHUFFLED] : []), ...dataset.cautions]
}

/** Sentences about those of a trial's features that give the target away on the search rows. */
export function featureCautions({ target }: Dataset, plan: FoldPlan, features: Matrix): string[] {
  const suspects = giveaways(target, features, plan.holdout?.train ?? plan.rows)
  const cautions = suspects
    .slice(0, MOST_FEATURES_NAMED)
    .map(
      (name) =>
        `The feature "${name}" all but equals the target. Check that it is known before the target is.`,
    )
  const unnamed = suspects.length - cautions.length
  if (unnamed > 0) cautions.push(`The same holds for ${unnamed} more of the features.`)
  return cautions
}
