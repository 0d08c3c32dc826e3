import { Random } from '../base/random.ts'
import type { Rows } from '../base/rows.ts'
import { type Metrics, meanMetrics } from '../evaluate/result.ts'
import { exitsOf, type Holding } from './holding.ts'
import type { Schedule } from './schedule.ts'
import { fromMoves, type Signals, type Trading } from './signals.ts'
import { ruleOf, type Simulation, scheduleFor, trade } from './simulate.ts'

/** A coin flip is averaged over enough runs to toss the coin about this often. */
const TOSSES = 50_000
const MOST_RUNS = 50

/**
 * The four trading baselines, as means over the given sets of rows: each repeat's, which
 * `pooledRows(plan)` gives, or the holdout's.
 */
export function tradingBaselines(
  trading: Trading,
  repeats: readonly Rows[],
): Record<string, Metrics> {
  const random = new Random('coin flip')
  const runs = Math.min(MOST_RUNS, Math.ceil(TOSSES / repeats.length / repeats[0].length))
  const flips = repeats.flatMap((rows) =>
    Array.from({ length: runs }, () => coinFlips(trading, rows, random)).flat(),
  )
  const over = (play: (rows: Rows) => Simulation): Metrics =>
    meanMetrics(repeats.map((rows) => play(rows).metrics))
  return {
    coin_flip: meanMetrics(flips),
    always_buy: over((rows) => always(trading, rows, 1)),
    always_sell: over((rows) => always(trading, rows, -1)),
    perfect_foresight: over((rows) => perfectForesight(trading, rows)),
  }
}

/** Takes one side at every row, in equal parts on a panel, and never pays to renew it. */
export function always(
  trading: Trading,
  rows: Rows,
  side: 1 | 0 | -1,
  holding: Holding = 'next_order',
): Simulation {
  const signals = {
    side: new Int8Array(rows.length).fill(side),
    strength: new Float64Array(rows.length),
  }
  return trade(trading, scheduleFor(trading, rows), signals, { longOnly: false, holding })
}

/** One run of tosses, played as it fell and the other way round, so that its luck cancels. */
function coinFlips(trading: Trading, rows: Rows, random: Random): Metrics[] {
  const tosses = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) tosses[at] = random.float() - 0.5
  return [1, -1].map((way) => {
    const side = new Int8Array(rows.length)
    const strength = new Float64Array(rows.length)
    for (let at = 0; at < rows.length; at++) {
      strength[at] = way * tosses[at]
      side[at] = tosses[at] < 0 ? -way : way
    }
    return trade(trading, scheduleFor(trading, rows), { side, strength }, ruleOf(trading)).metrics
  })
}

function perfectForesight(trading: Trading, rows: Rows): Simulation {
  const schedule = scheduleFor(trading, rows)
  const rule = ruleOf(trading)
  return trade(trading, schedule, foreseen(trading, schedule, rule.holding), rule)
}

/** The move that each row's position will in fact see. */
function foreseen({ dataset }: Trading, schedule: Schedule, holding: Holding): Signals {
  const { market, rows, entry, firstRow } = schedule
  const { exit } = exitsOf(schedule, holding)
  const moves = new Float64Array(rows.length)
  for (let order = 0; order < entry.length; order++) {
    const start = market.price[entry[order]]
    const move = (market.price[exit[order]] - start) / (Math.abs(start) || 1)
    for (let at = firstRow[order]; at < firstRow[order + 1]; at++) moves[at] = move
  }
  return fromMoves(dataset, market, rows, moves, moves, 0)
}
