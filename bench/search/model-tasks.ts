import { join } from 'node:path'
import { mean } from '../../src/base/moments.ts'
import { Random } from '../../src/base/random.ts'
import { Domain } from '../../src/search/domain.ts'
import type { Params } from '../../src/search/space.ts'
import { type DataName, loadData } from './datasets.ts'
import { shuffledFolds } from './folds.ts'
import { kept } from './kept.ts'
import { surrogateOf } from './surrogate.ts'
import { noise, type Task } from './task.ts'
import { type Metric, type Models, STUDY, Tuning } from './tuning.ts'

const MEASURED_SETS = 1000
const REPEATED_SETS = 30
const ROWS = 500
const FOLDS = 3

const BOOSTING = {
  n_estimators: { int: [20, 400], log: true },
  learning_rate: { float: [0.003, 1], log: true },
  max_depth: { int: [1, 10] },
  min_child_weight: { float: [0.1, 30], log: true },
  subsample: { float: [0.3, 1] },
  colsample_bytree: { float: [0.1, 1] },
  reg_lambda: { float: [0.001, 100], log: true },
} as const

const TREE = {
  max_depth: { int: [2, 32], log: true },
  max_features: { float: [0.05, 1] },
  min_samples_leaf: { int: [1, 50], log: true },
} as const

const FOREST = {
  ...TREE,
  n_estimators: { int: [5, 100], log: true },
  max_samples: { float: [0.1, 1] },
} as const

const LOGISTIC = { C: { float: [1e-4, 100], log: true } } as const
const CRITERION = { criterion: { choice: ['gini', 'entropy'] } } as const

const PROBLEMS: [name: string, DataName, Models, Metric, heldOut: boolean][] = [
  ['credit-study', 'credit', { gradientBoosting: STUDY }, 'log loss', false],
  ['generated-study', 'generated', { gradientBoosting: STUDY }, 'error rate', false],
  ['spambase-boosting', 'spambase', { gradientBoosting: BOOSTING }, 'log loss', false],
  ['housing-forest', 'housing', { randomForest: FOREST }, 'rmse', false],
  [
    'cancer-3-models',
    'cancer',
    { randomForest: FOREST, gradientBoosting: BOOSTING, decisionTree: TREE },
    'log loss',
    false,
  ],
  ['adult-study', 'adult', { gradientBoosting: STUDY }, 'log loss', true],
  [
    'letter-3-models',
    'letter',
    {
      decisionTree: { ...TREE, ...CRITERION },
      logisticRegression: LOGISTIC,
      randomForest: { ...FOREST, ...CRITERION },
    },
    'error rate',
    true,
  ],
]

interface Measurements {
  readonly sets: { params: Params; loss: number }[]
  /** The standard deviation of a good set's loss over the model's own seeds. */
  readonly noise: number
}

/** Model tuning, with a surrogate of real cross-validated losses in the place of each fit. */
export async function modelTasks(dataFolder: string, keptFolder: string): Promise<Task[]> {
  const tasks: Task[] = []
  for (const [name, data, models, metric, heldOut] of PROBLEMS) {
    const folds = shuffledFolds(ROWS, FOLDS)
    const tuning = new Tuning(loadData(data, dataFolder, 0, ROWS), models, metric, folds)
    const domain = new Domain(tuning.space)
    const measured = await kept(join(keptFolder, `${name}.json`), () => measure(tuning, domain))
    const inputsOf = (params: Params): number[] =>
      domain.encode(params).map((coordinate) => (Number.isNaN(coordinate) ? -1 : coordinate))
    const surrogate = surrogateOf(
      measured.sets.map(({ params, loss }) => ({ inputs: inputsOf(params), loss })),
    )
    tasks.push({
      name,
      heldOut,
      space: tuning.space,
      cost: tuning.cost,
      objective: (seed) => (params) =>
        surrogate(inputsOf(params)) + measured.noise * noise(seed, params),
    })
  }
  return tasks
}

function measure(tuning: Tuning, domain: Domain): Measurements {
  const random = new Random('measure')
  const sets = Array.from({ length: MEASURED_SETS }, () => domain.decode(domain.build(random)))
    .map((params) => ({ params, loss: tuning.loss(params) }))
    .sort((a, b) => a.loss - b.loss)
  const gaps = sets
    .slice(0, REPEATED_SETS)
    .map(({ params }) => tuning.loss(params, 1) - tuning.loss(params, 2))
  return { sets, noise: Math.sqrt(mean(gaps.map((gap) => gap ** 2)) / 2) }
}
