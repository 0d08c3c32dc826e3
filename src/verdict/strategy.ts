import { BASIS_POINT } from '../backtest/ledger.ts'
import type { Trading } from '../backtest/signals.ts'
import { simulate } from '../backtest/simulate.ts'
import { sum, variance } from '../base/moments.ts'
import {
  definedMetrics,
  type Metrics,
  meanMetrics,
  type ReturnBlocks,
  type TrialResult,
} from '../evaluate/result.ts'
import type { Predicted } from '../evaluate/splits/pool.ts'
import { deflatedSharpe, expectedMaximum, trackRecordOf } from './deflated-sharpe.ts'
import { probabilityOfOverfitting, sharpeOfBlocks } from './overfitting.ts'

/** Fewer trials say too little about the spread of all of them. */
const SMALLEST_SAMPLE = 4
/** More trials would slow the 12,870 splits without changing their answer much. */
const LARGEST_SAMPLE = 1000

export interface TrialRecord {
  readonly state: TrialResult['state']
  readonly blocks?: ReturnBlocks
  /** Whether it was chosen, blind to its results, never to be pruned. */
  readonly exempt: boolean
}

/** What the winner's out-of-fold trading is worth. A figure that is undefined is left out. */
export interface StrategyReport {
  readonly sharpe?: number
  /** The best annual Sharpe ratio to expect from this many trials without skill. */
  readonly expected_max_sharpe?: number
  readonly deflated_sharpe_ratio?: number
  readonly probability_of_overfitting?: number
  /** How many trials the spread of Sharpe ratios and the overfitting were estimated from. */
  readonly sampled_trials?: number
  readonly break_even_cost_bps?: number
  readonly sharpe_one_bar_late?: number
}

export function strategyReport(
  trading: Trading,
  repeats: readonly Predicted[],
  trials: readonly TrialRecord[],
): StrategyReport {
  const sample = fairSample(trials)
  const spread = sample.length >= SMALLEST_SAMPLE ? variance(sample.map(sharpeOfBlocks)) : undefined
  const covered = sample.every(({ count }) => Math.min(...count) >= 1)
  return {
    ...meanMetrics(repeats.map((repeat) => reportOn(trading, repeat, trials.length, spread))),
    ...(spread !== undefined &&
      covered && { probability_of_overfitting: probabilityOfOverfitting(sample) }),
    sampled_trials: sample.length,
  }
}

/** Trials that survived pruning are alike and good, so once any is pruned only the exempt ones count. */
function fairSample(trials: readonly TrialRecord[]): ReturnBlocks[] {
  const pruning = trials.some(({ state }) => state === 'pruned')
  const fair = trials.flatMap(({ state, blocks, exempt }) =>
    state === 'complete' && blocks && (exempt || !pruning) ? [blocks] : [],
  )
  const stride = Math.ceil(fair.length / LARGEST_SAMPLE)
  return fair.filter((_, index) => index % stride === 0)
}

function reportOn(
  trading: Trading,
  { rows, predictions }: Predicted,
  trials: number,
  spread?: number,
): Metrics {
  const { backtest } = trading
  const { ledger, metrics, periodsPerYear } = simulate(trading, rows, predictions)
  const late = simulate(
    { ...trading, backtest: { ...backtest, delay: backtest.delay + 1 } },
    rows,
    predictions,
  )
  const record = trackRecordOf(ledger.returns)
  // Without a sample, the trials are taken to vary as independent ones without skill would.
  const luck = expectedMaximum(trials, spread ?? 1 / (record.periods - 1))
  const headroom = sum(ledger.returns) / ledger.traded / BASIS_POINT
  return definedMetrics([
    ['sharpe', metrics.sharpe],
    ['expected_max_sharpe', luck * Math.sqrt(periodsPerYear)],
    ['deflated_sharpe_ratio', deflatedSharpe(record, luck)],
    ['break_even_cost_bps', Math.max(0, backtest.cost_bps + headroom)],
    ['sharpe_one_bar_late', late.metrics.sharpe],
  ])
}
