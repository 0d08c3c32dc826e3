/** The column in hand and its bins. Bin 0 is for missing values. */

import { reserve } from '../tree-memory'

/** f32 and u16 by place in the column. */
export let values: usize = 0
export let codes: usize = 0
/** f32 by bin: its least and its greatest value. */
export let lows: usize = 0
export let highs: usize = 0

export function prepareColumn(places: usize): void {
  values = reserve(places * 4)
  codes = reserve(places * 2)
  lows = reserve(places * 4)
  highs = reserve(places * 4)
}
