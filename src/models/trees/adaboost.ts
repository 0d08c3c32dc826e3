import * as z from 'zod'
import { checkClassWeight, classWeightSchema } from '../class-weight.ts'
import { defineModel, type Query, type Training } from '../model.ts'
import { type CartGrower, cartCost, cartGrower } from './cart/cart-grower.ts'
import { type CartParams, cartSchema, maxBinSchema, maxDepthSchema } from './cart/schema.ts'
import { type Ensemble, importanceOf, scaleLeaves } from './ensemble.ts'
import { eachLeaf, sumLeaves, toProbabilities } from './predict.ts'
import { weightedQuantile } from './weighted-quantile.ts'

const schema = z.strictObject({
  n_estimators: z.int().min(1).default(50).describe('The most trees.'),
  learning_rate: z.number().positive().default(1).describe("Multiplies each tree's say."),
  max_depth: maxDepthSchema
    .default(null)
    .describe('The depth of the trees. By default 1 for classes, else 3.'),
  loss: z
    .enum(['linear', 'square', 'exponential'])
    .default('linear')
    .describe('For regression: how an error raises the weight of its row.'),
  max_bin: maxBinSchema.default(1024),
  class_weight: classWeightSchema,
})

type Params = z.infer<typeof schema>

interface State {
  /** 0 for regression. */
  readonly classes: number
  readonly ensemble: Ensemble
  /** How much each tree counts. */
  readonly says: Float64Array
}

/** Reweighs the rows after a tree has grown. Returns its say: 0 if it is useless, infinity if perfect. */
type Round = (weights: Float64Array) => number

const LOSSES = {
  linear: (error: number): number => error,
  square: (error: number): number => error * error,
  exponential: (error: number): number => 1 - Math.exp(-error),
}

/** SAMME for classes (Zhu et al., 2009) and AdaBoost.R2 for numbers (Drucker, 1997). */
export const adaboost = defineModel<Params, State>({
  name: 'adaboost',
  tasks: ['classification', 'regression'],
  schema,
  auto: {
    n_estimators: { int: [25, 400], log: true },
    learning_rate: { float: [0.02, 1.5], log: true },
    max_depth: { int: [1, 5] },
  },
  check: checkClassWeight,
  cost: (params, rows, features) =>
    params.n_estimators * cartCost(treeParams(params, true), rows, features),
  fit,
  predict: (state, query) =>
    state.classes > 0
      ? toProbabilities(sumLeaves(state.ensemble, query, state.classes), state.classes)
      : weightedMedians(state, query),
  explain: ({ ensemble, says }) => ({
    importance: importanceOf(ensemble, (tree) => says[tree]),
  }),
})

function treeParams({ max_depth, max_bin, class_weight }: Params, hasClasses: boolean): CartParams {
  return cartSchema.parse({ max_depth: max_depth ?? (hasClasses ? 1 : 3), max_bin, class_weight })
}

function fit(training: Training, params: Params): State {
  const classes = training.target.classes.length
  const draws = classes > 0 ? 0 : training.rows.length
  const grower = cartGrower(training, treeParams(params, classes > 0), { wantsFitted: true, draws })
  const present = classes > 0 ? Math.max(2, new Set(grower.labels).size) : 0
  const round = classes > 0 ? sammeRound(grower, params, present) : r2Round(grower, params)
  const weights = grower.rowWeights.slice()
  const says: number[] = []
  while (says.length < params.n_estimators && normalise(weights, grower.rowWeights)) {
    grower.reweigh(weights)
    grower.growTree()
    const say = round(weights)
    const isLast = say === 0 || say === Number.POSITIVE_INFINITY
    // A first tree that is no better than chance is still the best that there is.
    if (say > 0 || says.length === 0) says.push(isLast ? 1 : say)
    if (isLast) break
  }
  const ensemble = grower.trees.build(says.length)
  if (classes > 0) {
    // With votes of this size, a softmax of their sums is scikit-learn's probability.
    const scale = present / (present - 1) ** 2 / says.reduce((a, b) => a + b)
    scaleLeaves(
      ensemble,
      says.map((say) => say * scale),
    )
  }
  return { classes, ensemble, says: new Float64Array(says) }
}

/** Makes the weights sum to 1, and lets none vanish. Returns false if all have. */
function normalise(weights: Float64Array, own: Float64Array): boolean {
  let sum = 0
  for (let row = 0; row < weights.length; row++) sum += weights[row]
  if (sum === Number.POSITIVE_INFINITY) throw new Error('adaboost diverged; lower learning_rate')
  for (let row = 0; row < weights.length; row++) {
    if (own[row] > 0) weights[row] = Math.max(weights[row] / sum, Number.EPSILON)
  }
  return sum > 0
}

function sammeRound(grower: CartGrower, params: Params, classes: number): Round {
  const { labels, fitted } = grower
  return (weights) => {
    let error = 0
    for (let row = 0; row < labels.length; row++)
      error += weights[row] * +(fitted[row] !== labels[row])
    if (error >= 1 - 1 / classes) return 0
    const say = params.learning_rate * Math.log(((1 - error) / error) * (classes - 1))
    const factors = [1, Math.exp(say)]
    for (let row = 0; row < labels.length; row++) {
      if (weights[row] > 0) weights[row] *= factors[+(fitted[row] !== labels[row])]
    }
    return say
  }
}

function r2Round(grower: CartGrower, params: Params): Round {
  const { labels, fitted } = grower
  const lossOf = LOSSES[params.loss]
  const losses = new Float64Array(labels.length)
  return (weights) => {
    let worst = Number.MIN_VALUE
    for (let row = 0; row < labels.length; row++) {
      losses[row] = weights[row] > 0 ? Math.abs(fitted[row] - labels[row]) : 0
      if (losses[row] > worst) worst = losses[row]
    }
    let error = 0
    for (let row = 0; row < labels.length; row++) {
      losses[row] = lossOf(losses[row] / worst)
      error += weights[row] * losses[row]
    }
    if (error >= 0.5) return 0
    const say = params.learning_rate * Math.log((1 - error) / error)
    for (let row = 0; row < labels.length; row++) weights[row] *= Math.exp((losses[row] - 1) * say)
    return say
  }
}

function weightedMedians({ ensemble, says }: State, query: Query): Float64Array {
  const leaves = eachLeaf(ensemble, query)
  const half = says.reduce((a, b) => a + b) / 2
  const weights = new Float64Array(says.length)
  const medians = new Float64Array(query.rows.length)
  for (let row = 0; row < medians.length; row++) {
    weights.set(says)
    medians[row] = weightedQuantile(
      leaves.subarray(row * says.length, (row + 1) * says.length),
      weights,
      half,
    )
  }
  return medians
}
