import type { Rows } from '../../base/rows.ts'
import type { Matrix } from '../../features/matrix.ts'
import { forEachEntry } from './standardise.ts'

/** One-hot and sparse features by row, as they are: scaling would turn a rare word into a huge step. */
export interface RowEntries {
  /** The row at place r owns the entries from `starts[r]` up to `starts[r + 1]`. */
  readonly starts: Int32Array
  readonly features: Int32Array
  readonly values: Float32Array
}

/** Leaves out what was constant in training, with a `gain` of 0: nothing was learned about it. */
export function rowEntries(matrix: Matrix, rows: Rows, gain: Float64Array): RowEntries {
  const starts = new Int32Array(rows.length + 1)
  forEachEntry(matrix.blocks, rows, (at, feature) => {
    if (gain[feature] > 0) starts[at + 1]++
  })
  for (let at = 0; at < rows.length; at++) starts[at + 1] += starts[at]
  const features = new Int32Array(starts[rows.length])
  const values = new Float32Array(features.length)
  const next = starts.slice()
  forEachEntry(matrix.blocks, rows, (at, feature, value) => {
    if (gain[feature] === 0) return
    features[next[at]] = feature
    values[next[at]++] = value
  })
  return { starts, features, values }
}
