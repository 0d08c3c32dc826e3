import { mean, sum, variance } from '../base/moments.ts'
import { definedMetrics, type Metrics, type ReturnBlocks } from '../evaluate/result.ts'
import type { Ledger } from './ledger.ts'
import type { Backtest } from './schema.ts'

export const RETURN_BLOCKS = 16

export function tradingMetrics(
  ledger: Ledger,
  size: Backtest['size'],
  periodsPerYear: number,
): Metrics {
  const equity = equityOf(ledger.returns, size)
  return definedMetrics([
    ['profit_per_decision', profitPerDecision(ledger)],
    ['total_return', equity[equity.length - 1] - 1],
    ['sharpe', sharpeOf(ledger.returns) * Math.sqrt(periodsPerYear)],
    ['max_drawdown', maxDrawdown(equity)],
    ['hit_rate', hitRate(ledger)],
    ['trades', sum(ledger.trades)],
    ['turnover', mean(ledger.traded)],
    ['exposure', countPositive(ledger.held) / countPositive(ledger.possible) || 0],
  ])
}

export function profitPerDecision({
  profit,
  decisions,
}: Pick<Ledger, 'profit' | 'decisions'>): number {
  return sum(profit) / sum(decisions) || 0
}

export function hitRate({ hits, bets }: Pick<Ledger, 'hits' | 'bets'>): number {
  return sum(hits) / sum(bets) || 0
}

/** Per period, with no risk-free rate. Returns that never vary, as when staying out, give 0. */
export function sharpeOf(returns: Float64Array): number {
  const deviation = Math.sqrt(variance(returns))
  return deviation > 0 ? mean(returns) / deviation : 0
}

/** Starts at 1, before the first return. The whole capital compounds, and ruin is final. */
export function equityOf(returns: Float64Array, size: Backtest['size']): Float64Array {
  const equity = new Float64Array(returns.length + 1)
  equity[0] = 1
  for (let at = 0; at < returns.length; at++) {
    equity[at + 1] =
      size === 'share' ? equity[at] + returns[at] : equity[at] * Math.max(0, 1 + returns[at])
  }
  return equity
}

export function blocksOf(returns: Float64Array): ReturnBlocks {
  const [count, total, sumOfSquares] = [0, 0, 0].map(() => new Array<number>(RETURN_BLOCKS).fill(0))
  for (let at = 0; at < returns.length; at++) {
    const block = Math.floor((at * RETURN_BLOCKS) / returns.length)
    count[block]++
    total[block] += returns[at]
    sumOfSquares[block] += returns[at] * returns[at]
  }
  return { count, sum: total, sumOfSquares }
}

/** The fall from a peak, as a share of it. One share can lose more than it cost, which is ruin too. */
export function drawdown(peak: number, equity: number): number {
  return Math.min(1, 1 - equity / peak)
}

function maxDrawdown(equity: Float64Array): number {
  let peak = 1
  let deepest = 0
  for (let at = 0; at < equity.length; at++) {
    peak = Math.max(peak, equity[at])
    deepest = Math.max(deepest, drawdown(peak, equity[at]))
  }
  return deepest
}

function countPositive(values: Float64Array): number {
  let count = 0
  for (let at = 0; at < values.length; at++) count += +(values[at] > 0)
  return count
}
