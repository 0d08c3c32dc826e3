import { describe, expect, test } from 'vitest'
import { range } from '../../src/base/rows.ts'
import { checkDecision, decisionSchema } from '../../src/evaluate/metrics/decision.ts'
import {
  checkPlugged,
  defaultObjective,
  findMetric,
  objectiveMetric,
} from '../../src/evaluate/metrics/registry.ts'
import { scoreFold } from '../../src/evaluate/metrics/score.ts'
import { spreadOverRepeats } from '../../src/evaluate/metrics/spread.ts'
import { meanMetrics } from '../../src/evaluate/result.ts'
import { plainDataset, priceDataset, probabilities } from './datasets.ts'
import sklearn from './fixtures/sklearn.json' with { type: 'json' }

function score(dataset, predictions, extra = {}) {
  return scoreFold(
    { dataset, ...extra },
    range(0, dataset.bar.length),
    Float64Array.from(predictions),
  )
}

const nearly = (expected) =>
  Object.fromEntries(
    Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, 12)]),
  )

describe('metrics', () => {
  test.each(sklearn.metrics)(
    'case %# agrees with scikit-learn',
    ({ labels, classes, predictions, weights, expected }) => {
      const dataset = plainDataset(labels, classes, {
        weights: weights && Float64Array.from(weights),
      })
      expect(score(dataset, predictions)).toEqual(nearly(expected))
    },
  )

  test("information coefficients are the means of SciPy's correlations by date", () => {
    const { labels, predictions, expected } = sklearn.panel
    const { timeline } = priceDataset({ close: labels }, { entities: 8 })
    expect(score(plainDataset(labels, 0, { timeline }), predictions)).toMatchObject(
      nearly(expected),
    )
  })

  test('each output and each fold is ranked by its own outcomes, however often it is scored', () => {
    const { timeline } = priceDataset({ close: [1, 1, 1, 1, 1, 1] }, { entities: 3 })
    const labels = [
      [1, 3],
      [2, 2],
      [3, 1],
      [3, 1],
      [2, 2],
      [1, 3],
    ]
    const scoring = { dataset: plainDataset(labels, 0, { timeline }) }
    const rising = Float64Array.of(1, 1, 2, 2, 3, 3)
    const [first, second] = [range(0, 3), range(3, 6)]
    for (const [rows, sign] of [
      [first, 1],
      [second, -1],
      [first, 1],
    ] as const) {
      expect(scoreFold(scoring, rows, rising)).toMatchObject(
        nearly({ 'rank_ic.y0': sign, 'rank_ic.y1': -sign }),
      )
    }
  })

  test('a metric that is undefined on the rows is left out', () => {
    const oneClass = score(plainDataset([1, 1, 1], 2), probabilities([0.2, 0.6, 0.7]))
    expect(oneClass).not.toHaveProperty('roc_auc')
    expect(oneClass).not.toHaveProperty('true_negative_rate')
    expect(score(plainDataset([0.1, 0.1, 0.1]), [0, 1, 2])).not.toHaveProperty('r2')
    expect(meanMetrics([{ a: 1, b: 4 }, { a: 3 }])).toEqual({ a: 2, b: 4 })
  })

  test('relative error passes over targets of zero', () => {
    expect(score(plainDataset([0, 2, -4]), [1, 3, -3]).relative_error).toBe((0.5 + 0.25) / 2)
  })

  test('predictions that diverged are an error, not a score', () => {
    expect(() => score(plainDataset([1, 2]), [1, Number.NaN])).toThrow(/diverged/)
  })

  test('profit prices each outcome at the threshold', () => {
    const decision = decisionSchema.parse({
      threshold: 0.3,
      gains: { true_positive: 1, false_positive: -10, true_negative: 100, false_negative: -1000 },
    })
    const scores = score(
      plainDataset([1, 1, 1, 0, 0], 2),
      probabilities([0.9, 0.4, 0.3, 0.35, 0.1]),
      { decision },
    )
    expect(scores.profit).toBeCloseTo((2 - 1000 - 10 + 100) / 5, 12)
    expect(() => checkDecision(plainDataset([0, 1, 2], 3).target)).toThrow(/two classes/)
  })

  test('the spread is over the means of the repeats', () => {
    const folds = [0.4, 0.6, 0.6, 0.8].map((accuracy) => ({ accuracy }))
    expect(
      spreadOverRepeats({ folds, simulation: { repeats: [{ sharpe: 1 }, { sharpe: 3 }] } }, 2),
    ).toEqual({
      accuracy: nearly({ mean: 0.6, sd: Math.sqrt(0.02), min: 0.5, max: 0.7 }),
      sharpe: nearly({ mean: 2, sd: Math.SQRT2, min: 1, max: 3 }),
    })
  })
})

describe('objectives', () => {
  const classes = { dataset: plainDataset([0, 1], 2) }
  const numbers = { dataset: plainDataset([1, 5]) }

  test('the default suits the target', () => {
    const priced = { ...classes, decision: decisionSchema.parse({ gains: {} }) }
    expect([classes, numbers, priced].map(defaultObjective)).toEqual(['log_loss', 'rmse', 'profit'])
  })

  test('an unfit or unknown one is refused with the reason', () => {
    expect(() => objectiveMetric('rmse', classes)).toThrow('needs a target that is a number')
    expect(() => objectiveMetric('sharpe', classes)).toThrow('needs a backtest')
    expect(() => objectiveMetric('acuracy', classes)).toThrow('did you mean "accuracy"')
    expect(findMetric('rmse.EUR.USD').direction).toBe('minimize')
  })

  test("a plug-in's metric is scored for its own experiment only", () => {
    const worst = {
      name: 'worst_error',
      direction: 'minimize',
      needs: 'numbers',
      suits: () => true,
      score: ({ actual, predicted }) =>
        Math.max(...actual.map((value, at) => Math.abs(value - predicted[at]))),
    }
    expect(score(numbers.dataset, [2, 2], { plugged: [worst] }).worst_error).toBe(3)
    expect(() => objectiveMetric('worst_error', numbers)).toThrow('unknown metric')
    expect(() => checkPlugged([{ ...worst, name: 'rmse' }])).toThrow('already')
    expect(() => checkPlugged([{ ...worst, name: '__proto__' }])).toThrow('snake case')
  })
})
