import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tradingBaselines } from '../../src/backtest/baselines.ts'
import { checkBacktest } from '../../src/backtest/check.ts'
import { decisionsOf } from '../../src/backtest/ledger.ts'
import { backtestSchema } from '../../src/backtest/schema.ts'
import { equityCurve, simulate } from '../../src/backtest/simulate.ts'
import { backtestTrial } from '../../src/backtest/trial.ts'
import { DAY } from '../../src/base/duration.ts'
import { Random } from '../../src/base/random.ts'
import { range } from '../../src/base/rows.ts'
import {
  labelledRows,
  plainDataset,
  planOf,
  priceDataset,
  probabilities,
  walk,
} from '../evaluate/datasets.ts'

function tradingOf(dataset, settings = {}) {
  const backtest = backtestSchema.parse({ cost_bps: 0, ...settings })
  checkBacktest(dataset, backtest)
  return { dataset, backtest }
}

/** `calls` are probabilities of a rise, or the forecasts of a number. */
function run(dataset, calls, settings, rows = labelledRows(dataset)) {
  const predictions =
    dataset.target.task === 'regression' ? Float64Array.from(calls) : probabilities(calls)
  const simulation = simulate(tradingOf(dataset, settings), rows, predictions)
  return { ...simulation.metrics, returns: [...simulation.ledger.returns], simulation }
}

const near = (value) => expect.closeTo(value, 12)
// Moves of +10%, −10%, +20% and −50%.
const close = [100, 110, 99, 118.8, 59.4]
const single = priceDataset({ close })

describe('one asset', () => {
  test('long and short with the whole capital', () => {
    const result = run(single, [0.9, 0.2, 0.1, 0.4])
    expect(result).toMatchObject({
      returns: [0.1, 0.1, -0.2, 0.5].map(near),
      total_return: near(1.1 * 1.1 * 0.8 * 1.5 - 1),
      profit_per_decision: near(0.125),
      sharpe: near((0.125 / Math.sqrt(0.2475 / 3)) * Math.sqrt(365.25)),
      max_drawdown: near(0.2),
      hit_rate: 0.75,
      trades: 3,
      exposure: 1,
    })
    const curve = equityCurve(tradingOf(single), result.simulation)
    expect([...curve.time]).toEqual([0, 1, 2, 3, 4].map((day) => day * DAY))
    expect([...curve.equity]).toEqual([1, 1.1, 1.21, 0.968, 1.452].map(near))
  })

  test('costs fall on opening, twice on reversing, and on closing', () => {
    expect(run(single, [1, 0, 0, 0], { cost_bps: 100 }).returns).toEqual(
      [0.09, 0.08, -0.2, 0.49].map(near),
    )
  })

  test('one share earns differences of price', () => {
    expect(run(single, [1, 0, 0, 0], { size: 'share' })).toMatchObject({
      profit_per_decision: near((10 + 11 - 19.8 + 59.4) / 4),
      total_return: near(0.606),
    })
  })

  test('a short share that loses more than it cost has a drawdown of 1', () => {
    expect(run(priceDataset({ close: [10, 15, 40] }), [0, 0], { size: 'share' })).toMatchObject({
      total_return: near(-3),
      max_drawdown: 1,
    })
  })

  test('long only, confidence and a least move each stay out', () => {
    expect(run(single, [1, 0, 1, 0], { side: 'long_only' }).returns).toEqual(
      [0.1, 0, 0.2, 0].map(near),
    )
    expect(run(single, [0.6, 0.3, 0.7, 0.4], { confidence: 0.65 }).returns).toEqual(
      [0, 0.1, 0.2, 0].map(near),
    )
    const levels = priceDataset({ close }, { kind: 'level' })
    expect(run(levels, [101, 100, 110, 118], { min_move: 0.05 }).returns).toEqual(
      [0, 0.1, 0.2, 0].map(near),
    )
  })

  test('a delay fills later, and never reads a price beyond the last label', () => {
    expect(run(single, [1, 0, 1], { delay: 1 }, range(0, 3)).returns).toEqual(
      [0, -0.1, -0.2].map(near),
    )
  })

  test('nothing trades at a missing price', () => {
    const dataset = priceDataset({ close, fill: [100, Number.NaN, 120, 60, 30] })
    expect(run(dataset, [1, 1, 1, 1], { price: 'fill' }).returns).toEqual(
      [0, 0.2, -0.5, -0.5].map(near),
    )
  })

  test('each article is a decision, and its bar one position', () => {
    const dataset = priceDataset({ close }, { bar: [0, 0, 0, 2] })
    expect(run(dataset, [1, 1, 0, 1], { size: 'share' })).toMatchObject({
      profit_per_decision: near((10 + 10 - 10 + 19.8) / 4),
      returns: [0.1, 0, 0.198].map(near),
      exposure: 1,
    })
  })

  test("always buying earns the asset's own return at any horizon, and decisions add up to the total", () => {
    fc.assert(
      fc.property(
        fc.integer(),
        fc.integer({ min: 1, max: 6 }),
        fc.nat(2),
        (seed, horizon, delay) => {
          const random = new Random(seed)
          const prices = walk(40, () => 0.02 * random.normal())
          const dataset = priceDataset({ close: prices }, { horizon })
          const rows = labelledRows(dataset)
          expect(tradingBaselines(tradingOf(dataset), [rows]).always_buy.total_return).toEqual(
            near(prices[39] / 100 - 1),
          )
          const result = run(
            dataset,
            Array.from(rows, () => random.float()),
            { size: 'share', cost_bps: 30, confidence: 0.7, delay },
          )
          const decisions = decisionsOf(result.simulation.book, 'by period').decisions.reduce(
            (a, b) => a + b,
          )
          expect((result.profit_per_decision * decisions) / prices[delay]).toEqual(
            near(result.total_return),
          )
        },
      ),
      { seed: 1, numRuns: 15 },
    )
  })

  test('the baselines are a coin flip, both sides and foresight', () => {
    const baselines = tradingBaselines(tradingOf(single), [range(0, 4)])
    expect(baselines.always_buy.profit_per_decision).toEqual(near(-0.075))
    expect(baselines.always_sell.profit_per_decision).toEqual(near(0.075))
    expect(baselines.perfect_foresight.profit_per_decision).toEqual(near(0.225))
    expect(baselines.coin_flip).toMatchObject({ hit_rate: near(0.5), profit_per_decision: 0 })
  })
})

describe('bid and ask', () => {
  const quotes = { bid: 'bid', ask: 'ask', size: 'share' }
  const bid = [100, 101, 104, 103, 98, 97]
  const ticks = (ask) => priceDataset({ bid, ask }, { kind: 'level', horizon: '2d' })
  const ask = bid.map((price) => price + 1)

  test('a position opens beyond the spread, ignores later forecasts, and closes at the horizon', () => {
    // Bought at 101 and sold at 104; then sold at 104 and bought back at 99.
    expect(run(ticks(ask), [101.5, 90, 102, 200], quotes)).toMatchObject({
      total_return: near(8 / 100.5),
      trades: 4,
    })
    expect(run(ticks(ask), [100.9, 100.1, 104, 103], quotes).trades).toBe(0)
  })

  test('a crossed quote is counted, and neither opens nor closes a position', () => {
    // Bought at 101, and sold one tick late at 103.
    expect(run(ticks(ask.with(2, 90)), [102, 101, 200, 103], quotes)).toMatchObject({
      total_return: near(2 / 100.5),
      crossed_quotes: 1,
      trades: 2,
    })
  })
})

describe('a portfolio', () => {
  // Four stocks move +10%, +20%, −10% and 0%, then 0%, 0%, 0% and +40%.
  const panel = priceDataset(
    { close: [10, 10, 10, 10, 11, 12, 9, 10, 11, 12, 9, 14] },
    { kind: 'return', entities: 4 },
  )
  const calls = [0.1, 0.3, -0.2, 0.2, -0.1, 0.1, 0.1, 0.3]

  test('gives each entity an equal part', () => {
    expect(run(panel, calls).returns).toEqual([0.1, 0.1].map(near))
  })

  test('buys the top quantile and sells the bottom one, paying for the turnover', () => {
    expect(run(panel, calls, { quantile: 0.25, cost_bps: 100 })).toMatchObject({
      returns: [0.15 - 0.02, 0.2 - 0.02].map(near),
      turnover: near(2),
    })
  })

  test('an entity that is held through a day without its row keeps its part of the capital', () => {
    // Both gain 10% a day. Only the first has a row on the second day.
    const pair = priceDataset(
      { close: [100, 100, 110, 110, 121, 121, 133.1, 133.1] },
      { kind: 'return', entities: 2, horizon: 2 },
    )
    expect(run(pair, [1, 1, 1], {}, Int32Array.of(0, 1, 2)).returns).toEqual(
      [0.1, 0.1, 0.05].map(near),
    )
  })

  test('ties share their places, so equal forecasts trade nothing', () => {
    const same = new Array(8).fill(0.1)
    expect(run(panel, same, { quantile: 0.25 }).exposure).toBe(0)
    expect(run(panel, same, { quantile: 0.25, side: 'long_only' }).returns).toEqual(
      [0.05, 0.1].map(near),
    )
  })
})

test('a trial pools its folds into 16 blocks, and cannot win from the sidelines', () => {
  const dataset = priceDataset({ close: walk(97, () => 0.01) }, { kind: 'return' })
  const plan = planOf(dataset, { folds: 2, holdout: 0, repeats: 2 })
  const trial = (call) =>
    backtestTrial(
      tradingOf(dataset),
      plan,
      plan.folds.map(({ test }) => Float64Array.from(test, call)),
    )
  const { simulation, violation, errorScales } = trial(() => 1)
  expect(simulation.blocks).toEqual({
    count: new Array(16).fill(4),
    sum: new Array(16).fill(near(0.04)),
    sumOfSquares: new Array(16).fill(near(0.0004)),
  })
  // The total is (1 + r)² − 1 for a fold's return r, so it moves by 2 (1 + r) times as much.
  expect(errorScales.total_return).toEqual(near(2 * 1.01 ** 32))
  expect([violation, simulation.repeats.length]).toEqual([0, 2])
  expect(trial((row) => +(row % 16 === 0)).violation).toEqual(near(0.1 - 1 / 16))
})

test.each([
  [plainDataset([0, 1], 2), {}, /needs a time series/],
  [single, { price: 'clos' }, /did you mean "close"/],
  [single, { bid: 'close' }, /both bid and ask/],
  [single, { quantile: 0.2 }, /data.entity/],
  [single, { min_move: 0.01 }, /use confidence/],
  [priceDataset({ close: [3, -1, 2] }), {}, /test.csv:3 has a price of -1.*size: share/],
  [priceDataset({ a: [2, 3], b: [1, 2] }), { bid: 'a', ask: 'b' }, /swapped/],
  [
    priceDataset({ a: close, b: close, c: close }, { kind: 'return', outputs: 2 }),
    { price: 'c' },
    /one of the targets: a, b/,
  ],
])('what cannot be traded is refused with the cause (%#)', (dataset, settings, message) => {
  expect(() => tradingOf(dataset, settings)).toThrow(message)
})
