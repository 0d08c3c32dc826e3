import * as z from 'zod'
import { mean } from '../../base/moments.ts'
import { range } from '../../base/rows.ts'
import { dot } from '../../base/vectors.ts'
import { explainLinear, type LinearState } from '../linear/linear-state.ts'
import { linearScores } from '../linear/scores.ts'
import { defineModel, type Query, type Training } from '../model.ts'
import { pastOf, presentLevels, replay } from '../replay.ts'
import { estimate } from './estimate.ts'
import { forecaster, type Recursion } from './forecaster.ts'
import { KalmanFilter, type Process } from './kalman-filter.ts'
import { observationsOf } from './observations.ts'
import { hasConstant, trendSchema } from './trend.ts'

const schema = z.strictObject({
  p: z.int().min(0).max(100).default(1).describe('The order of the autoregression.'),
  d: z.int().min(0).max(2).default(0).describe('How often the series is differenced.'),
  q: z.int().min(0).max(100).default(0).describe('The order of the moving average.'),
  trend: trendSchema,
  exogenous: z.boolean().default(false).describe("Use the trial's features as outside regressors."),
  max_iter: z
    .int()
    .min(1)
    .default(50)
    .describe('The most steps of the search for the likeliest fit.'),
})

type Params = z.infer<typeof schema>

interface ArimaState {
  /** Of the labels, less `centre` and the regression. */
  readonly process: Process
  readonly centre: number
  readonly regression?: LinearState
}

const TOLERANCE = 2e-6

export const arima = defineModel<Params, ArimaState>({
  name: 'arima',
  tasks: ['regression'],
  schema,
  auto: { p: { int: [0, 6] }, d: { int: [0, 1] }, q: { int: [0, 5] } },
  sequential: true,
  usesFeatures: ({ exogenous }) => exogenous,
  labelsNeeded: ({ p, d }) => p + d,
  cost: ({ p, q, exogenous }, rows, features) =>
    rows * (2 + p + q + (exogenous ? features : 0)) * (q > 0 ? 30 : 5) * (15 + p + q * q),
  fit,
  predict,
  explain: ({ regression }) => (regression ? explainLinear(regression) : {}),
})

function fit(training: Training, params: Params): ArimaState {
  const constant = hasConstant(params)
  // Where a shift changes nothing, one to the mean keeps the likelihood's rounding errors small.
  const centred = constant || params.d > 0
  const observations = observationsOf(training, params.exogenous, centred)
  const { labels, scaling } = observations
  const centre = centred ? mean(labels) : 0
  for (let at = 0; at < labels.length; at++) labels[at] -= centre
  const limits = { max_iter: params.max_iter, tol: TOLERANCE }
  const { process, slopes } = estimate(observations, { ...params, constant }, limits)
  if (!scaling) return { process, centre }
  const coefficients = slopes.map((slope, feature) => slope * scaling.gain[feature])
  const intercepts = Float64Array.of(centred ? -dot(coefficients, scaling.mean) : 0)
  return { process, centre, regression: { scaling, coefficients, intercepts } }
}

function predict({ process, centre, regression }: ArimaState, query: Query): Float64Array {
  const rows = range(0, (query.rows.at(-1) ?? -1) + 1)
  const explained = regression && linearScores(regression, { features: query.features, rows })
  const offset = (row: number): number => centre + (explained ? explained[row] : 0)
  const levels = process.d > 0 ? presentLevels(pastOf(query).target) : undefined
  return replay(query, () => {
    const filter = new KalmanFilter(process)
    const recursion: Recursion = {
      state: filter.state,
      observe(labels, row, gap) {
        if (gap > 0) filter.skip(gap)
        filter.observe(labels[0] - offset(row))
      },
      extrapolate: (state) => filter.advance(state, filter.expected(state)),
      expect(state, row, into) {
        into[0] = filter.expected(state) + offset(row)
      },
    }
    return forecaster(recursion, levels)
  })
}
