import * as z from 'zod'
import { defineModel, type Explanation, type Query, type Training } from '../model.ts'
import { denseWidth } from '../numeric/dense-columns.ts'
import { elasticNetOf } from './elastic-net.ts'
import { leastSquares, type Solver } from './least-squares.ts'
import { explainLinear, type LinearState, linearStateOf } from './linear-state.ts'
import { type Problem, problemOf } from './problem.ts'
import { linearScores } from './scores.ts'

export const fitInterceptSchema = z
  .boolean()
  .default(true)
  .describe('Without an intercept the fit passes through the origin.')

const plainShape = { fit_intercept: fitInterceptSchema }

const ridgeShape = {
  alpha: z.number().min(0).default(1).describe('The strength of the penalty.'),
  ...plainShape,
}

const lassoSchema = z.strictObject({
  ...ridgeShape,
  positive: z.boolean().default(false).describe('Allow no negative coefficient.'),
  max_iter: z.int().min(1).default(1000).describe('The most passes over all features.'),
  tol: z
    .number()
    .min(0)
    .default(1e-7)
    .describe("Stop once no slope is steeper than this share of the target's spread."),
})

const elasticNetSchema = lassoSchema.extend({
  l1_ratio: z.number().min(0).max(1).default(0.5).describe('1 is a lasso, 0 a ridge.'),
})

const common = {
  tasks: ['regression'],
  multiOutput: true,
  predict,
  explain: (state: LinearState): Explanation => explainLinear(state),
} as const

/** A tall fold's test rows with more values than this would push others' sums out of the cache. */
const MOST_CACHED_VALUES = 2 ** 17

function predict(state: LinearState, query: Query): Float64Array {
  const { features, rows } = query
  const width = denseWidth(features)
  const isCached = rows.length <= width || rows.length * width <= MOST_CACHED_VALUES
  return linearScores(state, isCached ? query : { features, rows })
}

function cost<Params>(_params: Params, rows: number, features: number): number {
  return rows * (20 + features) + 200 * features * Math.min(features, rows)
}

/** The penalty is in the target's units, so the range is wide enough for returns and for prices. */
const LASSO_ALPHAS = { float: [1e-7, 100], log: true } as const

export const linear = defineModel({
  ...common,
  cost,
  name: 'linear',
  schema: z.strictObject(plainShape),
  auto: {},
  fit: (training, { fit_intercept }): LinearState =>
    fitEachOutput(training, fit_intercept, (problem) => leastSquares(problem, 0)),
})

export const ridge = defineModel({
  ...common,
  cost,
  name: 'ridge',
  schema: z.strictObject(ridgeShape),
  auto: { alpha: { float: [1e-3, 1e6], log: true } },
  fit: (training, { alpha, fit_intercept }): LinearState =>
    fitEachOutput(training, fit_intercept, (problem) =>
      leastSquares(problem, alpha / problem.sums.totalWeight),
    ),
})

export const lasso = defineModel({
  ...common,
  cost,
  name: 'lasso',
  schema: lassoSchema,
  auto: { alpha: LASSO_ALPHAS },
  fit: (training, params): LinearState => fitElasticNet(training, params, 1),
})

export const elasticNet = defineModel({
  ...common,
  cost,
  name: 'elastic_net',
  schema: elasticNetSchema,
  auto: { alpha: LASSO_ALPHAS, l1_ratio: { float: [0.05, 1] } },
  fit: (training, params): LinearState => fitElasticNet(training, params, params.l1_ratio),
})

function fitElasticNet(
  training: Training,
  params: z.infer<typeof lassoSchema>,
  ratio: number,
): LinearState {
  const { alpha, positive } = params
  const penalty = { l1: alpha * ratio, l2: alpha * (1 - ratio), positive }
  return fitEachOutput(training, params.fit_intercept, (problem) =>
    penalty.l1 === 0 && !positive
      ? leastSquares(problem, penalty.l2)
      : (output) => elasticNetOf(problem, output, penalty, params),
  )
}

function fitEachOutput(
  training: Training,
  intercept: boolean,
  solverFor: (problem: Problem) => Solver,
): LinearState {
  const problem = problemOf(training, intercept)
  const solve = solverFor(problem)
  const fits = problem.sums.responses.map((response, output) => ({
    coefficients: solve(output),
    intercept: response.centre,
  }))
  return linearStateOf(problem.sums, fits)
}
