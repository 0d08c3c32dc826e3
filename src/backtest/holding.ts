import { oncePer } from '../base/once-per.ts'
import type { Schedule } from './schedule.ts'

/**
 * How long a position lasts: until the `next_order` or its horizon, whichever comes first; as a
 * `round_trip` to its horizon, deaf to orders meanwhile; or `indefinitely`, until the next order.
 */
export type Holding = 'next_order' | 'round_trip' | 'indefinitely'

/** When each order's position would end, which no forecast changes. Arrays are by order. */
export interface Exits {
  /** The bar at which it ends. Unless that is after its entry, the order is never filled. */
  readonly exit: Int32Array
  /** The order that takes the position over without closing it, if that one takes any; or -1. */
  readonly heir: Int32Array
  /** The order whose heir this one is, or -1. */
  readonly forebear: Int32Array
  /** The number of periods in which some position could be held. */
  readonly openPeriods: number
}

const known = oncePer((_: Schedule) => new Map<Holding, Exits>())

export function exitsOf(schedule: Schedule, holding: Holding): Exits {
  const exits = known(schedule)
  if (!exits.has(holding)) exits.set(holding, makeExits(schedule, holding))
  return exits.get(holding) as Exits
}

function makeExits(schedule: Schedule, holding: Holding): Exits {
  const { entry, successor, market } = schedule
  const exit = new Int32Array(entry.length)
  for (let order = 0; order < entry.length; order++) exit[order] = exitOf(schedule, order, holding)
  const heir = new Int32Array(entry.length).fill(-1)
  const forebear = heir.slice()
  const open = new Uint8Array(schedule.periods)
  let openPeriods = 0
  for (let order = 0; order < entry.length; order++) {
    if (exit[order] <= entry[order]) continue
    for (let bar = entry[order]; bar !== exit[order]; bar = market.next[bar]) {
      const period = market.period[market.next[bar]] - schedule.firstPeriod - 1
      openPeriods += 1 - open[period]
      open[period] = 1
    }
    const next = successor[order]
    if (holding === 'round_trip' || next < 0) continue
    if (entry[next] !== exit[order] || exit[next] <= exit[order]) continue
    heir[order] = next
    forebear[next] = order
  }
  return { exit, heir, forebear, openPeriods }
}

function exitOf({ entry, expiry, successor }: Schedule, order: number, holding: Holding): number {
  if (holding === 'round_trip' || successor[order] < 0) return expiry[order]
  const replaced = entry[successor[order]]
  return holding === 'indefinitely' ? replaced : Math.min(replaced, expiry[order])
}
