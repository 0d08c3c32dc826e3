import { type BoostingState, treesPerRound } from './boosting/fit.ts'
import { type Fork, type Leaf, nodesOf, treeCount } from './ensemble.ts'

/** The oldest version that the format is written for. Later ones read it too. */
const VERSION = [1, 7, 0]
const NO_PARENT = 2 ** 31 - 1
const LARGEST_FLOAT = 3.4028234e38
/** What `floats` writes, in the text of JSON. */
const MARKED_FLOAT = /"\\u0000([^"]*)"/g

/** A fitted `gradient_boosting` as the text of an XGBoost JSON model. */
export function toXgboostJson(state: BoostingState, featureNames: readonly string[]): string {
  const { classes, base, ensemble } = state
  const trees = Array.from({ length: treeCount(ensemble) }, (_, id) => id)
  const features = String(ensemble.featureCount)
  const learner = {
    attributes: {},
    feature_names: acceptableNames(featureNames),
    feature_types: [],
    gradient_booster: {
      name: 'gbtree',
      model: {
        gbtree_model_param: {
          num_parallel_tree: '1',
          num_trees: String(trees.length),
          size_leaf_vector: '0',
        },
        tree_info: trees.map((id) => id % treesPerRound(classes)),
        trees: trees.map((id) => ({
          id,
          ...treeOf(nodesOf(ensemble, id).map(fieldsOf), features),
        })),
      },
    },
    learner_model_param: {
      base_score: (classes === 2 ? 1 / (1 + Math.exp(-base)) : base).toExponential(8).toUpperCase(),
      boost_from_average: '0',
      num_class: String(classes > 2 ? classes : 0),
      num_feature: features,
      num_target: '1',
    },
    objective: objectiveOf(classes),
  }
  return JSON.stringify({ learner, version: VERSION }).replace(MARKED_FLOAT, '$1')
}

/**
 * XGBoost refuses `1` where it wants a float, and JSON.stringify cannot write `1.0`. So floats travel
 * as marked strings, whose marks and quotes are then removed.
 */
function floats(values: readonly number[]): string[] {
  return values.map((value) => `\0${Math.fround(finite(value)).toExponential(8)}`)
}

function objectiveOf(classes: number): object {
  if (classes > 2)
    return { name: 'multi:softprob', softmax_multiclass_param: { num_class: String(classes) } }
  const name = classes === 2 ? 'binary:logistic' : 'reg:squarederror'
  return { name, reg_loss_param: { scale_pos_weight: '1' } }
}

/** A node has every field, whatever its kind. A leaf's value takes the place of a threshold. */
interface Fields {
  readonly left: number
  readonly right: number
  readonly feature: number
  readonly threshold: number
  readonly missingLeft: number
  readonly value: number
  readonly gain: number
  readonly cover: number
}

const LEAF = { left: -1, right: -1, feature: 0, missingLeft: 0, gain: 0 }

function fieldsOf(node: Fork | Leaf): Fields {
  if (!('left' in node)) return { ...LEAF, ...node, threshold: node.value }
  return { ...node, right: node.left + 1, missingLeft: node.missingRight ? 0 : 1, value: 0 }
}

function treeOf(nodes: readonly Fields[], features: string): object {
  const column = (field: keyof Fields): number[] => nodes.map((node) => node[field])
  const parents = nodes.map(() => NO_PARENT)
  for (const [index, { left, right }] of nodes.entries()) {
    if (left !== LEAF.left) parents.fill(index, left, right + 1)
  }
  return {
    tree_param: {
      num_deleted: '0',
      num_feature: features,
      num_nodes: String(nodes.length),
      size_leaf_vector: '0',
    },
    parents,
    left_children: column('left'),
    right_children: column('right'),
    split_indices: column('feature'),
    split_conditions: floats(column('threshold')),
    split_type: nodes.map(() => 0),
    default_left: column('missingLeft'),
    base_weights: floats(column('value')),
    loss_changes: floats(column('gain')),
    sum_hessian: floats(column('cover')),
    categories: [],
    categories_nodes: [],
    categories_segments: [],
    categories_sizes: [],
  }
}

/** JSON has no infinities, and XGBoost takes no infinite features. NaN is a threshold above all. */
function finite(value: number): number {
  return Number.isNaN(value)
    ? LARGEST_FLOAT
    : Math.max(-LARGEST_FLOAT, Math.min(LARGEST_FLOAT, value))
}

/**
 * XGBoost insists that data has the model's names, but refuses data with `[`, `]` or `<` in a name,
 * and misreads escapes. A model with such a name gets none, and takes its features by position.
 */
function acceptableNames(names: readonly string[]): readonly string[] {
  return names.some((name) => /[[\]<\p{Cc}]/u.test(name)) ? [] : names
}
