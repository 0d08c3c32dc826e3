import { oncePer } from '../base/once-per.ts'
import type { Rows } from '../base/rows.ts'
import { type Dataset, hasLabel, type Timeline } from '../data/dataset.ts'
import { seriesOfBars } from '../data/series/of-bars.ts'
import type { Market } from './market.ts'

/**
 * When some rows' orders fill and lapse, which no forecast changes. There is one order for each
 * bar that has a row, however many articles it has. Arrays are by order, in time order.
 */
export interface Schedule {
  readonly market: Market
  readonly rows: Rows
  /** Whether several series share the capital. */
  readonly panel: boolean
  /** Order i comes from `rows` between `firstRow[i]` and `firstRow[i + 1]`. */
  readonly firstRow: Int32Array
  readonly bar: Int32Array
  /** The bar at which the order fills. */
  readonly entry: Int32Array
  /** The bar at which its horizon, or else its series, ends. It equals `entry` if the order comes too late to fill. */
  readonly expiry: Int32Array
  /** The next order of the same series, or -1. */
  readonly successor: Int32Array
  /** By order: how many other series have no order in its period, and a position from an earlier one. */
  readonly stillHeld: Int32Array
  /** The period of the first order. Returns begin with the one after it. */
  readonly firstPeriod: number
  readonly periods: number
}

const schedulesOf = oncePer((_: Rows) => new Map<number, Schedule>())

/** Every trial trades the same rows, so a schedule lasts as long as its `rows` array does. */
export function scheduleOf(dataset: Dataset, market: Market, rows: Rows, delay: number): Schedule {
  const schedules = schedulesOf(rows)
  if (schedules.get(delay)?.market !== market) {
    schedules.set(delay, makeSchedule(dataset, market, rows, delay))
  }
  return schedules.get(delay) as Schedule
}

function makeSchedule(dataset: Dataset, market: Market, rows: Rows, delay: number): Schedule {
  const { next, period, tradable } = market
  const firstRow = firstRowOfEachBar(dataset, rows)
  const orders = firstRow.length - 1
  const bar = new Int32Array(orders)
  const expiry = new Int32Array(orders)
  let lastPeriod = 0
  for (let order = 0; order < orders; order++) {
    const row = rows[firstRow[order]]
    bar[order] = dataset.bar[row]
    expiry[order] = dataset.target.ahead?.end[row] ?? next[bar[order]]
    if (hasLabel(dataset.target, row))
      lastPeriod = Math.max(lastPeriod, period[Math.max(bar[order], expiry[order])])
  }

  // Nothing carries a position past the last label, or the search would see the holdout's prices.
  const isLast = (at: number): boolean => next[at] < 0 || period[next[at]] > lastPeriod
  const fill = (ordered: number): number => {
    let at = ordered
    for (let waited = 0; (waited < delay || !tradable[at]) && !isLast(at); waited++) at = next[at]
    return at
  }
  const lastBarFrom = (start: number): number => {
    let at = start
    while (!isLast(at)) at = next[at]
    return at
  }
  const timeline = dataset.timeline as Timeline
  const seriesOfBar = seriesOfBars(timeline)
  const latest = new Int32Array(timeline.series.length).fill(-1)
  const entry = new Int32Array(orders)
  const successor = new Int32Array(orders).fill(-1)
  for (let order = 0; order < orders; order++) {
    entry[order] = fill(bar[order])
    const cutShort = expiry[order] < 0 || period[expiry[order]] > lastPeriod
    expiry[order] = cutShort ? lastBarFrom(bar[order]) : fill(expiry[order])
    const series = seriesOfBar[bar[order]]
    if (latest[series] >= 0) successor[latest[series]] = order
    latest[series] = order
  }
  const firstPeriod = period[bar[0]]
  return {
    market,
    rows,
    panel: timeline.entities !== undefined,
    firstRow,
    bar,
    entry,
    expiry,
    successor,
    stillHeld: countStillHeld({ market, bar, expiry, successor }),
    firstPeriod,
    periods: lastPeriod - firstPeriod,
  }
}

function countStillHeld({
  market: { period },
  bar,
  expiry,
  successor,
}: Pick<Schedule, 'market' | 'bar' | 'expiry' | 'successor'>): Int32Array {
  const first = period[bar[0]]
  const held = new Int32Array(period[bar[bar.length - 1]] - first + 1)
  for (let order = 0; order < bar.length; order++) {
    const end =
      successor[order] < 0 ? expiry[order] : Math.min(expiry[order], bar[successor[order]])
    const until = Math.min(period[end] - first, held.length)
    for (let at = period[bar[order]] - first + 1; at < until; at++) held[at]++
  }
  return bar.map((at) => held[period[at] - first])
}

function firstRowOfEachBar({ bar }: Dataset, rows: Rows): Int32Array {
  const firstRow = new Int32Array(rows.length + 1)
  let orders = 0
  for (let at = 0; at < rows.length; at++) {
    if (at === 0 || bar[rows[at]] !== bar[rows[at - 1]]) firstRow[orders++] = at
  }
  firstRow[orders] = rows.length
  return firstRow.subarray(0, orders + 1)
}
