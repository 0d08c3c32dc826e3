import { it } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { range } from '../../src/base/rows.ts'
import { logisticRegression } from '../../src/models/linear/logistic-regression.ts'
import { lasso, linear, ridge } from '../../src/models/linear/regression.ts'
import { mlp } from '../../src/models/mlp/mlp.ts'
import { expectClose, sparseFrom } from './numeric-checks.ts'
import { matrixFrom, targetFrom, trainingOf } from './training.ts'

const KEPT = range(0, 80)
const WILD = 1e9
const random = new Random(1)
const rows = Array.from({ length: 100 }, (_, row) => [
  random.normal(),
  row < KEPT.length ? random.normal() : WILD,
])
const weights = Float64Array.from(rows, (_, row) => (row < KEPT.length ? 1 + (row % 3) : 0))
const labels = rows.map(([a, b]) => a + b + random.normal() / 10)
const classes = labels.map((label) => Number(label > random.normal()))

function predictions(model, params, features, target, overrides = {}) {
  const training = trainingOf(features, target, { weights, ...overrides })
  return model.predict(model.fit(training, model.schema.parse(params)), { features, rows: KEPT })
}

it.each([
  { model: linear, params: {}, target: targetFrom(labels) },
  { model: ridge, params: { alpha: 10 }, target: targetFrom(labels) },
  { model: lasso, params: { alpha: 0.1 }, target: targetFrom(labels) },
  { model: logisticRegression, params: {}, target: targetFrom(classes, 2) },
])('$model.name fits as if rows of weight 0 were left out', ({ model, params, target }) => {
  for (const features of [matrixFrom(rows), sparseFrom(rows)]) {
    const without = predictions(model, params, features, target, { rows: KEPT })
    expectClose(predictions(model, params, features, target), without, 1e-5)
  }
})

it('an mlp learns despite wild features and labels in rows of weight 0', () => {
  const params = { layers: 0, learning_rate_init: 0.03 }
  const predicted = predictions(mlp, params, matrixFrom(rows), targetFrom(labels))
  expectClose(predicted, labels.slice(0, KEPT.length), 0.5)
})
