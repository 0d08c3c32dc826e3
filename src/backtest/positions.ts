import { countAtMost, countBelow } from '../base/ranks.ts'
import type { Holding } from './holding.ts'
import type { Room } from './room.ts'
import type { Schedule } from './schedule.ts'
import type { Signals } from './signals.ts'

/** How forecasts become positions. */
export interface Rule {
  readonly longOnly: boolean
  readonly holding: Holding
  /** Trades this share from each end of a panel's ranking, instead of each entity by its side. */
  readonly quantile?: number
}

export interface Positions {
  /** By order: the signed share of the capital, or of one share. */
  readonly weight: Float64Array
  /** By row: its decision, which for one article may differ from its bar's. */
  readonly side: Int8Array
}

export function positionsOf(
  schedule: Schedule,
  signals: Signals,
  rule: Rule,
  room: Room,
): Positions {
  const positions = {
    weight: room('weight', schedule.bar.length),
    side: new Int8Array(signals.side.length),
  }
  vote(schedule, signals.side, rule, positions)
  if (schedule.panel) shareOut(schedule, signals, rule, positions)
  if (rule.holding === 'round_trip') dropOrdersWhileBusy(schedule, positions)
  return positions
}

/** Each order puts the whole capital on the side of most of its rows. */
function vote(
  { firstRow, bar, market: { tradable } }: Schedule,
  wishes: Int8Array,
  rule: Rule,
  { weight, side }: Positions,
): void {
  const maySell = +!rule.longOnly
  for (let order = 0; order < bar.length; order++) {
    if (!tradable[bar[order]]) continue
    let votes = 0
    for (let at = firstRow[order]; at < firstRow[order + 1]; at++) {
      const wish = wishes[at]
      votes += wish
      side[at] = +(wish > 0) - (maySell & +(wish < 0))
    }
    weight[order] = +(votes > 0) - (maySell & +(votes < 0))
  }
}

/** Divides the capital among each period's orders: equally, or by their ranks. */
function shareOut(
  schedule: Schedule,
  signals: Signals,
  rule: Rule,
  { weight, side }: Positions,
): void {
  const { firstRow, bar, market, stillHeld } = schedule
  const strength = rule.quantile ? meanStrengths(schedule, signals) : undefined
  for (let start = 0, end = 0; start < bar.length; start = end) {
    while (end < bar.length && market.period[bar[end]] === market.period[bar[start]]) end++
    if (strength) weighByRank(strength.subarray(start, end), weight.subarray(start, end), rule)
    // Entities that cannot trade today, as on their own holidays, keep their part of the capital.
    const share = (strength ? end - start : 1) / (end - start + stillHeld[start])
    for (let order = start; order < end; order++) {
      weight[order] *= share * market.tradable[bar[order]]
      if (strength) side.fill(Math.sign(weight[order]), firstRow[order], firstRow[order + 1])
    }
  }
}

/** By order. */
function meanStrengths({ firstRow, bar }: Schedule, { strength }: Signals): Float64Array {
  const means = new Float64Array(bar.length)
  for (let order = 0; order < bar.length; order++) {
    for (let at = firstRow[order]; at < firstRow[order + 1]; at++) means[order] += strength[at]
    means[order] /= firstRow[order + 1] - firstRow[order]
  }
  return means
}

/** Entities tied at the edge of a quantile share its last places, so their order decides nothing. */
function weighByRank(strength: Float64Array, weight: Float64Array, rule: Rule): void {
  const sorted = strength.slice().sort()
  const { length } = sorted
  const places = Math.max(1, Math.floor(length * (rule.quantile as number) + 1e-9))
  const top = sorted[length - places]
  const bottom = sorted[places - 1]
  const ties = (edge: number): number => countAtMost(sorted, edge) - countBelow(sorted, edge)
  const atTop = (places - (length - countAtMost(sorted, top))) / ties(top)
  const atBottom = (places - countBelow(sorted, bottom)) / ties(bottom)
  for (let at = 0; at < length; at++) {
    const long = strength[at] === top ? atTop : +(strength[at] > top)
    const short = strength[at] === bottom ? atBottom : +(strength[at] < bottom)
    weight[at] = (rule.longOnly ? long : (long - short) / 2) / places
  }
}

function dropOrdersWhileBusy(schedule: Schedule, { weight, side }: Positions): void {
  const { entry, expiry, successor, firstRow } = schedule
  for (let order = 0; order < weight.length; order++) {
    if (weight[order] === 0) continue
    let later = successor[order]
    for (; later >= 0 && entry[later] < expiry[order]; later = successor[later]) {
      weight[later] = 0
      for (let at = firstRow[later]; at < firstRow[later + 1]; at++) side[at] = 0
    }
  }
}
