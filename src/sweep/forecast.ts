import type { Dataset } from '../data/dataset.ts'
import type { Table } from '../data/table.ts'
import type { TableProblem } from '../evaluate/table-problem.ts'
import { forecastTable } from '../predict/forecast.ts'
import type { Predictor } from '../predict/predictor.ts'
import { checkForecastable, rollOut } from '../predict/roll-out.ts'
import type { Chosen } from './chosen-trial.ts'
import { reopen } from './reopen.ts'

/** The `steps` bars after `newData`, or after the sweep's own, with bounds from the sweep's folds. */
export async function boundedForecast(
  { store, sweep, threads }: Omit<Chosen, 'trial'>,
  predictor: Predictor,
  steps: number,
  newData?: Dataset,
): Promise<Table> {
  checkForecastable(predictor.portable.experiment)
  const { workload, problem } = await reopen(store, sweep)
  const dataset = newData ?? (problem as TableProblem).dataset
  const [errors, rolled] = await Promise.all([
    threads().call(workload, 'stepErrors', { trial: predictor.portable.trial, steps }),
    rollOut(predictor, dataset, steps),
  ])
  return forecastTable(dataset, rolled, errors)
}
