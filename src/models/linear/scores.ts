import { roundUp } from '../../base/vectors.ts'
import type { Query } from '../model.ts'
import { denseColumns, forEachEntry } from '../numeric/standardise.ts'
import { takeKernel } from './kernel.ts'
import type { LinearState } from './linear-state.ts'
import { TILE_ROWS, tilesOf } from './tiles.ts'

/** The rows are scored in batches of about so many values. */
const BATCH_VALUES = 2 ** 16

/** Rows × outputs. */
export function linearScores(state: LinearState, query: Query): Float64Array {
  const { coefficients, intercepts } = state
  const width = state.scaling.mean.length
  const outputs = intercepts.length
  const scores = denseScores(state, query)
  forEachEntry(query.features.blocks, query.rows, (at, feature, value) => {
    for (let output = 0; output < outputs; output++) {
      scores[at * outputs + output] += value * coefficients[output * width + feature]
    }
  })
  return scores
}

/** Of the dense features and the intercepts. */
function denseScores(state: LinearState, { features, rows, fold }: Query): Float64Array {
  const { coefficients, intercepts } = state
  const { mean } = state.scaling
  const dense = denseColumns(features)
  const columns = dense.length + 1
  const outputs = intercepts.length
  const batch = Math.min(rows.length, roundUp(BATCH_VALUES / columns, TILE_ROWS))
  const kernel = takeKernel()
  const tilesAt = kernel.allocate(roundUp(batch, TILE_ROWS) * columns * 4)
  const factorsAt = kernel.allocate(outputs * columns * 8)
  const scratch = kernel.allocate(TILE_ROWS * 8)
  const scoresAt = kernel.allocate(roundUp(batch, TILE_ROWS) * outputs * 8)
  const { buffer, run } = kernel
  const factors = new Float64Array(buffer, factorsAt)
  for (let output = 0, at = 0; output < outputs; output++) {
    for (const { feature } of dense) factors[at++] = coefficients[output * mean.length + feature]
    factors[at++] = intercepts[output]
  }
  const scores = new Float64Array(rows.length * outputs)
  for (let first = 0; first < rows.length; first += batch) {
    const count = Math.min(batch, rows.length - first)
    const gather = (): Float32Array =>
      tilesOf(dense, rows.subarray(first, first + count), {
        mean,
        centre: new Float64Array(mean.length),
        gain: new Float64Array(mean.length).fill(1),
      })
    const tiles = fold ? fold.cache.get(`${fold.key}/tiles ${first}`, gather) : gather()
    new Float32Array(buffer, tilesAt).set(tiles)
    run.writeScores(tilesAt, count, columns, factorsAt, outputs, scratch, scoresAt)
    scores.set(new Float64Array(buffer, scoresAt, count * outputs), first * outputs)
  }
  return scores
}
