import { Random } from '../../base/random.ts'
import type { Rows } from '../../base/rows.ts'
import type { Dataset } from '../../data/dataset.ts'
import type { Fold, FoldPlan } from '../fold.ts'
import { foldOf } from './assignment.ts'
import { dealGroups } from './by-group.ts'
import { dealRows, drawRows } from './by-row.ts'
import { TimeSplitter } from './by-time.ts'
import { checkClassSizes, checkFold, checkKeys } from './checks.ts'
import type { Validation } from './schema.ts'
import { strataOf } from './strata.ts'

/** The method that `validation` asks for, or else the one that suits the data. */
export function methodOf(dataset: Dataset, validation: Validation): Required<Validation>['method'] {
  if (validation.method) return validation.method
  if (splitsByTime(dataset, validation)) return 'walk_forward'
  return dataset.target.task === 'classification' ? 'stratified_kfold' : 'kfold'
}

/** Divides `rows`, which have a label and complete features, into folds and a holdout. */
export function planFolds(
  dataset: Dataset,
  rows: Rows,
  validation: Validation,
  seed: number,
): FoldPlan {
  const byTime = splitsByTime(dataset, validation)
  checkKeys(dataset, validation, byTime)
  if (!byTime && methodOf(dataset, validation) === 'stratified_kfold') {
    checkClassSizes(dataset, rows, validation.test_size ? 2 : validation.folds)
  }
  // The seed plays no part here, or a new seed would hold out rows that a search has already seen.
  const holdout =
    validation.holdout > 0
      ? splitOnce(dataset, rows, validation, validation.holdout, new Random('holdout'))
      : undefined
  if (holdout) checkFold(dataset, holdout, 'the holdout', rows.length)

  const { repeats } = validation
  const folds = Array.from({ length: repeats }, (_, repeat) =>
    foldsOfRepeat(dataset, holdout?.train ?? rows, validation, seed, repeat),
  ).flat()
  for (const [index, fold] of folds.entries()) {
    checkFold(dataset, fold, `fold ${index}`, rows.length)
  }
  return { folds, repeats, ...(holdout && { holdout }), rows, leaky: !!dataset.timeline && !byTime }
}

/** Splits a fold's training rows for early stopping, under the same rules as the holdout. */
export function holdBack(
  dataset: Dataset,
  rows: Rows,
  validation: Validation,
  fraction: number,
  random: Random,
): Fold {
  const fold = splitOnce(dataset, rows, validation, fraction, random)
  if (fold.train.length > 0 && fold.test.length > 0) return fold
  throw new Error(
    `${rows.length} training rows are too few to hold back ${fraction} of them; turn early stopping off`,
  )
}

function splitsByTime(dataset: Dataset, validation: Validation): boolean {
  return dataset.timeline !== undefined && !validation.shuffle
}

/** Shuffling a time series is the published studies' way, which knows no groups. */
function groupsOf(dataset: Dataset): Int32Array | undefined {
  return dataset.timeline ? undefined : dataset.groups
}

function splitOnce(
  dataset: Dataset,
  rows: Rows,
  validation: Validation,
  share: number,
  random: Random,
  stratify = true,
): Fold {
  if (splitsByTime(dataset, validation)) {
    return new TimeSplitter(dataset, rows, validation).tail(share)
  }
  const strata = strataOf(dataset.target, rows, stratify)
  const groups = groupsOf(dataset)
  const assignment = groups
    ? dealGroups(rows, groups, strata, [1 - share, share], random)
    : drawRows(rows, dataset.bar.length, strata, share, random)
  return foldOf(rows, assignment, 1)
}

function foldsOfRepeat(
  dataset: Dataset,
  rows: Rows,
  validation: Validation,
  seed: number,
  repeat: number,
): Fold[] {
  const random = new Random(seed, 'folds', repeat)
  const method = methodOf(dataset, validation)
  if (splitsByTime(dataset, validation)) {
    const splitter = new TimeSplitter(dataset, rows, validation)
    const jitter = repeat > 0 ? random : undefined
    return method === 'walk_forward' ? splitter.walkForward(jitter) : splitter.blocks(jitter)
  }
  const { folds, test_size: testSize } = validation
  const stratify = method === 'stratified_kfold'
  if (testSize) return [splitOnce(dataset, rows, validation, testSize, random, stratify)]

  const strata = strataOf(dataset.target, rows, stratify)
  const groups = groupsOf(dataset)
  const shuffler = validation.shuffle === false ? undefined : random
  const assignment = groups
    ? dealGroups(rows, groups, strata, new Array(folds).fill(1 / folds), shuffler)
    : dealRows(strata, folds, shuffler)
  return Array.from({ length: folds }, (_, fold) => foldOf(rows, assignment, fold))
}
