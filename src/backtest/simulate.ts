import type { Rows } from '../base/rows.ts'
import type { Metrics } from '../evaluate/result.ts'
import { exitsOf } from './holding.ts'
import { type Book, decisionsOf, type Ledger, ledgerOf } from './ledger.ts'
import { marketOf } from './market.ts'
import { equityOf, tradingMetrics } from './performance.ts'
import { positionsOf, type Rule } from './positions.ts'
import { NEW_ROOM, type Room } from './room.ts'
import { type Schedule, scheduleOf } from './schedule.ts'
import { type Signals, signalsOf, type Trading } from './signals.ts'

/** A target of ranks says nothing of an entity's own direction, so it trades fifths by default. */
const DEFAULT_QUANTILE = 0.2

export interface Simulation {
  readonly metrics: Metrics
  readonly book: Book
  readonly ledger: Ledger
  readonly schedule: Schedule
  readonly periodsPerYear: number
}

export interface EquityCurve {
  /** On the clock of `Timeline.time`. */
  readonly time: Float64Array
  /** Starts at 1. */
  readonly equity: Float64Array
}

/** Trades the predictions for `rows` in time order. `checkBacktest` must have passed. */
export function simulate(
  trading: Trading,
  rows: Rows,
  predictions: Float64Array,
  room: Room = NEW_ROOM,
): Simulation {
  const schedule = scheduleFor(trading, rows)
  const signals = signalsOf(trading, schedule.market, rows, predictions)
  return trade(trading, schedule, signals, ruleOf(trading), room)
}

export function equityCurve({ backtest }: Trading, { ledger, schedule }: Simulation): EquityCurve {
  const { market, firstPeriod, periods } = schedule
  return {
    time: market.periodTime.slice(firstPeriod, firstPeriod + periods + 1),
    equity: equityOf(ledger.returns, backtest.size),
  }
}

export function scheduleFor({ dataset, backtest }: Trading, rows: Rows): Schedule {
  return scheduleOf(dataset, marketOf(dataset, backtest), rows, backtest.delay)
}

export function ruleOf({ dataset, backtest }: Trading): Rule {
  return {
    longOnly: backtest.side === 'long_only',
    holding: backtest.bid === undefined ? 'next_order' : 'round_trip',
    quantile: backtest.quantile ?? (dataset.target.ahead?.across && DEFAULT_QUANTILE),
  }
}

export function trade(
  { backtest }: Trading,
  schedule: Schedule,
  signals: Signals,
  rule: Rule,
  room: Room = NEW_ROOM,
): Simulation {
  const book = {
    schedule,
    backtest,
    ...positionsOf(schedule, signals, rule, room),
    ...exitsOf(schedule, rule.holding),
  }
  const ledger = ledgerOf(book, room)
  const periodsPerYear = backtest.periods_per_year ?? schedule.market.periodsPerYear
  const metrics = {
    ...tradingMetrics(ledger, decisionsOf(book, 'in all'), backtest.size, periodsPerYear),
    ...(backtest.bid !== undefined && { crossed_quotes: crossedQuotes(schedule) }),
  }
  return { metrics, book, ledger, schedule, periodsPerYear }
}

function crossedQuotes({ bar, market }: Schedule): number {
  let count = 0
  for (let at = bar[0]; at <= bar[bar.length - 1]; at++) count += market.crossed[at]
  return count
}
