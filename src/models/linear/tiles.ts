import type { Rows } from '../../base/rows.ts'
import { roundUp } from '../../base/vectors.ts'
import { SINGLE } from '../numeric/bytes.ts'
import { ColumnReader, TILE_ROWS } from '../numeric/column-reader.ts'
import type { DenseColumn } from '../numeric/dense-columns.ts'

/** The rows are taken in blocks, so that the tiles being written stay in the processor's cache. */
const BLOCK_VALUES = 2 ** 17
const FEWEST_BLOCK_ROWS = 256

/** By feature: a value goes in as (value − centre) × gain, and a missing one as its mean does. */
export interface Units {
  readonly mean: Float64Array
  readonly centre: Float64Array
  readonly gain: Float64Array
}

/**
 * The given rows of some columns and of a column of ones, as kernels/linear takes them. Copies of a
 * row fill the last tile.
 */
export function tilesOf(columns: readonly DenseColumn[], rows: Rows, units: Units): Float32Array {
  const size = (columns.length + 1) * TILE_ROWS
  const tiles = new Float32Array(Math.ceil(rows.length / TILE_ROWS) * size)
  const blockRows = roundUp(
    Math.max(FEWEST_BLOCK_ROWS, BLOCK_VALUES / (columns.length + 1)),
    TILE_ROWS,
  )
  for (let first = 0; first < rows.length; first += blockRows) {
    const block = tilesInKernel(columns, rows.subarray(first, first + blockRows), units)
    tiles.set(block, (first / TILE_ROWS) * size)
  }
  return tiles
}

function tilesInKernel(
  columns: readonly DenseColumn[],
  rows: Rows,
  { mean, centre, gain }: Units,
): Float32Array {
  const size = (columns.length + 1) * TILE_ROWS
  const count = roundUp(rows.length, TILE_ROWS)
  const length = (count / TILE_ROWS) * size
  const reader = new ColumnReader(rows, length * SINGLE)
  columns.forEach(({ feature: at, values }, slot) => {
    const into = reader.room + slot * TILE_ROWS * SINGLE
    const from = reader.show(values)
    reader.run.writeIntoTiles(
      from,
      reader.rows,
      count,
      mean[at],
      centre[at],
      gain[at],
      into,
      size * SINGLE,
    )
  })
  const tiles = new Float32Array(reader.buffer, reader.room, length)
  for (let end = size; end <= length; end += size) tiles.fill(1, end - TILE_ROWS, end)
  return tiles
}
