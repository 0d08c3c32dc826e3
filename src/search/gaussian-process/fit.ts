import { dotAt } from '../../base/vectors.ts'
import { clamp } from '../axis.ts'
import type { Domain } from '../domain.ts'
import { Ascent } from './ascent.ts'
import { Covariance, type Hyperparameters } from './covariance.ts'
import type { Evidence } from './evidence.ts'

const STEPS = 14

// The priors' centres and standard deviations.
const LENGTH_SCALE = 0.3
const RELEVANCE_SPREAD = 1.4
const LOG_NOISE = -5
const NOISE_SPREAD = 2
/** Two choices are a whole unit apart, where two numbers are about half of one. */
const CHOICE_DISCOUNT = 1.5

/** The most probable hyperparameters, under log-normal priors. */
export function fitHyperparameters(domain: Domain, evidence: Evidence): Hyperparameters {
  const axes = domain.axes.length
  const covariance = new Covariance(domain, evidence.points)
  const active = evidence.points[0].filter((coordinate) => !Number.isNaN(coordinate)).length
  // Distances grow with the number of axes, and so must length scales (Hvarfner and others).
  const usual = -Math.log(LENGTH_SCALE * LENGTH_SCALE * active)
  const centres = [
    ...domain.axes.map(({ ordered }) => usual - (ordered ? 0 : CHOICE_DISCOUNT)),
    LOG_NOISE,
  ]
  const logs = [...centres]
  const ascent = new Ascent(logs.length, 0.5)
  const current = (): Hyperparameters => ({
    relevance: new Float64Array(logs.slice(0, axes).map(Math.exp)),
    noise: Math.exp(logs[axes]),
  })
  for (let step = 0; step < STEPS; step++) {
    likelihoodSlopes(covariance, current(), evidence).forEach((slope, index) => {
      const spread = index < axes ? RELEVANCE_SPREAD : NOISE_SPREAD
      const pull = (centres[index] - logs[index]) / (spread * spread)
      logs[index] = clamp(logs[index] + ascent.move(index, slope + pull), -14, 7)
    })
  }
  return current()
}

/**
 * The slopes of the log marginal likelihood by the logarithm of each relevance, then of the noise.
 * The signal's variance is at its optimum, which has a closed form.
 */
export function likelihoodSlopes(
  covariance: Covariance,
  hyperparameters: Hyperparameters,
  { values, doubts }: Evidence,
): number[] {
  const { size } = covariance
  const { cholesky, slopes } = covariance.factor(hyperparameters, doubts)
  const weights = cholesky.solve(values.slice())
  const precision = size / (dotAt(values, 0, weights, 0, size) || 1)
  const inverse = cholesky.inverse()
  let trace = 0
  for (let i = 0; i < size; i++) {
    const at = i * size
    const scaled = precision * weights[i]
    for (let j = 0; j < i; j++) slopes[at + j] *= scaled * weights[j] - inverse[at + j]
    trace += scaled * weights[i] - inverse[at + i]
  }
  const { relevance, noise } = hyperparameters
  const byAxis = covariance.weightedGaps(slopes).map((sum, axis) => relevance[axis] * sum)
  return [...byAxis, 0.5 * noise * trace]
}
