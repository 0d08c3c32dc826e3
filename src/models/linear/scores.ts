import type { Rows } from '../../base/rows.ts'
import { roundUp } from '../../base/vectors.ts'
import type { Block } from '../../features/matrix.ts'
import type { Query } from '../model.ts'
import { DOUBLE, SINGLE } from '../numeric/bytes.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import { denseColumns, denseWidth } from '../numeric/dense-columns.ts'
import { type Entries, entriesOf } from '../numeric/entries.ts'
import { takeKernel } from './kernel.ts'
import type { LinearState } from './linear-state.ts'
import { tilesOf } from './tiles.ts'

/** The rows are scored in batches of about so many values. */
const BATCH_VALUES = 2 ** 16

/** Rows × outputs. */
export function linearScores(state: LinearState, query: Query): Float64Array {
  const { features, rows, fold } = query
  const scores = denseScores(state, query)
  if (denseWidth(features) < features.names.length) {
    const gather = (): Entries => entriesOf(features, rows, state.scaling.gain)
    addEntryScores(state, fold ? fold.cache.get(`${fold.key}/entries`, gather) : gather(), scores)
  }
  return scores
}

function addEntryScores(
  { coefficients, intercepts }: LinearState,
  { starts, entries }: Entries,
  scores: Float64Array,
): void {
  const outputs = intercepts.length
  const kernel = takeKernel()
  const [startsAt, entriesAt, factorsAt, scoresAt] = [starts, entries, coefficients, scores].map(
    (array) => kernel.copyIn(array),
  )
  for (let output = 0; output < outputs; output++) {
    const own = factorsAt + (output * coefficients.byteLength) / outputs
    const into = scoresAt + output * DOUBLE
    kernel.run.addEntryScores(startsAt, entriesAt, scores.length / outputs, own, outputs, into)
  }
  scores.set(new Float64Array(kernel.buffer, scoresAt, scores.length))
}

/** Of the dense features and the intercepts. */
function denseScores(state: LinearState, query: Query): Float64Array {
  const { features, rows, fold } = query
  const outputs = state.intercepts.length
  const columns = denseWidth(features) + 1
  const batch = roundUp(Math.min(rows.length, BATCH_VALUES / columns), TILE_ROWS)
  const kernel = takeKernel()
  const tilesAt = kernel.allocate(batch * columns * SINGLE)
  const scratch = kernel.allocate((TILE_ROWS + (batch + columns) * outputs) * DOUBLE)
  const scoresAt = scratch + TILE_ROWS * DOUBLE
  const factorsAt = scoresAt + batch * outputs * DOUBLE
  const { singles, doubles, run } = kernel
  writeFactors(state, features.blocks, doubles, factorsAt / DOUBLE)
  const scores = new Float64Array(rows.length * outputs)
  for (let first = 0; first < rows.length; first += batch) {
    const count = Math.min(batch, rows.length - first)
    const gather = (): Float32Array => rawTiles(state, query, rows.subarray(first, first + count))
    singles.set(
      fold ? fold.cache.get(`${fold.key}/tiles ${first}`, gather) : gather(),
      tilesAt / SINGLE,
    )
    run.writeScores(tilesAt, count, columns, factorsAt, outputs, scratch, scoresAt)
    const written = scoresAt / DOUBLE
    scores.set(doubles.subarray(written, written + count * outputs), first * outputs)
  }
  return scores
}

/** For each output, the coefficients of the dense features and then the intercept. */
function writeFactors(
  { coefficients, intercepts }: LinearState,
  blocks: readonly Block[],
  into: Float64Array,
  at: number,
): void {
  for (let output = 0, from = 0; output < intercepts.length; output++) {
    for (const { kind, names } of blocks) {
      const count = kind === 'dense' ? names.length : 0
      for (let index = 0; index < count; index++) into[at++] = coefficients[from + index]
      from += names.length
    }
    into[at++] = intercepts[output]
  }
}

/** In the features' own units. */
function rawTiles(
  { scaling: { mean } }: LinearState,
  { features }: Query,
  rows: Rows,
): Float32Array {
  const centre = new Float64Array(mean.length)
  const gain = new Float64Array(mean.length).fill(1)
  return tilesOf(denseColumns(features), rows, { mean, centre, gain })
}
