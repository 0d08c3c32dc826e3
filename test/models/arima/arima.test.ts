import { describe, expect, it } from 'vitest'
import { range } from '../../../src/base/rows.ts'
import { arima } from '../../../src/models/arima/arima.ts'
import {
  autocorrelation,
  partialAutocorrelation,
} from '../../../src/models/arima/autocorrelation.ts'
import { vectorAutoregression } from '../../../src/models/arima/vector-autoregression.ts'
import { expectClose, forecast, pastFrom } from '../numeric-checks.ts'
import { matrixFrom } from '../training.ts'
import answers from './fixtures/statsmodels.json'

const { series, gap } = answers
const features = matrixFrom(answers.features)
const train = range(0, answers.train)
const test = range(answers.train, answers.features.length)
const split = { features, train, test }

describe('arima', () => {
  it.each(answers.arima)('forecasts as statsmodels does: $params, gaps $gapped', (own) => {
    const rows = own.gapped ? train.filter((row) => !gap.includes(row)) : train
    for (const [horizon, expected] of Object.entries(own.forecasts)) {
      const past = pastFrom(series[own.name], Number(horizon))
      expectClose(forecast(arima, own.params, { ...split, train: rows, past }), expected, 5e-4)
    }
  })

  it('follows each series of a panel on its own', () => {
    const params = { p: 2, d: 1, q: 1 }
    const alone = forecast(arima, params, { ...split, past: pastFrom(series.walk) })
    const past = pastFrom(
      series.walk.flatMap((value) => [value, 500 - value]),
      1,
      2,
    )
    const rows = { train: range(0, 2 * train.length), test: range(2 * train.length, 400) }
    const expected = [...alone].flatMap((value) => [value, 500 - value])
    expectClose(forecast(arima, params, { features, past, ...rows }), expected, 1e-4)
  })

  it('gives the same forecasts in any unit', () => {
    const params = { p: 2, q: 1 }
    const expected = forecast(arima, params, { ...split, past: pastFrom(series.arma) })
    const past = pastFrom(series.arma.map((value) => 1.1 + value * 1e-5))
    const small = forecast(arima, params, { ...split, past })
    expectClose(
      small.map((value) => (value - 1.1) * 1e5),
      expected,
      1e-4,
    )
  })

  it('weighs rows', () => {
    const weights = Float64Array.from(series.arma, (_, row) => (row < 2 ? row + 1 : 0))
    const [mean] = forecast(arima, { p: 0 }, { ...split, past: pastFrom(series.arma), weights })
    expect(mean).toBeCloseTo((series.arma[0] + 2 * series.arma[1]) / 3, 4)
  })

  it('forecasts a constant series as that constant', () => {
    const past = pastFrom(series.arma.map(() => 7))
    for (const d of [0, 1]) {
      expectClose(forecast(arima, { p: 2, d, q: 1 }, { ...split, past }), Array(10).fill(7), 1e-9)
    }
  })

  it('says when the rows are too few for the orders', () => {
    const few = { ...split, train: range(0, 5), past: pastFrom(series.arma) }
    expect(() => forecast(arima, { p: 6 }, few)).toThrow(/too few/)
    expect(() => forecast(vectorAutoregression, { p: 6 }, few)).toThrow(/lower p/)
  })
})

describe('vector autoregression', () => {
  const labels = series.walk.map((value, row) => [value, series.driven[row]])

  it.each(answers.var)('forecasts as statsmodels does: $params, $horizon ahead', (own) => {
    const past = pastFrom(labels, own.horizon)
    expectClose(forecast(vectorAutoregression, own.params, { ...split, past }), own.forecasts, 1e-7)
  })

  it('takes no lag across a gap in the training rows', () => {
    const turning = labels.map((_, row) => [Math.cos(row), Math.sin(row)])
    const rows = train.filter((row) => !gap.includes(row))
    const past = pastFrom(turning, 3)
    const predictions = forecast(vectorAutoregression, {}, { ...split, train: rows, past })
    expectClose(predictions, turning.slice(train.length).flat(), 1e-9)
  })
})

it.each([arima, vectorAutoregression])(
  '$name starts a new series of levels from its own',
  (model) => {
    const past = pastFrom(series.walk)
    past.chronology.series = [train, test]
    const start = Float64Array.from(series.walk, (_, row) => row)
    Object.assign(past.target, { kind: 'level', ahead: { start, end: range(1, start.length + 1) } })
    expect(forecast(model, { d: 1 }, { ...split, past })[0]).toBe(test[0])
  },
)

it('gives the autocorrelations of statsmodels', () => {
  const holed = series.arma.map((value, row) => (gap.includes(row) ? Number.NaN : value))
  expectClose(autocorrelation(series.arma, 40), answers.acf, 1e-12)
  expectClose(autocorrelation(holed, 40), answers.acfWithGaps, 1e-12)
  expectClose(partialAutocorrelation(series.arma, 40), answers.pacf, 1e-12)
})
