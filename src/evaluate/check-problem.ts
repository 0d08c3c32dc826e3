import { checkBacktest } from '../backtest/check.ts'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { suggest } from '../base/suggest.ts'
import type { Dataset } from '../data/dataset.ts'
import type { Catalog } from '../experiment/catalog.ts'
import type { TableExperiment } from '../experiment/experiment.ts'
import { chosenSet } from '../experiment/pipeline.ts'
import { extremesOf, slotsOf } from '../experiment/template.ts'
import type { Model } from '../models/model.ts'
import { checkDecision } from './metrics/decision.ts'
import { objectiveMetric } from './metrics/registry.ts'
import { TableProblem } from './table-problem.ts'
import { possibleFeatures } from './widest.ts'

/** The problem, once it is certain that the data can serve every trial of the search space. */
export function checkedProblem(
  experiment: TableExperiment,
  dataset: Dataset,
  catalog: Catalog,
): TableProblem {
  for (const [name, { params }] of Object.entries(experiment.features)) {
    for (const values of extremesOf(params)) {
      const set = chosenSet(experiment, catalog, name, values)
      under(['features', name], () => set.featureSet.check(dataset, set.params))
    }
  }
  for (const [name, template] of Object.entries(experiment.models)) {
    const model = catalog.models.get(name) as Model
    under(['models', name], () => {
      checkSuits(model, dataset, catalog)
      for (const values of extremesOf(template))
        model.check?.(model.schema.parse(values), dataset.target)
    })
  }
  if (experiment.decision) {
    checkDecision(dataset.target)
    const stray = slotsOf(experiment.decision).find(({ path }) => path[0] !== 'threshold')
    if (stray) {
      const message = 'the gains cannot be searched, or scores would not compare'
      throw new InputError(message, ['decision', ...stray.path])
    }
  }
  if (experiment.backtest) checkBacktest(dataset, experiment.backtest)
  const problem = new TableProblem(experiment, dataset, catalog)
  for (const metric of Object.keys(experiment.constraints)) {
    objectiveMetric(metric, problem.scoring(), ['constraints', metric])
  }
  checkNamedFeatures(problem)
  return problem
}

function checkNamedFeatures(problem: TableProblem): void {
  let known: readonly string[] | undefined
  for (const [name, template] of Object.entries(problem.experiment.models)) {
    const model = problem.catalog.models.get(name) as Model
    const named = extremesOf(template).flatMap(
      (values) => model.namedFeatures?.(model.schema.parse(values)) ?? [],
    )
    for (const [parameter, feature] of named) {
      known ??= possibleFeatures(problem)
      if (known.includes(feature)) continue
      const message = `${parameter} names "${feature}", which is no feature${suggest(feature, known)}`
      throw new InputError(message, ['models', name, parameter, feature])
    }
  }
}

function checkSuits(model: Model, { target, timeline }: Dataset, catalog: Catalog): void {
  if (model.sequential && !timeline) {
    throw new InputError(`${model.name} needs a time series; name the time column in data.time`)
  }
  if (model.tasks.includes(target.task)) return
  const suited = [...catalog.models.values()].filter(({ tasks }) => tasks.includes(target.task))
  throw new InputError(
    `${model.name} cannot do ${target.task}, which a ${target.kind} target is; use ${suited.map(({ name }) => name).join(', ')}`,
  )
}

/** Runs a check whose errors have paths from `path`. */
function under(path: KeyPath, check: () => void): void {
  try {
    check()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    throw new InputError(error.message, [...path, ...(error.path ?? [])])
  }
}
