// Every trial passes over every row here, and its sides are as good as coin tosses. So the loops
// never branch on a side's sign, and call nothing.

import type { Exits } from './holding.ts'
import type { Positions } from './positions.ts'
import type { Room } from './room.ts'
import type { Schedule } from './schedule.ts'
import type { Backtest } from './schema.ts'

export const BASIS_POINT = 1e-4

/** A strategy's positions, with all that it takes to book them. */
export interface Book extends Positions, Exits {
  readonly schedule: Schedule
  readonly backtest: Backtest
}

/** What the positions came to. */
export interface Ledger {
  /** By period, after all costs, as a share of the capital. */
  readonly returns: Float64Array
  /** The amount bought and sold in all, as a share of the capital. */
  readonly traded: number
  /** Changes of position. */
  readonly trades: number
  /** The share of the periods that allowed a position in which one was held. */
  readonly exposure: number
}

/** Each row as if it were traded alone. It is booked in the period of its first move. */
export interface Decisions {
  readonly decisions: Float64Array
  /** After costs. */
  readonly profit: Float64Array
  /** Decisions to trade that the price moved for, and those that it moved with. */
  readonly bets: Float64Array
  readonly hits: Float64Array
}

/** Books each order's one position, bar by bar. */
export function ledgerOf(book: Book, room: Room): Ledger {
  const { schedule, backtest, weight, exit, heir, forebear } = book
  const { entry, firstPeriod } = schedule
  const { price, halfSpread, next, period } = schedule.market
  const fee = backtest.cost_bps * BASIS_POINT
  const oneShare = backtest.size === 'share'
  // With one share, the capital is that share's first price.
  const firstPrice = Math.abs(price[entry[0]]) || 1
  const returns = room('returns', schedule.periods)
  const held = new Uint8Array(schedule.periods)
  let heldPeriods = 0
  let traded = 0
  let trades = 0
  for (let order = 0; order < entry.length; order++) {
    const start = entry[order]
    const end = exit[order]
    if (end <= start) continue
    const own = weight[order]
    if (own === 0) continue
    for (let bar = start; bar !== end; bar = next[bar]) {
      const at = period[next[bar]] - firstPeriod - 1
      heldPeriods += 1 - held[at]
      held[at] = 1
      returns[at] += (own * (price[next[bar]] - price[bar])) / (oneShare ? firstPrice : price[bar])
    }

    const before = forebear[order] < 0 ? 0 : weight[forebear[order]]
    const opened = Math.abs(own - before) / (oneShare ? firstPrice : price[start])
    const startPrice = Math.abs(price[start])
    returns[period[next[start]] - firstPeriod - 1] -=
      opened * (halfSpread[start] + fee * startPrice)
    traded += opened * startPrice
    trades += +(own !== before)
    if (heir[order] >= 0 && weight[heir[order]] !== 0) continue

    const closed = Math.abs(own) / (oneShare ? firstPrice : price[end])
    const endPrice = Math.abs(price[end])
    returns[period[end] - firstPeriod - 1] -= closed * (halfSpread[end] + fee * endPrice)
    traded += closed * endPrice
    trades++
  }
  return { returns, traded, trades, exposure: heldPeriods / book.openPeriods || 0 }
}

/** Books each of an order's rows over the order's bars. `in all` makes one period of them all. */
export function decisionsOf(book: Book, grain: 'by period' | 'in all'): Decisions {
  const { schedule, backtest, weight, side, exit, heir, forebear } = book
  const { entry, firstRow, firstPeriod } = schedule
  const { price, halfSpread, next, period } = schedule.market
  const fee = backtest.cost_bps * BASIS_POINT
  const oneShare = backtest.size === 'share'
  const byPeriod = grain === 'by period'
  const [decisions, profit, bets, hits] = [0, 0, 0, 0].map(
    () => new Float64Array(byPeriod ? schedule.periods : 1),
  )
  for (let order = 0; order < entry.length; order++) {
    const start = entry[order]
    const end = exit[order]
    if (end <= start) continue
    const at = byPeriod ? period[next[start]] - firstPeriod - 1 : 0
    const inherited = forebear[order] < 0 ? 0 : +(weight[order] !== 0) * weight[forebear[order]]
    const before = +(inherited > 0) - +(inherited < 0)
    const closes = heir[order] < 0 ? 1 : +(weight[heir[order]] === 0)
    const opening = halfSpread[start] + fee * Math.abs(price[start])
    const closing = closes * (halfSpread[end] + fee * Math.abs(price[end]))
    const move = price[end] - price[start]
    const capital = oneShare ? 1 : price[start]
    decisions[at] += firstRow[order + 1] - firstRow[order]
    for (let row = firstRow[order]; row < firstRow[order + 1]; row++) {
      if (side[row] === 0) continue
      const gain = side[row] * move
      profit[at] += (gain - (Math.abs(side[row] - before) * opening + closing)) / capital
      bets[at] += +(move !== 0)
      hits[at] += +(gain > 0)
    }
  }
  return { decisions, profit, bets, hits }
}
