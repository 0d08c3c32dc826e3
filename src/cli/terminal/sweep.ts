import { figure, paramsText } from '../../base/figures.ts'
import type { Spread } from '../../evaluate/metrics/spread.ts'
import type { Metrics } from '../../evaluate/result.ts'
import type { RankedTrial } from '../../sweep/ranking.ts'
import type { SweepSummary } from '../../sweep/summary.ts'
import { grid, sections } from './grid.ts'
import type { Line } from './output.ts'

/** Shown beside the objective where a sweep has them. */
const COMPANIONS = ['accuracy', 'r2', 'sharpe', 'profit_per_decision']
const SPREAD_METRICS = ['accuracy', 'true_positive_rate', 'true_negative_rate', ...COMPANIONS]

/** A sweep's heading, the given trials, its baselines, and what became of its winner. */
export function sweepReport(summary: SweepSummary, trials = summary.top, by?: string): Line[] {
  const { baselines, holdout, verdict, best, cautions } = summary
  const metrics = shownMetrics(summary, by)
  return sections(
    [{ text: heading(summary), style: 'bold' }],
    trialGrid(trials, metrics),
    scoreGrid('baseline', baselines, metrics),
    summary.spread && spreadGrid(summary.spread, [...metrics, ...SPREAD_METRICS]),
    holdout &&
      scoreGrid(
        `holdout of ${holdout.rows} rows`,
        { [`trial ${best?.number}`]: holdout.metrics, ...holdout.baselines },
        metrics,
      ),
    verdict?.lines.map((text, at): Line => (at === 0 ? { text, style: 'bold' } : text)),
    !best && trials.some(({ violation }) => violation) && [whyNoWinner(trials[0])],
    cautions.map((text) => ({ text, style: 'yellow' })),
  )
}

function heading({ sweep, state, reason, trials }: SweepSummary): string {
  const counts = Object.entries(trials).filter(([kind, count]) => count > 0 || kind === 'complete')
  const ending = reason && reason !== state ? `${state} (${reason})` : state
  return `${sweep} ${ending}: ${counts.map(([kind, count]) => `${count} ${kind}`).join(', ')}`
}

/** The objectives first. */
export function shownMetrics({ objectives, top }: SweepSummary, by?: string): string[] {
  const has = (name: string): boolean => top.some(({ metrics }) => Object.hasOwn(metrics, name))
  const others = [...(by ? [by, by.replace(/^metrics\./, '')] : []), ...COMPANIONS].filter(has)
  return [...new Set([...objectives.map(({ name }) => name), ...others])]
}

export function trialGrid(
  trials: readonly RankedTrial[],
  [objective, ...others]: readonly string[],
): Line[] {
  const columns: [string, (trial: RankedTrial) => string][] = [
    ['sweep', (trial) => trial.sweep ?? ''],
    ['trial', (trial) => String(trial.number)],
    ['front', (trial) => figure(trial.pareto_rank)],
    [objective, (trial) => figure(trial.metrics[objective])],
    ['±', (trial) => figure(trial.standard_error, 2)],
    ['', markOf],
    ...others.map((name): (typeof columns)[number] => [
      name,
      (trial) => figure(trial.metrics[name]),
    ]),
    ['parameters', describe],
  ]
  const used = columns.filter(([, cell]) => trials.some((trial) => cell(trial) !== ''))
  if (used.length === 0) return ['no trials']
  const legend = '± standard error; = cannot be told from the best'
  return [
    ...grid(
      used.map(([name]) => name),
      trials.map((trial) => used.map(([, cell]) => cell(trial))),
    ),
    ...(trials.some((trial) => trial.ties_with_best)
      ? [{ text: legend, style: 'dim' } as const]
      : []),
  ]
}

function scoreGrid(
  title: string,
  scores: Readonly<Record<string, Metrics>>,
  names: readonly string[],
): Line[] {
  const rows = Object.entries(scores).map(([name, metrics]) => [
    name,
    ...names.map((metric) => figure(metrics[metric])),
  ])
  return rows.length > 0 ? grid([title, ...names], rows) : []
}

export function spreadGrid(
  spread: Readonly<Record<string, Spread>>,
  names: readonly string[],
): Line[] {
  const rows = [...new Set(names)].flatMap((name) => {
    if (!Object.hasOwn(spread, name)) return []
    const { mean, sd, min, max } = spread[name]
    return [[name, ...[mean, sd, min, max].map((value) => figure(value))]]
  })
  return grid(['over the repeats', 'mean', 'sd', 'min', 'max'], rows)
}

function whyNoWinner({ metrics }: RankedTrial): string {
  const idle =
    'exposure' in metrics ? ', or is in the market less than backtest.min_exposure asks' : ''
  return `No trial wins: each breaks a constraint or lacks its metric${idle}.`
}

function markOf({ state, violation, ties_with_best: ties }: RankedTrial): string {
  if (state !== 'complete') return state
  if (violation) return 'infeasible'
  return ties ? '=' : ''
}

function describe({ params, failure }: RankedTrial): string {
  return failure ? `${failure.cause} (${paramsText(params)})` : paramsText(params)
}
