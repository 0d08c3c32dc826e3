import type { Rows } from '../../base/rows.ts'
import type { Block, DenseBlock, Matrix } from '../../features/matrix.ts'
import type { Training } from '../model.ts'
import { DOUBLE } from './bytes.ts'
import { ColumnReader } from './column-reader.ts'
import { forEachEntry } from './entries.ts'

/** Each feature's moments on the training rows that have weight, where a missing value counts as the mean. */
export interface Scaling {
  readonly mean: Float64Array
  /** One over the standard deviation; 0 for a constant feature, which so drops out. */
  readonly gain: Float64Array
}

/** What a scaling is measured on. Of the weights only the zeros matter, which no trial changes. */
export type Sample = Pick<Training, 'features' | 'rows' | 'weights' | 'key' | 'cache'>

export function scalingOf(sample: Sample): Scaling {
  const { features, rows, weights, key, cache } = sample
  return cache.get(`${key}/scaling`, () => measureScaling(features, rowsWithWeight(rows, weights)))
}

/** The others may hold anything, and one wild value would shrink a whole column to nothing. */
export function rowsWithWeight(rows: Rows, weights?: Float64Array): Rows {
  return weights ? rows.filter((row) => weights[row] > 0) : rows
}

function measureScaling(features: Matrix, rows: Rows): Scaling {
  if (rows.length === 0) throw new Error('no training row has any weight')
  const mean = new Float64Array(features.names.length)
  const variance = new Float64Array(mean.length)
  let first = 0
  for (const block of features.blocks) {
    const means = mean.subarray(first, first + block.names.length)
    const variances = variance.subarray(first, first + block.names.length)
    if (block.kind === 'dense') denseMoments(block, rows, means, variances)
    else sparseMoments(block, rows, means, variances)
    first += block.names.length
  }
  return { mean, gain: variance.map((value) => (value > 0 ? 1 / Math.sqrt(value) : 0)) }
}

/** Sums run from the first value, so that a constant has a variance of exactly 0. */
function denseMoments(
  block: DenseBlock,
  rows: Rows,
  mean: Float64Array,
  variance: Float64Array,
): void {
  const reader = new ColumnReader(rows, 3 * DOUBLE)
  const sums = new Float64Array(reader.buffer, reader.room, 3)
  block.columns.forEach((column, feature) => {
    const start = rows.find((row) => Number.isFinite(column[row]))
    if (start === undefined) return
    reader.run.writeSums(reader.show(column), reader.rows, rows.length, column[start], reader.room)
    const [count, sum, squares] = sums
    mean[feature] = column[start] + sum / count
    variance[feature] = (squares - (sum * sum) / count) / rows.length
  })
}

function sparseMoments(block: Block, rows: Rows, mean: Float64Array, variance: Float64Array): void {
  const zeros = new Int32Array(mean.length).fill(rows.length)
  forEachEntry([block], rows, (_at, feature, value) => {
    mean[feature] += value
    zeros[feature]--
  })
  for (let feature = 0; feature < mean.length; feature++) {
    mean[feature] /= rows.length
    variance[feature] = (zeros[feature] * mean[feature] ** 2) / rows.length
  }
  forEachEntry([block], rows, (_at, feature, value) => {
    variance[feature] += (value - mean[feature]) ** 2 / rows.length
  })
}

/** A value in standard deviations from the mean; 0 if it is missing. */
export function standardised(value: number, mean: number, gain: number): number {
  return Number.isFinite(value) ? (value - mean) * gain : 0
}
