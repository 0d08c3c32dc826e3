import type { Rows } from '../../base/rows.ts'
import type { Matrix } from '../../features/matrix.ts'
import { denseColumns, forEachEntry, type Scaling, standardised } from './standardise.ts'

/** One-hot and sparse features by row, as they are: scaling would turn a rare word into a huge step. */
export interface RowEntries {
  /** The row at place r owns the entries from `starts[r]` up to `starts[r + 1]`. */
  readonly starts: Int32Array
  readonly features: Int32Array
  readonly values: Float32Array
}

/** All features by row, for models that learn from a few rows at a time. */
export interface RowInputs extends RowEntries {
  /** The feature behind each dense column. */
  readonly denseFeatures: Int32Array
  /** Rows × dense columns, standardised. */
  readonly dense: Float32Array
}

/** Rows taken at once, so that the part of `dense` being written stays in the processor's cache. */
const BLOCK_ROWS = 512

export function rowInputs(matrix: Matrix, rows: Rows, { mean, gain }: Scaling): RowInputs {
  const columns = denseColumns(matrix)
  const width = columns.length
  const dense = new Float32Array(rows.length * width)
  for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
    const end = Math.min(rows.length, first + BLOCK_ROWS)
    for (let column = 0; column < width; column++) {
      const { feature, values } = columns[column]
      for (let at = first; at < end; at++) {
        dense[at * width + column] = standardised(values[rows[at]], mean[feature], gain[feature])
      }
    }
  }
  const denseFeatures = Int32Array.from(columns, ({ feature }) => feature)
  return { denseFeatures, dense, ...rowEntries(matrix, rows, gain) }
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
