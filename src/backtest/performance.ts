import { sum } from '../base/moments.ts'
import { definedMetrics, type Metrics, type ReturnBlocks } from '../evaluate/result.ts'
import type { Decisions, Ledger } from './ledger.ts'
import type { Backtest } from './schema.ts'

export const RETURN_BLOCKS = 16

export function tradingMetrics(
  ledger: Ledger,
  decisions: Decisions,
  size: Backtest['size'],
  periodsPerYear: number,
): Metrics {
  const { equity, deepest } = courseOf(ledger.returns, size)
  return definedMetrics([
    ['profit_per_decision', profitPerDecision(decisions)],
    ['total_return', equity - 1],
    ['sharpe', sharpeOf(ledger.returns) * Math.sqrt(periodsPerYear)],
    ['max_drawdown', deepest],
    ['hit_rate', hitRate(decisions)],
    ['trades', ledger.trades],
    ['turnover', ledger.traded / ledger.returns.length],
    ['exposure', ledger.exposure],
  ])
}

export function profitPerDecision({
  profit,
  decisions,
}: Pick<Decisions, 'profit' | 'decisions'>): number {
  return sum(profit) / sum(decisions) || 0
}

export function hitRate({ hits, bets }: Pick<Decisions, 'hits' | 'bets'>): number {
  return sum(hits) / sum(bets) || 0
}

/** Per period, with no risk-free rate. Returns that never vary, as when staying out, give 0. */
export function sharpeOf(returns: Float64Array): number {
  const { length } = returns
  // Measured from the first, equal returns have a spread of exactly 0.
  const { total, squares } = sumsOf(returns, returns[0])
  const deviation = Math.sqrt((squares - (total * total) / length) / (length - 1))
  return deviation > 0 ? (returns[0] + total / length) / deviation : 0
}

/** Starts at 1, before the first return. */
export function equityOf(returns: Float64Array, size: Backtest['size']): Float64Array {
  const curve = new Float64Array(returns.length + 1).fill(1)
  courseOf(returns, size, curve.subarray(1))
  return curve
}

/** The last equity and the deepest drawdown. The whole capital compounds, and ruin is final. */
function courseOf(
  returns: Float64Array,
  size: Backtest['size'],
  curve?: Float64Array,
): { equity: number; deepest: number } {
  const compounds = size === 'capital'
  let equity = 1
  let peak = 1
  let deepest = 0
  for (let at = 0; at < returns.length; at++) {
    if (!compounds) equity += returns[at]
    else equity = returns[at] < -1 ? 0 : equity * (1 + returns[at])
    if (curve) curve[at] = equity
    if (equity > peak) peak = equity
    if (equity < (1 - deepest) * peak) deepest = drawdown(peak, equity)
  }
  return { equity, deepest }
}

export function blocksOf(returns: Float64Array): ReturnBlocks {
  const edge = (block: number): number => Math.ceil((block * returns.length) / RETURN_BLOCKS)
  const blocks = Array.from({ length: RETURN_BLOCKS }, (_, block) =>
    returns.subarray(edge(block), edge(block + 1)),
  )
  const sums = blocks.map((block) => sumsOf(block, 0))
  return {
    count: blocks.map(({ length }) => length),
    sum: sums.map(({ total }) => total),
    sumOfSquares: sums.map(({ squares }) => squares),
  }
}

/** Of the returns' distances from `origin`, in one pass. */
function sumsOf(returns: Float64Array, origin: number): { total: number; squares: number } {
  let total = 0
  let squares = 0
  for (let at = 0; at < returns.length; at++) {
    const distance = returns[at] - origin
    total += distance
    squares += distance * distance
  }
  return { total, squares }
}

/** The fall from a peak, as a share of it. One share can lose more than it cost, which is ruin too. */
export function drawdown(peak: number, equity: number): number {
  return Math.min(1, 1 - equity / peak)
}
