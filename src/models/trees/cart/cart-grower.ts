import { gather } from '../../../base/rows.ts'
import type { Training } from '../../model.ts'
import { binsOf } from '../bins.ts'
import type { EnsembleBuilder } from '../ensemble.ts'
import { limitOf, prepareGrower, weightsOf } from '../grower.ts'
import { treeKernel } from '../tree-kernel.ts'
import type { CartParams } from './schema.ts'
import { countOf } from './share.ts'

interface Cart {
  prepare(top: number): void
  fillBuckets(): void
  growTree(): number
}

const cartKernel = treeKernel<Cart>('cart')

const CRITERIA = { squared_error: 0, gini: 1, entropy: 2, log_loss: 2 }

/** Grows trees on one training set. Its arrays have a value for each training row, in order. */
export interface CartGrower {
  readonly labels: Float64Array
  /** The rows' own weights times their classes'. */
  readonly rowWeights: Float64Array
  /** The last tree's predictions, if they were asked for. Leaves of classes then hold one vote. */
  readonly fitted: Float64Array
  readonly trees: EnsembleBuilder
  /** Sets the weights for the next trees, at first the rows' own. A row without any is left out. */
  reweigh(weights: Float64Array): void
  growTree(): void
}

interface CartUse {
  readonly wantsFitted?: boolean
  /** The rows that each tree draws with replacement. Their counts become its weights. */
  readonly draws?: number
}

export function cartGrower(
  training: Training,
  params: CartParams,
  { wantsFitted = false, draws = 0 }: CartUse = {},
): CartGrower {
  const classCount = training.target.classes.length
  const bins = binsOf(training, params.max_bin)
  const { rowCount, featureCount } = bins
  const labels = gather(training.target.values, training.rows)
  const weights = weightsOf(training, params.class_weight, new Float64Array(labels.length))
  const rowsOf = (size: number): number =>
    Math.min(size < 1 ? Math.ceil(size * rowCount) : size, rowCount + 1)
  const kernel = cartKernel()
  const trees = prepareGrower(kernel, bins, training.random, {
    criterion: CRITERIA[params.criterion ?? (classCount ? 'gini' : 'squared_error')],
    hasWideCodes: bins.codes instanceof Uint16Array,
    classCount,
    labels,
    weights,
    fitted: wantsFitted ? kernel.allocate(labels.byteLength) : 0,
    draws: Math.min(draws, 2 ** 31 - 1),
    maxDepth: limitOf(params.max_depth),
    maxLeafNodes: limitOf(params.max_leaf_nodes),
    maxFeatures: featuresPerSplit(params.max_features, featureCount, classCount > 0),
    minSamplesSplit: rowsOf(params.min_samples_split),
    minSamplesLeaf: rowsOf(params.min_samples_leaf),
    minWeightFractionLeaf: params.min_weight_fraction_leaf,
    minImpurityDecrease: params.min_impurity_decrease,
  })
  return {
    labels,
    rowWeights: weights,
    fitted: new Float64Array(kernel.buffer, kernel.address('fitted'), wantsFitted ? rowCount : 0),
    trees,
    reweigh(weights) {
      new Float64Array(kernel.buffer, kernel.address('weights'), rowCount).set(weights)
      if (draws > 0) kernel.run.fillBuckets()
    },
    growTree: () => trees.add(kernel.run.growTree()),
  }
}

function featuresPerSplit(
  wanted: CartParams['max_features'],
  features: number,
  hasClasses: boolean,
): number {
  const root = Math.sqrt(features)
  const named = {
    auto: hasClasses ? root : features,
    sqrt: root,
    log2: Math.log2(features),
    all: features,
  }
  const count = typeof wanted !== 'number' ? named[wanted ?? 'all'] : countOf(wanted, features)
  return Math.min(features, Math.max(1, Math.floor(count)))
}

/** The time to grow one tree, roughly, in nanoseconds. */
export function cartCost(params: CartParams, rows: number, features: number): number {
  const leafRows =
    params.min_samples_leaf < 1 ? params.min_samples_leaf * rows : params.min_samples_leaf
  const most = Math.min(
    2 ** (params.max_depth ?? 30),
    params.max_leaf_nodes ?? rows,
    rows / (2 * leafRows),
  )
  const leaves = Math.max(2, most)
  const drawn = featuresPerSplit(params.max_features, features, true)
  return (drawn + 3) * (rows * Math.log2(leaves) + 40 * leaves)
}
