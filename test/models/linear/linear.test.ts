import { describe, expect, it } from 'vitest'
import { Cache } from '../../../src/base/cache.ts'
import { range } from '../../../src/base/rows.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { logisticRegression } from '../../../src/models/linear/logistic-regression.ts'
import { elasticNet, lasso, linear, ridge } from '../../../src/models/linear/regression.ts'
import { expectClose, sparseFrom } from '../numeric-checks.ts'
import { matrixFrom, targetFrom, trainingOf } from '../training.ts'
import { cases, tables } from './fixtures/scikit-learn.json'

const MODELS = [linear, ridge, lasso, elasticNet, logisticRegression]
const CLASSES = { value: 0, binary: 2, multinomial: 3 }

const denseOf = (rows) => matrixFrom(rows.map((row) => row.map((value) => value ?? Number.NaN)))

function run({ table, model: name, target, params, weighted }, features, overrides = {}) {
  const model = MODELS.find((own) => own.name === name)
  const data = tables[table]
  const cut = data.features.length - 6
  const training = trainingOf(features, targetFrom(data[target], CLASSES[target]), {
    rows: range(0, cut),
    weights: weighted ? Float64Array.from(data.weights) : undefined,
    ...overrides,
  })
  const state = model.fit(training, model.schema.parse(params))
  const fold = overrides.cache && { key: `${table} test`, cache: overrides.cache }
  const predictions = model.predict(state, { features, rows: range(cut, cut + 6), fold })
  return { predictions, ...model.explain(state) }
}

describe.each(cases)('$model $params on $table data', (own) => {
  const rows = tables[own.table].features

  it('agrees with scikit-learn', () => {
    const { predictions, coefficients } = run(own, denseOf(rows))
    expectClose(predictions, own.predictions, 1e-4)
    // A pure L1 penalty may share a weight among equal columns in any way.
    if (own.table === 'collinear' && (own.model === 'lasso' || own.params.l1_ratio === 1)) return
    expectClose(coefficients.slice(-own.coefficients.length), own.coefficients, 1e-4)
  })

  if (own.table === 'wide') {
    it('agrees when most of the features come as a sparse block', () => {
      const { blocks } = sparseFrom(rows.map((row) => row.slice(0, -7)))
      const tail = denseOf(rows.map((row) => row.slice(-7)))
      const features = matrixOf([...blocks, ...tail.blocks], 'mixed')
      expectClose(run(own, features).predictions, own.predictions, 1e-4)
    })
  }

  if (own.table === 'collinear') {
    it('agrees when the categories come as a one-hot block', () => {
      const { blocks } = denseOf(rows.map((row) => row.slice(0, -3)))
      const codes = Int32Array.from(rows, (row) => row.slice(-3).indexOf(1))
      const features = matrixOf([...blocks, { kind: 'one-hot', names: [...'abc'], codes }], 'mixed')
      expectClose(run(own, features).predictions, own.predictions, 1e-4)
    })
  }
})

it('gives the same bits whatever earlier trials left in the cache', () => {
  const cache = new Cache()
  for (const own of cases.filter(({ table }) => table === 'plain' || table === 'wide')) {
    const features = denseOf(tables[own.table].features)
    expect(run(own, features, { cache, key: own.table })).toEqual(run(own, features))
  }
})

it('ranks features by the effect of one standard deviation', () => {
  const rows = [-1, 1].flatMap((a) => [-100, 100].map((b) => [a, b]))
  const target = targetFrom(rows.map(([a, b]) => 3 * a - b / 100))
  const state = linear.fit(trainingOf(matrixFrom(rows), target), linear.schema.parse({}))
  expectClose(linear.explain(state).importance, [0.75, 0.25], 1e-9)
})

it('fails rather than predict from an infinite label', () => {
  const training = trainingOf(matrixFrom([[1], [2], [3]]), targetFrom([1, 2, 1 / 0]))
  for (const model of [linear, ridge, lasso, elasticNet]) {
    expect(() => model.fit(training, model.schema.parse({}))).toThrow(/diverged/)
  }
})

describe('logistic regression', () => {
  const features = matrixFrom([[-2], [-1], [1], [2]])
  const predict = (labels, params = {}) => {
    const training = trainingOf(features, targetFrom(labels, 3))
    const state = logisticRegression.fit(training, logisticRegression.schema.parse(params))
    return [...logisticRegression.predict(state, { features, rows: range(3, 4) })]
  }

  it('gives no probability to a class that the training rows lack', () => {
    expect(predict([0, 2, 0, 2])[1]).toBe(0)
    expect(predict([1, 1, 1, 1])).toEqual([0, 1, 0])
  })

  it('stays finite on separable classes without a penalty', () => {
    expectClose(predict([0, 0, 2, 2], { penalty: null }), [0, 0, 1], 1e-6)
  })
})
