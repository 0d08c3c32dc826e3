import { InputError } from '../base/input-error.ts'
import type { Dataset } from '../data/dataset.ts'
import { marketOf } from './market.ts'
import type { Backtest } from './schema.ts'
import { outputOf } from './signals.ts'

function refuse(message: string, ...key: (keyof Backtest)[]): never {
  throw new InputError(message, ['backtest', ...key])
}

/** Throws an `InputError` unless this data set can be traded as `backtest` says. */
export function checkBacktest(dataset: Dataset, backtest: Backtest): void {
  const { timeline, target } = dataset
  if (!timeline) refuse('a backtest needs a time series; name the time column in data.time')
  if (target.classes.length > 2) {
    refuse(
      `a backtest needs a number or two classes to trade on, not ${target.classes.length} classes`,
    )
  }
  checkPrices(dataset, backtest)
  checkRule(dataset, backtest)
  marketOf(dataset, backtest)
}

function checkPrices({ target }: Dataset, { price, bid, ask }: Backtest): void {
  if ((bid === undefined) !== (ask === undefined)) refuse('give both bid and ask, or neither')
  if (bid !== undefined && price !== undefined)
    refuse('give price, or bid and ask, not all three', 'price')
  const traded = price ?? bid
  if (traded === undefined && (!target.ahead || target.outputs.length > 1)) {
    refuse('name the column to trade in backtest.price')
  }
  if (target.outputs.length > 1 && outputOf(target, traded) < 0) {
    refuse(`"${traded}" is not forecast; trade one of the targets: ${target.outputs.join(', ')}`)
  }
}

function checkRule({ target, timeline }: Dataset, backtest: Backtest): void {
  const panel = timeline?.entities !== undefined
  if (backtest.quantile !== undefined && !panel) {
    refuse('quantile ranks the entities of a panel; remove it, or set data.entity', 'quantile')
  }
  if (backtest.size === 'share' && panel) {
    refuse('a portfolio divides its capital among the entities; remove size', 'size')
  }
  if (backtest.confidence !== undefined && target.task === 'regression') {
    refuse('confidence is a probability, and this target is a number; use min_move', 'confidence')
  }
  if (backtest.min_move !== undefined && target.task === 'classification') {
    refuse('a model of classes forecasts no size of move; use confidence', 'min_move')
  }
  const ranked = backtest.quantile !== undefined || target.ahead?.across !== undefined
  for (const key of ['confidence', 'min_move'] as const) {
    if (ranked && backtest[key] !== undefined) {
      refuse(`a portfolio of quantiles trades by rank alone; remove ${key}`, key)
    }
  }
}
