import type { Case } from '../case.ts'
import { replayed, SAME_STOP } from '../replay.ts'
import { generated, LETTER, STUDY_SIZE } from '../sources.ts'

const TREE = { max_depth: { int: [3, 20] }, min_samples_leaf: { int: [1, 20], log: true } }
const ADABOOST = { learning_rate: { float: [0.05, 1], log: true }, max_depth: { int: [1, 3] } }

const ensemble = { peers: ['scikit-learn'], target: 8 } as const
const small = { ...ensemble, source: STUDY_SIZE, validation: { folds: 10 } }
const large = { ...ensemble, source: generated(50_000, 30), validation: { folds: 3 } }
const single = { peers: ['scikit-learn'], target: 2, validation: { folds: 5 } } as const

// A tree gives some rows a probability of 0, where a log loss would hang on how it is clipped.
const forest = (trees: number[]): Record<string, unknown> => ({
  models: { random_forest: { ...TREE, n_estimators: { int: trees } } },
  objective: 'brier',
})

const adaboost = (trees: number[]): Record<string, unknown> => ({
  models: { adaboost: { ...ADABOOST, n_estimators: { int: trees } } },
  objective: 'accuracy',
})

const logistic = {
  models: {
    logistic_regression: { C: { float: [1e-4, 100], log: true }, ...SAME_STOP },
  },
}

/** scikit-learn's models of a plain table. */
export const tableCases: Record<string, Case> = {
  'forest-small': replayed({
    ...small,
    work: 'random forest, 20 features',
    sections: forest([50, 300]),
    trials: 16,
  }),
  'forest-large': replayed({
    ...large,
    work: 'random forest, 30 features',
    sections: forest([50, 100]),
    trials: 3,
  }),
  'adaboost-small': replayed({
    ...small,
    work: 'AdaBoost, 20 features',
    sections: adaboost([50, 200]),
    trials: 8,
  }),
  'adaboost-large': replayed({
    ...large,
    work: 'AdaBoost, 30 features',
    sections: adaboost([25, 50]),
    trials: 2,
  }),
  tree: replayed({
    ...single,
    work: 'decision tree, 30 features',
    source: generated(20_000, 30),
    sections: { models: { decision_tree: TREE }, objective: 'brier' },
    trials: 36,
  }),
  logistic: replayed({
    ...single,
    work: 'logistic regression, 50 features',
    source: generated(200_000, 50),
    sections: logistic,
    trials: 50,
  }),
  'logistic-letter': replayed({
    ...single,
    work: 'logistic regression, letter',
    source: LETTER,
    sections: logistic,
    trials: 36,
  }),
}
