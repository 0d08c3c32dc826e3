import { Cache } from '../../src/base/cache.ts'
import { mean } from '../../src/base/moments.ts'
import { Random } from '../../src/base/random.ts'
import type { Fold } from '../../src/evaluate/fold.ts'
import { logisticRegression } from '../../src/models/linear/logistic-regression.ts'
import type { Model } from '../../src/models/model.ts'
import { decisionTree } from '../../src/models/trees/decision-tree.ts'
import { gradientBoosting } from '../../src/models/trees/gradient-boosting.ts'
import { randomForest } from '../../src/models/trees/random-forest.ts'
import { canonical } from '../../src/search/distribution.ts'
import type { Distribution, Params, Space, Value } from '../../src/search/space.ts'
import { trainingOf } from '../../test/models/training.ts'
import type { Data } from './datasets.ts'

const MODELS = { gradientBoosting, randomForest, decisionTree, logisticRegression }

type Ranges = Readonly<Record<string, Distribution>>
/** The ranges to search, for each model that the search may choose. */
export type Models = Partial<Record<keyof typeof MODELS, Ranges>>
export type Metric = 'error rate' | 'log loss' | 'rmse'

/** The ranges of the published NVDA study. */
export const STUDY: Ranges = {
  learning_rate: { float: [0.005, 0.5] },
  n_estimators: { int: [50, 1000] },
  max_depth: { int: [3, 20] },
  min_child_weight: { int: [1, 5] },
  subsample: { float: [0.5, 1] },
  colsample_bytree: { float: [0.3, 1] },
  reg_alpha: { float: [1e-8, 10], log: true },
  reg_lambda: { float: [1e-8, 10], log: true },
}

/** Foldwise's own models, cross-validated on a small table. */
export class Tuning {
  readonly space: Space
  readonly #cache = new Cache()
  readonly #names: string[]

  constructor(
    readonly data: Data,
    models: Models,
    readonly metric: Metric,
    readonly folds: readonly Fold[],
  ) {
    this.#names = Object.keys(models)
    const several = this.#names.length > 1
    const dimensions = Object.entries(models).flatMap(([model, ranges]) => {
      const defaults = modelNamed(model).schema.parse({}) as Record<string, Value>
      return Object.entries(ranges).map(([key, distribution]) => ({
        name: `${model}.${key}`,
        distribution,
        start: defaults[key],
        when: several ? { name: 'model', is: model } : undefined,
      }))
    })
    const choice = { name: 'model', distribution: { choice: this.#names } }
    this.space = several ? [choice, ...dimensions] : dimensions
  }

  /** The model's own estimate of one fit's time. */
  readonly cost = (params: Params): number => {
    const { model, own } = this.#resolve(params)
    const { target, features } = this.data
    return model.cost?.(own, target.values.length, features.names.length) ?? 1
  }

  /** The model's randomness follows the parameters, as it follows the trial in a sweep. */
  foldLoss(params: Params, fold: number, seed = 0): number {
    const { features, target } = this.data
    const { model, own } = this.#resolve(params)
    const { train, test: rows } = this.folds[fold]
    const training = trainingOf(features, target, {
      rows: train,
      key: `fold ${fold}`,
      cache: this.#cache,
      random: new Random(seed, fold, canonical(params)),
    })
    const predictions = model.predict(model.fit(training, own), { features, rows })
    const width = predictions.length / rows.length
    const losses = [...rows].map((row, at) =>
      rowLoss(this.metric, predictions.subarray(at * width, (at + 1) * width), target.values[row]),
    )
    return this.metric === 'rmse' ? Math.sqrt(mean(losses)) : mean(losses)
  }

  loss(params: Params, seed = 0): number {
    return mean(this.folds.map((_, fold) => this.foldLoss(params, fold, seed)))
  }

  #resolve({ model: name = this.#names[0], ...rest }: Params): { model: Model; own: unknown } {
    const model = modelNamed(String(name))
    const entries = Object.entries(rest).map(([key, value]) => [key.split('.')[1], value])
    return { model, own: model.schema.parse(Object.fromEntries(entries)) }
  }
}

function modelNamed(name: string): Model {
  return MODELS[name as keyof typeof MODELS] as Model
}

function rowLoss(metric: Metric, predicted: Float64Array, label: number): number {
  if (metric === 'rmse') return (predicted[0] - label) ** 2
  if (metric === 'log loss') return -Math.log(Math.max(1e-15, predicted[label]))
  return Number(predicted.indexOf(Math.max(...predicted)) !== label)
}
