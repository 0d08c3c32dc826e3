import { expect, test, vi } from 'vitest'
import { Cache } from '../../../src/base/cache.ts'
import { range } from '../../../src/base/rows.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { codedColumns } from '../../../src/models/trees/coded-columns.ts'
import { gradientBoosting } from '../../../src/models/trees/gradient-boosting.ts'
import { randomForest } from '../../../src/models/trees/random-forest.ts'
import { fitted, generated, labelsOf, largestGap } from './examples.ts'

const TRAINED = 33_000
const COUNT = TRAINED + 4500

/** Each odd kind of value bears on the signal, so that forks single it out. */
function oddTable() {
  const { features, target } = generated(COUNT, 0)
  const signal = [...target.values]
  const { columns } = features.blocks[0]
  const codes = new Int32Array(COUNT).map((_, row) => (row % 4) - 1)
  const odd = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, -0]
  for (let row = 0; row < COUNT; row++) {
    columns[1][row] = Math.round(3 * columns[1][row])
    if (row >= TRAINED) columns[0][row] *= 2
    if (row >= TRAINED && row % 9 === 0) columns[0][row] = Number.NaN
    if (row % 11 < odd.length) columns[3][row] = odd[row % 11]
    if (row % 13 === 0) columns[4][row] = Number.NaN
    signal[row] += ([2, -1, 1][row % 11] ?? 0) + 2 * +(row % 13 === 0) + +(codes[row] === 1)
  }
  const levels = { kind: 'one-hot', names: ['a', 'b', 'c'], codes }
  return { features: matrixOf([levels, ...features.blocks], 'odd'), signal }
}

const { features, signal } = oddTable()

test.each([0, 3])(
  "a fold's coded rows get the predictions of their values (%i classes)",
  (classes) => {
    const fold = { key: 'fold', cache: new Cache() }
    const get = vi.spyOn(fold.cache, 'get')
    const rows = range(TRAINED, COUNT).filter((row) => row % 17 > 0)
    for (const max_bin of [256, 5]) {
      const params = { n_estimators: 4, max_bin }
      const { state, predict } = fitted(
        gradientBoosting,
        params,
        features,
        labelsOf(signal, classes),
        {
          rows: range(0, TRAINED),
        },
      )
      get.mockClear()
      expect(
        largestGap(gradientBoosting.predict(state, { features, rows, fold }), predict(rows)),
      ).toBe(0)
      expect(get).toHaveBeenCalled()
    }
  },
)

test("trees too large for codes still predict a fold's rows", () => {
  const rows = range(TRAINED, COUNT)
  const params = { n_estimators: 2, max_depth: 12 }
  const { state, predict } = fitted(gradientBoosting, params, features, labelsOf(signal, 0), {
    rows: range(0, TRAINED),
  })
  const fold = { key: 'fold', cache: new Cache() }
  expect(state.ensemble.starts[1]).toBeGreaterThan(256)
  expect(largestGap(gradientBoosting.predict(state, { features, rows, fold }), predict(rows))).toBe(
    0,
  )
})

test.each([
  [gradientBoosting, { n_estimators: 60, max_depth: 6, min_child_weight: 0 }],
  [randomForest, { n_estimators: 60, max_depth: 6, max_features: 3, max_bin: 64 }],
])('many rows, coded by the thresholds, get the predictions of a few (%#)', (model, params) => {
  const { state, predict } = fitted(model, params, features, labelsOf(signal, 2), {
    rows: range(0, 2000),
  })
  const few = range(TRAINED, COUNT)
  const many = range(0, 16 * few.length).map((at) => few[at % few.length])
  const { nodes } = state.ensemble
  const isCoded = (rows) =>
    !!codedColumns(nodes.slice(), [...features.names.keys()], { features, rows })
  expect([isCoded(few), isCoded(many)]).toEqual([false, true])
  const expected = predict(few)
  expect(predict(many).every((value, at) => value === expected[at % expected.length])).toBe(true)
})
