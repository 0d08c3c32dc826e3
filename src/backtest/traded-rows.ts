// Whether a row gets a label depends on what follows it: a ticker that ends leaves its last bars
// without one. So a strategy trades unlabelled rows too, though no other metric can score them.

import { countAtMost, countBelow } from '../base/ranks.ts'
import { gather, type Rows, range } from '../base/rows.ts'
import { type Dataset, hasLabel, type Target } from '../data/dataset.ts'
import type { Fold, FoldPlan } from '../evaluate/fold.ts'
import { timesOf } from '../evaluate/splits/by-time.ts'
import { byRepeat, type Predicted } from '../evaluate/splits/pool.ts'

/** The plan with each of the `unlabelled` rows in the test block whose time it falls in, or follows. */
export function tradedPlanOf(dataset: Dataset, plan: FoldPlan, unlabelled: Rows): FoldPlan {
  const { timeline, bar } = dataset
  // Shuffled folds are no blocks of time.
  if (!timeline || plan.leaky) return plan
  const times = timesOf(dataset, unlabelled)
  const startOf = ({ test }: Fold): number => countBelow(times, timeline.time[bar[test[0]]])
  const endOf = ({ test }: Fold): number =>
    countAtMost(times, timeline.time[bar[test[test.length - 1]]])
  const widened = (fold: Fold, next?: Fold): Fold =>
    withTestRows(fold, unlabelled.subarray(startOf(fold), next ? startOf(next) : endOf(fold)))
  return {
    ...plan,
    folds: byRepeat(plan.folds, plan.repeats).flatMap((folds) =>
      folds.map((fold, at) => widened(fold, folds[at + 1])),
    ),
    holdout: plan.holdout && widened(plan.holdout),
  }
}

/** Those of some predictions that can be scored. */
export function labelledOf(target: Target, { rows, predictions }: Predicted): Predicted {
  if (rows.every((row) => hasLabel(target, row))) return { rows, predictions }
  const kept = range(0, rows.length).filter((at) => hasLabel(target, rows[at]))
  return {
    rows: kept.map((at) => rows[at]),
    predictions: gather(predictions, kept, predictions.length / rows.length),
  }
}

function withTestRows(fold: Fold, added: Rows): Fold {
  if (added.length === 0) return fold
  const test = new Int32Array(fold.test.length + added.length)
  test.set(fold.test)
  test.set(added, fold.test.length)
  return { train: fold.train, test: test.sort() }
}
