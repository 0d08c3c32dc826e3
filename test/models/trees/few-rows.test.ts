import { expect, test } from 'vitest'
import { range } from '../../../src/base/rows.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { fitted, generated, labelsOf, MODELS } from './examples.ts'

const COUNT = 300

const { features: plain, target } = generated(COUNT, 0)
const { columns } = plain.blocks[0]
const codes = new Int32Array(COUNT).map((_, row) => (row % 3) - 1)
const odd = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, -0]
const signal = [...target.values].map((value, row) => {
  if (row % 7 < odd.length) columns[3][row] = odd[row % 7]
  columns[1][row] = Math.round(columns[1][row])
  return value + ([2, -1, 1][row % 7] ?? 0) + codes[row]
})
const features = matrixOf([{ kind: 'one-hot', names: ['a', 'b'], codes }, ...plain.blocks], 'odd')

test.each(MODELS.flatMap((model) => [0, 2, 3].map((classes) => [model.type, classes, model])))(
  '%s with %i classes predicts a few rows to the same bits as many',
  (_, classes, model) => {
    const { predict } = fitted(model, {}, features, labelsOf(signal, classes))
    const inThrees = [...range(0, COUNT / 3)].flatMap((at) => [
      ...predict(range(3 * at, 3 * at + 3)),
    ])
    expect(inThrees).toEqual([...predict()])
  },
)

test('two models that take turns each keep their own predictions', () => {
  const models = [0, 2].map((classes) => fitted(MODELS[0], {}, features, labelsOf(signal, classes)))
  const whole = models.map(({ predict }) => [...predict(range(0, 2))])
  for (const turn of [0, 0, 1, 1, 0, 1, 0, 0]) {
    expect([...models[turn].predict(range(0, 2))]).toEqual(whole[turn])
  }
  expect(whole[0]).not.toEqual(whole[1])
})
