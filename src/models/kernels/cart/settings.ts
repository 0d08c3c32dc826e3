/** What the caller sets before `prepare`. Names in scikit-learn's sense. */

export const SQUARED_ERROR = 0
export const GINI = 1
export const ENTROPY = 2

export let criterion: i32 = 0
/** Whether codes have two bytes and not one. */
export let hasWideCodes: bool = false
export let classCount: i32 = 0
/** f64 by row. The weights may change from tree to tree; a row without weight is left out. */
export let labels: usize = 0
export let weights: usize = 0
/**
 * For AdaBoost, f64 by row; else 0. It receives the tree's prediction for every row, and a leaf then
 * holds one vote for its heaviest class in place of the classes' shares.
 */
export let fitted: usize = 0

/** For a bootstrap, the rows that each tree draws; else 0. */
export let draws: i32 = 0

export let maxDepth: i32 = 0
export let maxLeafNodes: i32 = 0
export let maxFeatures: i32 = 0
export let minSamplesSplit: i32 = 0
export let minSamplesLeaf: i32 = 0
export let minWeightFractionLeaf: f64 = 0
export let minImpurityDecrease: f64 = 0
