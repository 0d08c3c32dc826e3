import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Cache } from '../../../src/base/cache.ts'
import { sum } from '../../../src/base/moments.ts'
import { Random } from '../../../src/base/random.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { logisticRegression } from '../../../src/models/linear/logistic-regression.ts'
import { elasticNet, ridge } from '../../../src/models/linear/regression.ts'
import { sparseFrom } from '../numeric-checks.ts'
import { matrixFrom, targetFrom, trainingOf } from '../training.ts'

/** Correlated whole numbers, of which the first `dense` columns come as a dense block. */
function tableOf(random, count, width, dense) {
  const rows = Array.from({ length: count }, () => {
    const common = random.normal()
    return Array.from({ length: width }, () => Math.round(common + random.normal() / 2))
  })
  const blocks = [
    ...matrixFrom(rows.map((row) => row.slice(0, dense))).blocks,
    ...sparseFrom(rows.map((row) => row.slice(dense))).blocks,
  ]
  return { rows, features: matrixOf(blocks, 'table') }
}

/** For each feature, its standardised coefficient and its standardised covariance with the errors. */
function pullsOf(rows, errors, coefficients, centred = true) {
  return Array.from(coefficients, (coefficient, feature) => {
    const meanOf = (value) =>
      rows.reduce((sum, row, at) => sum + value(row[feature], at), 0) / rows.length
    const mean = meanOf((value) => value)
    const deviation = Math.sqrt(meanOf((value) => (value - mean) ** 2))
    const pull =
      meanOf((value, at) => (centred ? value - mean : value) * errors[at]) / (deviation || 1)
    return { weight: coefficient * deviation, pull }
  })
}

/** The most by which a feature's pull differs from what the penalty answers. At a minimum it is 0. */
function imbalanceOf(pulls, l1, l2) {
  const gaps = pulls.map(({ weight, pull }) =>
    weight === 0 ? Math.abs(pull) - l1 : Math.abs(pull - l2 * weight - l1 * Math.sign(weight)),
  )
  return Math.max(...gaps)
}

it("an elastic net's penalty balances every feature's pull, on tall and on wide data", () => {
  const widths = fc.constantFrom(8, 40, 150)
  const ratios = fc.constantFrom(1, 0.9, 0.2)
  const property = fc.property(fc.nat(), widths, ratios, (seed, width, ratio) => {
    const random = new Random(seed)
    const { rows, features } = tableOf(random, 50, width, width / 2)
    const labels = rows.map((row) => row[0] - row[width - 1] + random.normal())
    const training = trainingOf(features, targetFrom(labels))
    const alpha = 10 ** (-3 * random.float())
    const state = elasticNet.fit(training, elasticNet.schema.parse({ alpha, l1_ratio: ratio }))
    const errors = elasticNet.predict(state, training).map((value, at) => labels[at] - value)
    const pulls = pullsOf(rows, errors, state.coefficients)
    expect(imbalanceOf(pulls, alpha * ratio, alpha * (1 - ratio))).toBeLessThan(1e-5)
  })
  fc.assert(property, { seed: 1, numRuns: 15 })
})

it('a logistic regression reaches its minimum when its Hessian comes from a sample', () => {
  const random = new Random(1)
  const { rows, features } = tableOf(random, 14_000, 6, 4)
  const labels = rows.map((row) => Number(row[0] - row[5] > random.normal()))
  const training = trainingOf(features, targetFrom(labels, 2))
  for (const C of [0.001, 10]) {
    const state = logisticRegression.fit(training, logisticRegression.schema.parse({ C }))
    const probabilities = logisticRegression.predict(state, training)
    const errors = labels.map((label, at) => label - probabilities[2 * at + 1])
    for (const { weight, pull } of pullsOf(rows, errors, state.coefficients.subarray(6))) {
      expect(Math.abs(pull - weight / (C * rows.length))).toBeLessThan(2e-7)
    }
  }
})

it('a logistic regression with an L1 penalty reaches its minimum among nearly equal features', () => {
  const random = new Random(3)
  const rows = Array.from({ length: 60 }, () => {
    const common = random.normal()
    return Array.from({ length: 140 }, () => Math.fround(common + random.normal() / 20))
  })
  const labels = rows.map(() => Number(random.normal() > 0))
  const training = trainingOf(matrixFrom(rows), targetFrom(labels, 2))
  const params = logisticRegression.schema.parse({ C: 20, l1_ratio: 1 })
  const state = logisticRegression.fit(training, params)
  const probabilities = logisticRegression.predict(state, training)
  const errors = labels.map((label, at) => label - probabilities[2 * at + 1])
  const pulls = pullsOf(rows, errors, state.coefficients.subarray(140))
  expect(imbalanceOf(pulls, 1 / (params.C * rows.length), 0)).toBeLessThan(3e-7)
})

// From 256 dense columns on, a logistic regression's passes are in 32 bits.
describe.each([100, 270])('with more features than rows, %i of them dense', (dense) => {
  const [count, width] = [120, 300]
  const random = new Random(2)
  const { rows, features } = tableOf(random, count, width, dense)
  const signal = rows.map((row) => row[0] - row[width - 1] + random.normal())
  const classesOf = (classes) =>
    signal.map((value) => Math.max(0, Math.min(classes - 1, Math.floor(value + classes / 2))))
  const fit = (model, training, params) => model.fit(training, model.schema.parse(params))

  it.each([
    { classes: 2, C: 0.2, l1_ratio: 1 },
    { classes: 2, C: 50, l1_ratio: 1 },
    { classes: 2, C: 2, l1_ratio: 0.3 },
    { classes: 2, C: 2, l1_ratio: 1, fit_intercept: false },
    { classes: 2, C: 0.05, l1_ratio: 0 },
    { classes: 2, C: 3, l1_ratio: 0, fit_intercept: false },
    { classes: 3, C: 0.05, l1_ratio: 0 },
    { classes: 3, C: 0.3, l1_ratio: 1 },
  ])('a logistic regression reaches its minimum: %j', ({ classes, ...params }) => {
    const labels = classesOf(classes)
    const training = trainingOf(features, targetFrom(labels, classes))
    const state = fit(logisticRegression, training, params)
    const probabilities = logisticRegression.predict(state, training)
    const last = classes - 1
    const errors = labels.map(
      (label, at) => Number(label === last) - probabilities[classes * at + last],
    )
    const centred = params.fit_intercept !== false
    const pulls = pullsOf(rows, errors, state.coefficients.subarray(last * width), centred)
    const strength = 1 / (params.C * count)
    const ratio = params.l1_ratio
    expect(imbalanceOf(pulls, strength * ratio, strength * (1 - ratio))).toBeLessThan(3e-7)
    expect(Math.abs(centred ? sum(errors) / count : state.intercepts[last])).toBeLessThan(3e-7)
  })

  it('a loose tolerance still tells a weak penalty from its rung', () => {
    const training = trainingOf(features, targetFrom(classesOf(2), 2))
    const sizeOf = (params) =>
      sum(fit(logisticRegression, training, params).coefficients.map(Math.abs))
    for (const params of [{ C: 1.2 }, { C: 30, l1_ratio: 1 }]) {
      expect(sizeOf({ ...params, tol: 1e-4 }) / sizeOf(params)).toBeCloseTo(1, 1.7)
    }
  })

  it('a lasso reaches its minimum when it keeps about as many features as there are rows', () => {
    const training = trainingOf(features, targetFrom(signal))
    const state = fit(elasticNet, training, { alpha: 1e-4, l1_ratio: 1 })
    const errors = elasticNet.predict(state, training).map((value, at) => signal[at] - value)
    expect(state.coefficients.filter(Boolean).length).toBeGreaterThan(0.95 * count)
    expect(imbalanceOf(pullsOf(rows, errors, state.coefficients), 1e-4, 0)).toBeLessThan(3e-7)
  })

  it('a ridge reaches its minimum along directions that another penalty found', () => {
    const training = trainingOf(features, targetFrom(signal), { cache: new Cache() })
    for (const alpha of [300, 0.01, 10]) {
      const state = fit(ridge, training, { alpha })
      const errors = ridge.predict(state, training).map((value, at) => signal[at] - value)
      expect(imbalanceOf(pullsOf(rows, errors, state.coefficients), 0, alpha / count)).toBeLessThan(
        1e-6,
      )
    }
  })

  it('a logistic regression has the same bits after other trials, and without a cache', () => {
    const target = targetFrom(classesOf(2), 2)
    const shared = trainingOf(features, target, { cache: new Cache() })
    const alone = trainingOf(features, target, { cache: new Cache(0) })
    for (const params of [
      { C: 1, l1_ratio: 1 },
      { C: 0.1 },
      { C: 0.3, l1_ratio: 1 },
      { C: 0.12 },
    ]) {
      expect(fit(logisticRegression, shared, params)).toEqual(
        fit(logisticRegression, alone, params),
      )
    }
  })
})
