import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { logisticRegression } from '../../../src/models/linear/logistic-regression.ts'
import { elasticNet } from '../../../src/models/linear/regression.ts'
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
function pullsOf(rows, errors, coefficients) {
  return Array.from(coefficients, (coefficient, feature) => {
    const meanOf = (value) =>
      rows.reduce((sum, row, at) => sum + value(row[feature], at), 0) / rows.length
    const mean = meanOf((value) => value)
    const deviation = Math.sqrt(meanOf((value) => (value - mean) ** 2))
    const pull = meanOf((value, at) => (value - mean) * errors[at]) / (deviation || 1)
    return { weight: coefficient * deviation, pull }
  })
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
    for (const { weight, pull } of pullsOf(rows, errors, state.coefficients)) {
      const left = pull - alpha * (1 - ratio) * weight
      if (weight === 0) expect(Math.abs(left)).toBeLessThan(alpha * ratio + 1e-5)
      else expect(Math.abs(left - alpha * ratio * Math.sign(weight))).toBeLessThan(1e-5)
    }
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
