import { mean } from '../base/moments.ts'
import type { FoldPlan } from '../evaluate/fold.ts'
import {
  type Metrics,
  meanMetrics,
  type ReturnBlocks,
  type TrialResult,
} from '../evaluate/result.ts'
import { poolRepeats } from '../evaluate/splits/pool.ts'
import { blocksOf } from './performance.ts'
import { SAME_ROOM } from './room.ts'
import type { Trading } from './signals.ts'
import { simulate } from './simulate.ts'

export interface TrialBacktest {
  /** Means over the repeats. */
  readonly metrics: Metrics
  readonly simulation: NonNullable<TrialResult['simulation']>
  /** By how much the exposure falls short of `min_exposure`. */
  readonly violation: number
  /** For a metric that adds up over the folds: turns the standard error of their mean into its own. */
  readonly errorScales: Metrics
}

/** Trades each repeat's pooled out-of-fold predictions. `predictions` follow `plan.folds`. */
export function backtestTrial(
  trading: Trading,
  plan: FoldPlan,
  predictions: readonly Float64Array[],
): TrialBacktest {
  const runs = poolRepeats(plan, predictions).map((pooled) => {
    const { metrics, ledger } = simulate(trading, pooled.rows, pooled.predictions, SAME_ROOM)
    return { metrics, blocks: blocksOf(ledger.returns) }
  })
  const repeats = runs.map((run) => run.metrics)
  const metrics = meanMetrics(repeats)
  return {
    metrics,
    simulation: { blocks: meanBlocks(runs.map((run) => run.blocks)), repeats },
    violation: Math.max(0, trading.backtest.min_exposure - metrics.exposure),
    errorScales: errorScales(trading, plan.folds.length / plan.repeats, metrics),
  }
}

/** The slope of each total against one fold's figure. Capital grows as (1 + return) ^ folds. */
function errorScales({ backtest }: Trading, folds: number, metrics: Metrics): Metrics {
  const growth = backtest.size === 'capital' ? (1 + metrics.total_return) ** (1 - 1 / folds) : 1
  return { total_return: folds * growth, trades: folds }
}

/** Repeats trade the same bars again, so they are averaged: adding them would invent history. */
function meanBlocks(repeats: readonly ReturnBlocks[]): ReturnBlocks {
  const averaged = (key: keyof ReturnBlocks): number[] =>
    repeats[0][key].map((_, block) => mean(repeats.map((blocks) => blocks[key][block])))
  return { count: averaged('count'), sum: averaged('sum'), sumOfSquares: averaged('sumOfSquares') }
}
