import type { Case } from '../case.ts'
import type { Sections } from '../foldwise.ts'
import { reviews, wideTable } from '../generate.ts'
import { replayed, SAME_STOP } from '../replay.ts'
import type { Source } from '../sources.ts'

const COMMON = { peers: ['scikit-learn'], target: 2, validation: { folds: 5 } } as const

/** From a penalty that leaves hardly a feature down to a hundredth of it, as glmnet's path runs. */
const ALPHA = { float: [0.003, 0.3], log: true }

const wideNumbers: Source = async (bench) => ({
  data: { path: await wideTable(3000, (y) => y)(bench, bench.rows(1000)) },
  target: { value: 'y' },
})

const wideClasses: Source = async (bench) => ({
  data: { path: await wideTable(3000, (y) => Number(y > 0))(bench, bench.rows(1000)) },
  target: { class: 'y' },
})

const words: Source = async (bench) => ({
  data: { path: await reviews(bench, bench.rows(20_000)) },
  target: { class: 'y' },
  features: { words: { type: 'bag_of_words', of: 'text', min_df: 2 } },
})

const wordsToNumbers: Source = async (bench) => ({
  ...(await words(bench)),
  target: { value: 'y' },
})

/** Each side stops at its own default tolerance, and ours is the tighter. */
function onWideTable(work: string, models: Sections, trials: number): Case {
  const sections = { models, objective: 'rmse' }
  return replayed({
    ...COMMON,
    work: `${work}, 3,000 features`,
    source: wideNumbers,
    sections,
    trials,
  })
}

function logistic(work: string, source: Source, params: Sections, trials: number): Case {
  const models = { logistic_regression: { ...params, ...SAME_STOP } }
  return replayed({ ...COMMON, work, source, sections: { models }, trials })
}

/** Linear models with more features than rows. */
export const linearCases: Record<string, Case> = {
  'lasso-wide': onWideTable('lasso', { lasso: { alpha: ALPHA } }, 200),
  'elastic-net-wide': onWideTable(
    'elastic net',
    { elastic_net: { alpha: ALPHA, l1_ratio: { float: [0.1, 1] } } },
    120,
  ),
  'ridge-wide': onWideTable('ridge', { ridge: { alpha: { float: [0.1, 1e5], log: true } } }, 1000),
  'ridge-words': replayed({
    ...COMMON,
    work: 'ridge, a bag of words',
    source: wordsToNumbers,
    sections: { models: { ridge: { alpha: { float: [1, 1e6], log: true } } }, objective: 'rmse' },
    trials: 100,
  }),
  'logistic-wide': logistic(
    'L2 logistic regression, 3,000 features',
    wideClasses,
    { C: { float: [1e-5, 1], log: true } },
    400,
  ),
  'logistic-words': logistic(
    'L2 logistic regression, a bag of words',
    words,
    { C: { float: [1e-5, 0.1], log: true } },
    100,
  ),
  'logistic-words-l1': logistic(
    'L1 logistic regression, a bag of words',
    words,
    { C: { float: [1e-3, 1], log: true }, l1_ratio: 1 },
    50,
  ),
}
