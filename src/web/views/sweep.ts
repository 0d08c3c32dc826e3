import { InputError } from '../../base/input-error.ts'
import { type Experiment, runsOwnCode } from '../../experiment/experiment.ts'
import { checkForecastable } from '../../predict/roll-out.ts'
import type { Store } from '../../store/store.ts'
import type { Sweep } from '../../store/sweeps/sweep.ts'
import { directionOf } from '../../sweep/ranking.ts'
import { detailsOf } from '../../sweep/summary.ts'
import type { SweepView } from '../api.ts'

export async function sweepViewOf(store: Store, sweep: Sweep): Promise<SweepView> {
  const { objectives, metricNames, space, experiment } = sweep
  const others = metricNames
    .filter((name) => objectives.every((objective) => objective.name !== name))
    .map((name) => ({ name, direction: directionOf(name, sweep) }))
  return {
    ...(await detailsOf(store, sweep)),
    space,
    metrics: [...objectives, ...others],
    has_data: sweep.dataHash !== undefined,
    own_code: runsOwnCode(experiment),
    can_forecast: canForecast(experiment),
  }
}

function canForecast(experiment: Experiment): boolean {
  if ('code' in experiment) return false
  try {
    checkForecastable(experiment)
    return true
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}
