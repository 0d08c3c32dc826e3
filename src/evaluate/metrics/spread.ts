import { mean, variance } from '../../base/moments.ts'
import { meanMetrics, type TrialResult, valuesOf } from '../result.ts'
import { byRepeat } from '../splits/pool.ts'

export interface Spread {
  readonly mean: number
  readonly sd: number
  readonly min: number
  readonly max: number
}

/** How each metric of a complete trial varies from one repeat to the next. Empty with one repeat. */
export function spreadOverRepeats(
  { folds, simulation }: Pick<TrialResult, 'folds' | 'simulation'>,
  repeats: number,
): Record<string, Spread> {
  const scores = byRepeat(folds, repeats).map((own, repeat) => ({
    ...meanMetrics(own),
    ...simulation?.repeats[repeat],
  }))
  const spreads: Record<string, Spread> = {}
  for (const name of Object.keys(meanMetrics(scores))) {
    const values = valuesOf(scores, name)
    if (values.length < 2) continue
    const sd = Math.sqrt(variance(values))
    spreads[name] = { mean: mean(values), sd, min: Math.min(...values), max: Math.max(...values) }
  }
  return spreads
}
