import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { range } from '../../src/base/rows.ts'
import { arima } from '../../src/models/arima/arima.ts'
import { vectorAutoregression } from '../../src/models/arima/vector-autoregression.ts'
import { onlineSgd } from '../../src/models/online-sgd/online-sgd.ts'
import { replay } from '../../src/models/replay.ts'
import { pastFrom } from './numeric-checks.ts'
import { matrixFrom, trainingOf } from './training.ts'

/** For each row, the labels that its series' learner had been shown, in order. */
function shownAt(past, first = 0, memory = undefined) {
  const shown = []
  replay({ rows: range(first, past.chronology.time.length), past }, () => {
    const labels = []
    return {
      memory,
      learn: ([label]) => labels.push(label),
      predict(_into, _place, row) {
        shown[row] = labels.join('')
      },
    }
  })
  return shown
}

it('shows a label from the time it is known, to its own series, unless it is missing', () => {
  const past = pastFrom([1, 2, Number.NaN, 4, 5, 6, 7, 8], 2, 2)
  expect(shownAt(past)).toEqual(['', '', '', '', '1', '2', '1', '24'])
})

it('starts a learner with only as many labels as it can remember', () => {
  const past = pastFrom([1, 2, 3, Number.NaN, 5, 6, 7])
  expect(shownAt(past, 5, 2).slice(5)).toEqual(['35', '356'])
})

it('never shows a row its own label', () => {
  expect(shownAt(pastFrom([1, 2, 3], 0))).toEqual(['', '1', '12'])
})

it('lets no late label hold up the others', () => {
  const past = pastFrom([1, 2, 3, 4, 5])
  past.target.known[0] = 3.5
  expect(shownAt(past)).toEqual(['', '', '2', '23', '2314'])
})

it('holds back a move that ends on a later tick of the same instant', () => {
  const past = pastFrom([1, 2, 3, 4, 5])
  past.chronology.time.set([0, 1, 1, 1, 2])
  past.target.known.set([1, 1, 2, 1 / 0, 1 / 0])
  past.target.ahead = { end: Int32Array.of(2, 3, 4, -1, -1) }
  expect(shownAt(past)).toEqual(['', '', '1', '12', '123'])
})

it.each([
  [arima, { p: 2, d: 1, q: 1, exogenous: true, max_iter: 3 }],
  [vectorAutoregression, { p: 2 }],
  [onlineSgd, { window: 10, learning_rate: 0.1 }],
])('labels that are not yet known change no prediction of $0.name', (model, params) => {
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 3 }), (seed, count) => {
    const random = new Random(seed)
    const rows = range(0, 120)
    const features = matrixFrom(Array.from(rows, () => [random.normal()]))
    const past = pastFrom(
      Array.from(rows, () => random.normal()),
      1,
      count,
    )
    const { target, chronology } = past
    for (const row of rows) target.known[row] += random.below(4)
    const training = trainingOf(features, target, { rows: range(0, 50), chronology })
    const state = model.fit(training, model.schema.parse(params))
    const now = 70 + random.below(50)
    const predict = (values) => {
      const changed = { chronology, target: { ...target, values } }
      return model
        .predict(state, { features, rows: range(60, 120), past: changed })
        .slice(0, now - 59)
    }
    const unknown = (row) => target.known[row] > chronology.time[now]
    const other = () => (random.below(2) ? Number.NaN : 100)
    const expected = predict(target.values)
    expect(predict(target.values.map((label, row) => (unknown(row) ? other() : label)))).toEqual(
      expected,
    )
    expect(
      predict(target.values.map((label, row) => (unknown(row) ? label : label + 1))),
    ).not.toEqual(expected)
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})
