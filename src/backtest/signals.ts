import { columnAt, type Rows } from '../base/rows.ts'
import type { Dataset, Target } from '../data/dataset.ts'
import { sameName } from '../data/table.ts'
import type { Scoring } from '../evaluate/metrics/metric.ts'
import type { Market } from './market.ts'
import type { Backtest } from './schema.ts'

/** The positive class is bought, unless its name says otherwise. */
const A_FALL = /^(down|sell|short|fall|bear(ish)?)$/i

/** An experiment that has a backtest. */
export interface Trading extends Scoring {
  readonly backtest: Backtest
}

/** What a strategy makes of each row. */
export interface Signals {
  /** 1 to buy, -1 to sell, 0 to stay out. */
  readonly side: Int8Array
  /** Larger where a rise is more likely. A portfolio of quantiles ranks by it. */
  readonly strength: Float64Array
}

/** The index of the target that forecasts this column, or -1. */
export function outputOf({ outputs }: Target, column = ''): number {
  return outputs.findIndex((output) => sameName(output, column))
}

export function signalsOf(
  trading: Trading,
  market: Market,
  rows: Rows,
  predictions: Float64Array,
): Signals {
  const { dataset, backtest } = trading
  if (dataset.target.task === 'classification') return fromProbabilities(trading, predictions)
  const output = Math.max(0, outputOf(dataset.target, backtest.price ?? backtest.bid))
  const askOutput = outputOf(dataset.target, backtest.ask)
  const bidMoves = movesOf(trading, rows, predictions, output)
  const askMoves = askOutput < 0 ? bidMoves : movesOf(trading, rows, predictions, askOutput)
  return fromMoves(dataset, market, rows, bidMoves, askMoves, backtest.min_move ?? 0)
}

/**
 * Buys when the forecast bid is above the present ask, and sells when the forecast ask is below the
 * present bid. With one price there is no spread, and that is the sign of the move.
 */
export function fromMoves(
  { bar }: Dataset,
  { price, halfSpread, quoted }: Market,
  rows: Rows,
  bidMoves: Float64Array,
  askMoves: Float64Array,
  margin: number,
): Signals {
  const side = new Int8Array(rows.length)
  for (let at = 0; at < rows.length; at++) {
    const half = quoted ? halfSpread[bar[rows[at]]] : 0
    const rise = half > 0 ? (2 * half) / Math.abs(price[bar[rows[at]]] - half) : 0
    const fall = half > 0 ? (2 * half) / Math.abs(price[bar[rows[at]]] + half) : 0
    side[at] = +(bidMoves[at] > rise + margin) - +(askMoves[at] < -fall - margin)
  }
  return { side, strength: bidMoves }
}

function fromProbabilities(trading: Trading, predictions: Float64Array): Signals {
  const { classes } = trading.dataset.target
  const threshold = trading.decision?.threshold ?? 0.5
  const confidence = trading.backtest.confidence ?? 0
  const positiveSide = A_FALL.test(classes[1]) ? -1 : 1
  const side = new Int8Array(predictions.length / 2)
  const strength = new Float64Array(side.length)
  for (let at = 0; at < side.length; at++) {
    const chosen = +(predictions[2 * at + 1] > threshold)
    if (predictions[2 * at + chosen] >= confidence) side[at] = (2 * chosen - 1) * positiveSide
    strength[at] = positiveSide * predictions[2 * at + 1]
  }
  return { side, strength }
}

/** One output's forecasts as shares of the present price. A `value` is taken to be one already. */
function movesOf(
  { dataset: { target }, backtest }: Trading,
  rows: Rows,
  predictions: Float64Array,
  output: number,
): Float64Array {
  const { kind, ahead } = target
  const width = target.outputs.length
  const predicted = width === 1 ? predictions : columnAt(predictions, output, width)
  if (!ahead || ahead.across) return predicted
  if (kind === 'return') {
    // Where only its sign counts, a logarithm will do.
    const sizeCounts = backtest.min_move || backtest.quantile || backtest.bid !== undefined
    return ahead.log && sizeCounts ? predicted.map(Math.expm1) : predicted
  }
  const moves = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) {
    const start = ahead.start[rows[at] * width + output]
    moves[at] = (kind === 'level' ? predicted[at] - start : predicted[at]) / (Math.abs(start) || 1)
  }
  return moves
}
