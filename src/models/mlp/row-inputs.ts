import type { Rows } from '../../base/rows.ts'
import type { Matrix } from '../../features/matrix.ts'
import { denseColumns } from '../numeric/dense-columns.ts'
import { type Entries, entriesOf } from '../numeric/entries.ts'
import { type Scaling, standardised } from '../numeric/standardise.ts'

/**
 * All features by row, since a network learns from a few rows at a time. Entries stay as they are:
 * scaling would turn a rare word into a huge step.
 */
export interface RowInputs extends Entries {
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
  return { denseFeatures, dense, ...entriesOf(matrix, rows, gain) }
}

/** The most features that a row has values for. */
export function longestRow({ denseFeatures, starts }: RowInputs): number {
  let longest = 0
  for (let at = 1; at < starts.length; at++) {
    longest = Math.max(longest, starts[at] - starts[at - 1])
  }
  return denseFeatures.length + longest
}
