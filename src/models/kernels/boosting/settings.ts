/** What the caller sets before `prepare`. Names in XGBoost's sense. */

export const SQUARED_ERROR = 0
export const LOGISTIC = 1
export const SOFTMAX = 2

export let objective: i32 = 0
/** Trees in a round. */
export let outputs: i32 = 0
export let baseMargin: f32 = 0
/** f32 by row; 0 in the padding. */
export let labels: usize = 0
export let weights: usize = 0
/** The sets of the rows that trees draw from, and of those that early stopping judges them by. */
export let kept: usize = 0
export let heldBack: usize = 0
/** f32 by feature: 1 to rise, -1 to fall, 0 to be free. */
export let directions: usize = 0
/** Whether a direction or `maxDeltaStep` can clip a leaf. */
export let isConstrained: bool = false

export let learningRate: f64 = 0
export let maxDepth: i32 = 0
export let minChildWeight: f64 = 0
export let gamma: f64 = 0
export let lambda: f64 = 0
export let alpha: f64 = 0
export let maxDeltaStep: f64 = 0
export let subsample: f64 = 0
export let featuresPerTree: i32 = 0
export let featuresPerLevel: i32 = 0
export let featuresPerNode: i32 = 0
