import { InputError, type KeyPath } from '../../base/input-error.ts'
import { suggest } from '../../base/suggest.ts'
import { CONFUSION_METRICS } from './confusion.ts'
import { INFORMATION_METRICS } from './information.ts'
import type { Metric, Scoring } from './metric.ts'
import { PROBABILITY_METRICS } from './probability.ts'
import { REGRESSION_METRICS } from './regression.ts'

const TRADING_METRICS = (
  [
    ['profit_per_decision', 'maximize'],
    ['total_return', 'maximize'],
    ['sharpe', 'maximize'],
    ['max_drawdown', 'minimize'],
    ['hit_rate', 'maximize'],
    ['trades', 'minimize'],
    ['turnover', 'minimize'],
    ['exposure', 'minimize'],
  ] as const
).map(
  ([name, direction]): Metric => ({
    name,
    direction,
    needs: 'a backtest section',
    suits: ({ backtest }) => backtest !== undefined,
  }),
)

const BUILT_IN = [
  ...CONFUSION_METRICS,
  ...PROBABILITY_METRICS,
  ...REGRESSION_METRICS,
  ...INFORMATION_METRICS,
  ...TRADING_METRICS,
]

/** Throws an `InputError` unless every plug-in metric has a usable name of its own. */
export function checkPlugged(plugged: readonly Metric[]): void {
  const taken = new Set(BUILT_IN.map(({ name }) => name))
  for (const { name, score } of plugged) {
    if (!/^[a-z][a-z0-9_]*$/.test(name)) {
      throw new InputError(`the metric name "${name}" must be in snake case, like log_loss`)
    }
    if (taken.has(name)) throw new InputError(`there already is a metric "${name}"; rename yours`)
    if (!score) throw new InputError(`the metric "${name}" needs a score function`)
    taken.add(name)
  }
}

/** Also finds the metric behind one target's score, such as `rmse.EUR`. */
export function findMetric(name: string, plugged: readonly Metric[] = []): Metric | undefined {
  return [...BUILT_IN, ...plugged].find((metric) => metric.name === name.split('.', 1)[0])
}

export function metricsFor(scoring: Scoring): Metric[] {
  return BUILT_IN.concat(scoring.plugged ?? []).filter((metric) => metric.suits(scoring))
}

/** The metric of that name, or an error that says why it cannot be this experiment's objective. */
export function objectiveMetric(
  name: string,
  scoring: Scoring,
  path: KeyPath = ['objective'],
): Metric {
  const metric = name.includes('.') ? undefined : findMetric(name, scoring.plugged)
  if (metric?.suits(scoring)) return metric
  if (metric) throw new InputError(`the metric ${name} needs ${metric.needs}`, path)
  const names = metricsFor(scoring).map((suited) => suited.name)
  throw new InputError(`unknown metric "${name}"${suggest(name, names)}`, path)
}

export function defaultObjective({ dataset: { target }, decision }: Scoring): string {
  if (target.task === 'regression') return target.ahead?.across ? 'rank_ic' : 'rmse'
  if (decision?.gains) return 'profit'
  // Log loss is the less noisy guide, but it would not notice a threshold.
  return decision ? 'balanced_accuracy' : 'log_loss'
}
