import type { Case } from '../case.ts'
import { type Replay, replayed } from '../replay.ts'
import { generated, LETTER, publicFile, STUDY_SIZE } from '../sources.ts'

/** The space that the NVDA sentiment study searches. */
export const STUDY_SPACE = {
  learning_rate: { float: [0.005, 0.5] },
  max_depth: { int: [3, 20] },
  n_estimators: { int: [50, 1000] },
  colsample_bytree: { float: [0.3, 1] },
  reg_alpha: { float: [1e-8, 10], log: true },
  reg_lambda: { float: [1e-8, 10], log: true },
  subsample: { float: [0.5, 1] },
  min_child_weight: { int: [1, 5] },
}

/** For larger tables: the same, with fewer and smaller trees. */
export const USUAL_SPACE = {
  ...STUDY_SPACE,
  learning_rate: { float: [0.02, 0.3], log: true },
  max_depth: { int: [3, 10] },
  n_estimators: { int: [50, 300] },
  reg_lambda: { float: [0.1, 10], log: true },
}

const study = {
  work: "boosting, the study's space, 20 features",
  source: STUDY_SIZE,
  sections: { models: { gradient_boosting: STUDY_SPACE } },
  validation: { folds: 10 },
  peers: ['XGBoost'],
} as const

function usual(space: object = {}): Pick<Replay, 'sections' | 'validation' | 'peers' | 'target'> {
  return {
    sections: { models: { gradient_boosting: { ...USUAL_SPACE, ...space } } },
    validation: { folds: 5 },
    peers: ['XGBoost', 'LightGBM'],
    target: 4,
  }
}

const large = { source: generated(200_000, 50), validation: { folds: 3 }, target: 2.5 }

export const boostingCases: Record<string, Case> = {
  'study-24': replayed({ ...study, trials: 24, target: 4 }),
  'study-100': replayed({ ...study, trials: 100, target: 10 }),
  'boosting-20k': replayed({
    ...usual(),
    work: 'boosting, 30 features',
    source: generated(20_000, 30),
    trials: 10,
  }),
  'boosting-adult': replayed({
    ...usual(),
    work: 'boosting, adult',
    source: publicFile('tabular/adult.csv', { class: 'income' }),
    extras: () => ({ read: { skipinitialspace: true, na_values: '?' } }),
    trials: 16,
  }),
  'boosting-letter': replayed({
    ...usual(),
    work: 'boosting, letter',
    source: LETTER,
    validation: { folds: 3 },
    trials: 5,
  }),
  'boosting-housing': replayed({
    ...usual(),
    work: 'boosting, housing',
    source: publicFile('tabular/california_housing.csv', { value: 'median_house_value' }),
    trials: 18,
  }),
  'boosting-wide': replayed({
    ...usual({ n_estimators: { int: [30, 80] } }),
    work: 'boosting, 1,000 features',
    source: generated(3000, 1000),
    validation: { folds: 3 },
    trials: 4,
    target: 2,
  }),
  'boosting-gaps': replayed({
    ...usual({ n_estimators: { int: [30, 120] } }),
    work: 'boosting, 30 features with 30% missing, 4 classes',
    source: generated(30_000, 30, { missing: 0.3, classes: 4 }),
    validation: { folds: 3 },
    trials: 3,
    target: 2,
  }),
  'boosting-shallow': replayed({
    ...usual({ max_depth: { int: [3, 6] } }),
    ...large,
    work: 'boosting, 50 features, depth 3 to 6',
    trials: 4,
  }),
  'boosting-deep': replayed({
    ...usual({ max_depth: { int: [10, 14] }, n_estimators: { int: [50, 150] } }),
    ...large,
    work: 'boosting, 50 features, depth 10 to 14',
    trials: 3,
  }),
}
