import { Cache, type Parcels } from '../base/cache.ts'
import { chosenSet } from '../experiment/pipeline.ts'
import { highestOf } from '../experiment/template.ts'
import { type ChosenSet, fitFeatures } from '../features/build.ts'
import type { Matrix } from '../features/matrix.ts'
import type { TableProblem } from './table-problem.ts'

/** Nothing that a set learns is shared, so it may as well learn quickly. */
const FEW_ROWS = 100

/** Every set switched on, at the top of its ranges and the last of its choices. */
export function widestFeatures(problem: TableProblem): Matrix {
  return onSearchRows(problem, widestSets(problem, Object.keys(problem.experiment.features)))
}

/** The names that a trial's features may have. In some fold, `best` may keep any of its columns. */
export function possibleFeatures(problem: TableProblem): readonly string[] {
  const sets = widestSets(problem, Object.keys(problem.experiment.features)).map((set) =>
    set.featureSet.type === 'best'
      ? { ...set, params: { ...(set.params as object), k: Infinity } }
      : set,
  )
  return onSearchRows(problem, sets).names
}

function onSearchRows({ dataset, plan }: TableProblem, sets: ChosenSet[]): Matrix {
  const train = { rows: plan.holdout?.train ?? plan.rows, key: 'search' }
  return fitFeatures({ dataset, cache: new Cache() }, sets, train).matrix
}

/** The columns and tokens of the named sets that serve every fold, for other threads to adopt. */
export function parcelsOf(problem: TableProblem, names: string[]): Parcels {
  const { dataset, plan } = problem
  const train = { rows: plan.rows.subarray(0, FEW_ROWS), key: 'few' }
  const sets = widestSets(problem, names)
  return Cache.parcelsOf((cache) => fitFeatures({ dataset, cache }, sets, train))
}

function widestSets({ experiment, catalog }: TableProblem, names: string[]): ChosenSet[] {
  return names.map((name) =>
    chosenSet(experiment, catalog, name, highestOf(experiment.features[name].params)),
  )
}
