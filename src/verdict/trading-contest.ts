import { always } from '../backtest/baselines.ts'
import { type Decisions, decisionsOf } from '../backtest/ledger.ts'
import { hitRate, profitPerDecision, sharpeOf } from '../backtest/performance.ts'
import type { Trading } from '../backtest/signals.ts'
import { type Simulation, simulate } from '../backtest/simulate.ts'
import { mean } from '../base/moments.ts'
import { gather, type Rows, range } from '../base/rows.ts'
import type { Contest } from './contest.ts'
import { timeBlocks } from './partition.ts'

/** Ruin counts as keeping this share of the capital, whose logarithm is finite. */
const RUIN = 1e-9

type Statistic = (account: (name: keyof Decisions | 'returns') => Float64Array) => number

/**
 * The winner's trading in the holdout against holding the asset, selling it and staying out. Nothing
 * beats staying out on drawdown or on the number of trades, so those are judged by the Sharpe ratio.
 */
export function tradingContest(
  trading: Trading,
  rows: Rows,
  objective: string,
  predictions: Float64Array,
): Contest {
  const winner = simulate(trading, rows, predictions)
  const rivals = rivalsOf(trading, rows)
  const { periods } = winner.schedule
  const statistics = statisticsOf(trading, winner)
  const metric = Object.hasOwn(statistics, objective) ? objective : 'sharpe'
  const ledgers = [winner, ...rivals.values()].map(({ book, ledger }) => ({
    returns: ledger.returns,
    ...decisionsOf(book, 'by period'),
  }))
  return {
    metric,
    direction: 'maximize',
    rivals: [...rivals.keys()].map((name) => ({ name })),
    observations: periods,
    // However long the horizon, each period's return holds one move, which no other shares.
    partitions: [timeBlocks(range(0, periods), 1)],
    scores: (kept) =>
      ledgers.map((ledger) => statistics[metric]((name) => gather(ledger[name], kept))),
    ...(metric === 'total_return' && trading.backtest.size === 'capital' && { shown: Math.expm1 }),
  }
}

function rivalsOf(trading: Trading, rows: Rows): Map<string, Simulation> {
  const rivals = new Map([
    ['always_buy', always(trading, rows, 1)],
    // The same, unless some bars have no row, as days without news.
    ['buy_and_hold', always(trading, rows, 1, 'indefinitely')],
    ['stay_out', always(trading, rows, 0)],
  ])
  if (trading.backtest.side === 'long_short') rivals.set('always_sell', always(trading, rows, -1))
  return rivals
}

function statisticsOf(
  { backtest }: Trading,
  { schedule, periodsPerYear }: Simulation,
): Record<string, Statistic> {
  const growth = (returns: Float64Array): number =>
    backtest.size === 'share' ? mean(returns) : meanLogGrowth(returns)
  return {
    sharpe: (account) => sharpeOf(account('returns')) * Math.sqrt(periodsPerYear),
    total_return: (account) => growth(account('returns')) * schedule.periods,
    profit_per_decision: (account) =>
      profitPerDecision({ profit: account('profit'), decisions: account('decisions') }),
    hit_rate: (account) => hitRate({ hits: account('hits'), bets: account('bets') }),
  }
}

/** Compounded returns are far from normal, but their logarithms add. */
function meanLogGrowth(returns: Float64Array): number {
  let total = 0
  for (let at = 0; at < returns.length; at++) total += Math.log(Math.max(RUIN, 1 + returns[at]))
  return total / returns.length
}
