import { type Rows, range } from '../../base/rows.ts'
import type { Matrix } from '../../features/matrix.ts'
import type { Query } from '../model.ts'
import { type RowEntries, rowEntries } from '../numeric/row-inputs.ts'
import { denseColumns, type Scaling, standardised } from '../numeric/standardise.ts'

/** The features, by row of the data set. Dense ones are scaled as they enter a window. */
export interface Inputs {
  readonly entries: RowEntries
  readonly columns: readonly Float32Array[]
  /** For each dense column: its index among the features, its mean and its factor. */
  readonly denseFeatures: Int32Array
  readonly means: Float64Array
  readonly gains: Float64Array
}

/** Serves every row up to the last of `rows`. `gains` has a factor for each feature. */
export function inputsOf({ features, rows }: Query, scaling: Scaling, gains: Float64Array): Inputs {
  const dense = denseColumns(features)
  return {
    entries: rowEntries(features, range(0, (rows.at(-1) ?? -1) + 1), scaling.gain),
    columns: dense.map(({ values }) => values),
    denseFeatures: Int32Array.from(dense, ({ feature }) => feature),
    means: Float64Array.from(dense, ({ feature }) => scaling.mean[feature]),
    gains: Float64Array.from(dense, ({ feature }) => gains[feature]),
  }
}

/**
 * For each dense feature, one over its typical distance from the mean of the last `size` rows of a
 * series, and 1 for the others. Over one window a price moves far less than over all the training
 * rows, and a return as much.
 */
export function windowGains(
  features: Matrix,
  series: readonly Rows[],
  { mean, gain }: Scaling,
  size: number,
): Float64Array {
  const gains = new Float64Array(gain.length).fill(1)
  const count = series.reduce((sum, rows) => sum + rows.length, 0)
  for (const { feature, values } of denseColumns(features)) {
    let squares = 0
    for (const rows of series) {
      squares += squaredDistances(values, rows, mean[feature], gain[feature], size)
    }
    gains[feature] =
      squares > Number.EPSILON * count ? gain[feature] * Math.sqrt(count / squares) : 0
  }
  return gains
}

function squaredDistances(
  values: Float32Array,
  rows: Rows,
  mean: number,
  gain: number,
  size: number,
): number {
  let sum = 0
  let share = 1
  let squares = 0
  for (let at = 0; at < rows.length; at++) {
    const value = standardised(values[rows[at]], mean, gain)
    if (at < size) share = 1 / (at + 1)
    sum += at < size ? value : value - standardised(values[rows[at - size]], mean, gain)
    const distance = value - sum * share
    squares += distance * distance
  }
  return squares
}
