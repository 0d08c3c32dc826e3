import { expect, test } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { dot } from '../../src/base/vectors.ts'
import { Domain } from '../../src/search/domain.ts'
import { Covariance } from '../../src/search/gaussian-process/covariance.ts'
import { fitHyperparameters, likelihoodSlopes } from '../../src/search/gaussian-process/fit.ts'
import { floats } from './examples.ts'

function evidenceFrom(domain, count, loss) {
  const random = new Random(1)
  const points = Array.from({ length: count }, () => domain.build(random))
  return { points, values: Float64Array.from(points, loss), doubts: [] }
}

const parzen = (gap) => 1 - 6 * gap ** 2 + 6 * gap ** 3

/** From the definition, by Gaussian elimination, with the signal's variance at its optimum. */
function logLikelihood({ points, values }, logs) {
  const [a, b, noise] = logs.map(Math.exp)
  const rows = points.map((p, i) => [
    ...points.map((q, j) => {
      const r = Math.sqrt(5 * (a * (p[0] - q[0]) ** 2 + b * (p[1] !== q[1])))
      const trends = (parzen(Math.abs(p[0] - q[0]) / 2) + parzen((p[1] !== q[1]) / 2)) / 2
      return 0.35 * (1 + r + (r * r) / 3) * Math.exp(-r) + 0.65 * trends + (i === j ? noise : 0)
    }),
    values[i],
  ])
  let logDeterminant = 0
  let misfit = 0
  rows.forEach((pivot, i) => {
    logDeterminant += Math.log(pivot[i])
    misfit += pivot.at(-1) ** 2 / pivot[i]
    for (let j = i + 1; j < rows.length; j++)
      rows[j] = rows[j].map((value, k) => value - (rows[j][i] / pivot[i]) * pivot[k])
  })
  return -0.5 * (logDeterminant + rows.length * Math.log(misfit))
}

test('the slopes of the likelihood equal its finite differences', () => {
  const domain = new Domain([...floats('x'), { name: 'c', distribution: { choice: [1, 2, 3] } }])
  const evidence = evidenceFrom(domain, 14, ([x, c]) => Math.sin(5 * x) + c / 3)
  const logs = [1, -1, -3]
  const [a, b, noise] = logs.map(Math.exp)
  const hyperparameters = { relevance: Float64Array.of(a, b), noise }
  const slopes = likelihoodSlopes(
    new Covariance(domain, evidence.points),
    hyperparameters,
    evidence,
  )
  logs.forEach((log, index) => {
    const at = (change) => logLikelihood(evidence, logs.with(index, log + change))
    expect(slopes[index]).toBeCloseTo((at(1e-5) - at(-1e-5)) / 2e-5, 6)
  })
})

test('the gradient of the correlations equals their finite differences', () => {
  const domain = new Domain(floats('x', 'y'))
  const { points, values: weights } = evidenceFrom(domain, 6, ([x, y]) => x - y)
  const covariance = new Covariance(domain, points)
  const relevance = Float64Array.of(3, 0.5)
  const [row, slopes] = [new Float64Array(6), new Float64Array(6)]
  const sumAt = (point) => {
    covariance.row(point, relevance, row, slopes)
    return dot(row, weights)
  }
  const point = [0.3, 0.9]
  sumAt(point)
  covariance.gradient(point, relevance, slopes, weights).forEach((slope, axis) => {
    const at = (change) => sumAt(point.with(axis, point[axis] + change))
    expect(slope).toBeCloseTo((at(1e-5) - at(-1e-5)) / 2e-5, 6)
  })
})

test('an axis that does nothing is found irrelevant', () => {
  const domain = new Domain(floats('x', 'idle'))
  const { relevance } = fitHyperparameters(
    domain,
    evidenceFrom(domain, 40, ([x]) => Math.sin(8 * x)),
  )
  expect(relevance[0]).toBeGreaterThan(100 * relevance[1])
})
