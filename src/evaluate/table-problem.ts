import { SAME_ROOM } from '../backtest/room.ts'
import { simulate } from '../backtest/simulate.ts'
import { labelledOf } from '../backtest/traded-rows.ts'
import { backtestTrial, type TrialBacktest } from '../backtest/trial.ts'
import { Cache, type Parcels } from '../base/cache.ts'
import { onceInARow } from '../base/once-per.ts'
import { unpack } from '../base/pack.ts'
import { Random } from '../base/random.ts'
import type { Rows } from '../base/rows.ts'
import type { Dataset } from '../data/dataset.ts'
import type { Catalog } from '../experiment/catalog.ts'
import type { Objective, TableExperiment } from '../experiment/experiment.ts'
import { type Pipeline, pipelineOf } from '../experiment/pipeline.ts'
import { spaceOf, withLeastFeatures } from '../experiment/space.ts'
import { type FittedFeatures, fitFeatures, type NamedRows } from '../features/build.ts'
import type { Matrix } from '../features/matrix.ts'
import type { Curves, Model, Query } from '../models/model.ts'
import { servingAllOutputs } from '../models/per-output.ts'
import type { Params, Space } from '../search/space.ts'
import { chronologyOf, pastOf } from './chronology.ts'
import type { FoldPlan } from './fold.ts'
import { type Decision, decisionSchema } from './metrics/decision.ts'
import type { Scoring } from './metrics/metric.ts'
import { defaultObjective, metricsFor, objectiveMetric } from './metrics/registry.ts'
import { scoreFold } from './metrics/score.ts'
import { type Plans, packPlans } from './plans.ts'
import type { FoldContext, FoldResult, Problem, Trial } from './problem.ts'
import type { Metrics } from './result.ts'
import { holdBack } from './splits/plan.ts'
import { type FoldOverlap, overlapOf } from './standard-error.ts'

export type TableScoring = Scoring & Pick<TableExperiment, 'backtest'>

/** A trial's features and model, fitted on some rows. */
export interface Fitted {
  readonly pipeline: Pipeline
  readonly features: Matrix
  /** One for each of the pipeline's feature sets. */
  readonly featureStates: readonly unknown[]
  readonly model: Model
  readonly state: unknown
}

/** Cross-validates feature sets and models on a data set. */
export class TableProblem implements Problem {
  readonly objectives: readonly Objective[]
  readonly space: Space
  readonly plans: Uint8Array
  readonly plan: FoldPlan
  /** The rows that are predicted: those of `plan`, and with a backtest the unlabelled ones among them. */
  readonly tradedPlan: FoldPlan
  readonly folds: number
  readonly foldsInTime: boolean
  readonly overlap: FoldOverlap
  readonly metricNames: readonly string[]
  readonly #cache: Cache
  readonly #pipelineOf = onceInARow((params: Params) =>
    pipelineOf(this.experiment, this.catalog, params),
  )
  readonly #scoringOf: (decision: Scoring['decision']) => TableScoring
  #searchPast: Query['past']

  constructor(
    readonly experiment: TableExperiment,
    readonly dataset: Dataset,
    readonly catalog: Catalog,
    cache: Cache = new Cache(),
    plans?: Uint8Array,
  ) {
    this.#cache = cache
    const undecided = { dataset, backtest: experiment.backtest, plugged: catalog.metrics }
    const decided = onceInARow((decision: Decision) => ({ ...undecided, decision }))
    this.#scoringOf = (decision) => (decision ? decided(decision) : undecided)
    const scoring = this.scoring()
    const asked =
      experiment.objective.length > 0 ? experiment.objective : [{ name: defaultObjective(scoring) }]
    this.objectives = asked.map((objective) => ({
      direction: objectiveMetric(objective.name, scoring).direction,
      ...objective,
    }))
    this.metricNames = metricsFor(scoring).map(({ name }) => name)
    this.space = spaceOf(experiment, catalog)
    this.plans = plans ?? packPlans(experiment, dataset, catalog)
    const { plan, tradedPlan = plan } = unpack<Plans>(this.plans)
    this.plan = plan
    this.tradedPlan = tradedPlan
    this.folds = this.plan.folds.length
    this.foldsInTime = dataset.timeline !== undefined && !this.plan.leaky
    this.overlap = overlapOf(this.plan)
  }

  /** How a trial's predictions are scored; without `params`, how the baselines' are. */
  scoring(params?: Params): TableScoring {
    if (params) return this.#scoringOf(this.#pipelineOf(params).decision)
    const { decision } = this.experiment
    return this.#scoringOf(decision && decisionSchema.parse({ ...decision, threshold: 0.5 }))
  }

  cost(params: Params): number {
    const { model, params: values } = this.#pipelineOf(params)
    const rows = this.plan.folds[this.folds - 1].train.length
    const width = Math.max(10, this.dataset.inputs.length)
    return model.cost?.(values, rows, width) ?? 100 * rows * width
  }

  settle(params: Params): Params {
    const { model, params: values } = this.#pipelineOf(params)
    const ignored = model.usesFeatures?.(values) === false
    return ignored ? withLeastFeatures(this.experiment, this.space, params) : params
  }

  runFold(trial: Trial, fold: number, { report }: FoldContext): FoldResult {
    const { train, test } = this.tradedPlan.folds[fold]
    const fitted = this.fit(trial, { rows: train, key: `fold ${fold}` }, report)
    // Not even a model that learns as it goes may see the holdout's labels during the search.
    if (fitted.model.sequential) this.#searchPast ??= pastOf(this.dataset, this.plan.holdout?.test)
    const key = `${fitted.features.key}|test ${fold}`
    const predictions = predict(fitted, test, this.#searchPast, { key, cache: this.#cache })
    return { metrics: this.score(trial.params, test, predictions), predictions }
  }

  score(params: Params, rows: Rows, predictions: Float64Array): Metrics {
    const scoring = this.scoring(params)
    const { backtest } = scoring
    if (!backtest) return scoreFold(scoring, rows, predictions)
    const labelled = labelledOf(this.dataset.target, { rows, predictions })
    return {
      ...scoreFold(scoring, labelled.rows, labelled.predictions),
      ...simulate({ ...scoring, backtest }, rows, predictions, SAME_ROOM).metrics,
    }
  }

  pool(params: Params, folds: readonly FoldResult[]): TrialBacktest | undefined {
    const { backtest, ...scoring } = this.scoring(params)
    const predictions = folds.map((fold) => fold.predictions as Float64Array)
    return backtest && backtestTrial({ ...scoring, backtest }, this.tradedPlan, predictions)
  }

  adopt(parcels: Parcels): void {
    this.#cache.adopt(parcels)
  }

  featuresOf(params: Params, train: NamedRows): FittedFeatures {
    const { dataset } = this
    return fitFeatures({ dataset, cache: this.#cache }, this.#pipelineOf(params).sets, train)
  }

  /** All that learns, learns from `train` alone. The randomness derives from seed, trial and rows. */
  fit(trial: Trial, train: NamedRows, report: (curves: Curves) => void = () => {}): Fitted {
    const { experiment, dataset } = this
    const pipeline = this.#pipelineOf(trial.params)
    const { matrix: features, states } = this.featuresOf(trial.params, train)
    const model = servingAllOutputs(pipeline.model, dataset.target)
    const state = model.fit(
      {
        features,
        target: dataset.target,
        rows: train.rows,
        weights: dataset.weights,
        chronology: model.sequential ? chronologyOf(dataset) : undefined,
        key: `${features.key}|${train.key}`,
        cache: this.#cache,
        random: new Random(experiment.seed, trial.number, train.key),
        holdBack: (fraction) => {
          // Every trial holds back the same rows, so that they compare and can share their bins.
          const random = new Random(experiment.seed, 'hold back', train.key)
          return holdBack(dataset, train.rows, experiment.validation, fraction, random)
        },
        report,
      },
      pipeline.params,
    )
    return { pipeline, features, featureStates: states, model, state }
  }
}

export function predict(
  { model, state, features }: Pick<Fitted, 'model' | 'state' | 'features'>,
  rows: Rows,
  past: Query['past'],
  fold?: Query['fold'],
): Float64Array {
  return model.predict(state, { features, rows, past: model.sequential ? past : undefined, fold })
}
