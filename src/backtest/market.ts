import { DAY } from '../base/duration.ts'
import { InputError } from '../base/input-error.ts'
import { oncePer } from '../base/once-per.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { columnOfKind } from '../data/table.ts'
import type { Backtest } from './schema.ts'

const YEAR = 365.25 * DAY

/** A data set's prices as a simulation reads them. Arrays are by bar unless they say otherwise. */
export interface Market {
  /** The price, or the middle of the quote. A bar that cannot be traded keeps the last one. */
  readonly price: Float64Array
  /** Whether there is a bid and an ask. */
  readonly quoted: boolean
  /** Half the spread; all 0 without quotes. */
  readonly halfSpread: Float64Array
  /** 0 where the price is missing or the quote is crossed. */
  readonly tradable: Uint8Array
  readonly crossed: Uint8Array
  /** The next bar of the same series, or -1. */
  readonly next: Int32Array
  /** A period is one bar of a single series, or one time of a panel. */
  readonly period: Int32Array
  /** By period. */
  readonly periodTime: Float64Array
  readonly periodsPerYear: number
}

const marketsOf = oncePer((_: Dataset) => new Map<string, Market>())

export function marketOf(dataset: Dataset, backtest: Backtest): Market {
  const markets = marketsOf(dataset)
  const key = JSON.stringify([backtest.price, backtest.bid, backtest.ask, backtest.size])
  if (!markets.has(key)) {
    markets.set(key, { ...pricesOf(dataset, backtest), ...periodsOf(dataset.timeline as Timeline) })
  }
  return markets.get(key) as Market
}

type Periods = Pick<Market, 'period' | 'periodTime' | 'periodsPerYear'>

function pricesOf(dataset: Dataset, backtest: Backtest): Omit<Market, keyof Periods> {
  const { table, target } = dataset
  const read = (key: 'bid' | 'ask'): Float64Array => {
    const name = backtest[key] ?? backtest.price ?? target.outputs[0]
    return columnOfKind(table, name, 'number', ['backtest', backtest[key] ? key : 'price']).values
  }
  const [bid, ask] = [read('bid'), read('ask')]
  const price = new Float64Array(table.rows)
  const halfSpread = new Float64Array(table.rows)
  const tradable = new Uint8Array(table.rows)
  const crossed = new Uint8Array(table.rows)
  const next = new Int32Array(table.rows).fill(-1)
  for (const bars of (dataset.timeline as Timeline).series) {
    let latest = -1
    for (let at = 0; at < bars.length; at++) {
      const bar = bars[at]
      if (at > 0) next[bars[at - 1]] = bar
      crossed[bar] = +(bid[bar] > ask[bar])
      tradable[bar] = +(bid[bar] <= ask[bar])
      if (tradable[bar]) latest = bar
      if (latest < 0) continue
      price[bar] = (bid[latest] + ask[latest]) / 2
      halfSpread[bar] = (ask[latest] - bid[latest]) / 2
      if (price[bar] <= 0 && backtest.size === 'capital') {
        throw new InputError(
          `${table.source}:${table.lines[bar]} has a price of ${price[bar]}, on which no return can be earned; correct it, or set size: share`,
          ['backtest'],
        )
      }
    }
  }
  if (!tradable.includes(1)) {
    throw new InputError(
      `no row of ${table.source} can be traded: every price is missing, or bid and ask are swapped`,
      ['backtest'],
    )
  }
  return { price, quoted: bid !== ask, halfSpread, tradable, crossed, next }
}

function periodsOf({ time, entities }: Timeline): Periods {
  const period = new Int32Array(time.length)
  const times = new Float64Array(time.length)
  let last = -1
  for (let bar = 0; bar < time.length; bar++) {
    if (!entities || time[bar] !== time[bar - 1]) times[++last] = time[bar]
    period[bar] = last
  }
  return {
    period,
    periodTime: times.slice(0, last + 1),
    periodsPerYear: (last * YEAR) / (times[last] - times[0]),
  }
}
