/** The binned training rows, as `trees/bins.ts` describes them. The caller sets all of these. */

export let rowCount: i32 = 0
/** The length of anything that has a value for each row: `rowCount`, padded to whole vectors. */
export let stride: i32 = 0
export let featureCount: i32 = 0
export let columnCount: i32 = 0
export let slotCount: i32 = 0
export let entryCount: i32 = 0

export let features: usize = 0
export let codes: usize = 0
/** f32 by slot: the least and the greatest training value in the bin. */
export let lows: usize = 0
export let highs: usize = 0
/** The entries of sparse features outside the bin of zero, by feature and again by row. */
export let columnRows: usize = 0
export let columnSlots: usize = 0
/** Empty if no feature is sparse. */
export let rowStarts: usize = 0
export let rowFeatures: usize = 0
export let rowSlots: usize = 0
