import type { Rows } from '../../base/rows.ts'
import type { DenseColumn } from '../numeric/standardise.ts'

export const TILE_ROWS = 16
/** Rows taken at once, so that the tiles being written stay in the processor's cache. */
const BLOCK_ROWS = 512

/** By feature: a value goes in as (value − centre) × gain, and a missing one as its mean does. */
export interface Units {
  readonly mean: Float64Array
  readonly centre: Float64Array
  readonly gain: Float64Array
}

/** The given rows of some columns and of a column of ones, as kernels/linear takes them. */
export function tilesOf(columns: readonly DenseColumn[], rows: Rows, units: Units): Float32Array {
  const size = (columns.length + 1) * TILE_ROWS
  const tiles = new Float32Array(Math.ceil(rows.length / TILE_ROWS) * size)
  for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
    const block = rows.subarray(first, first + BLOCK_ROWS)
    for (let slot = 0; slot < columns.length; slot++) {
      const start = (first / TILE_ROWS) * size + slot * TILE_ROWS
      writeColumn(columns[slot], block, units, tiles, start, size)
    }
  }
  for (let end = size; end <= tiles.length; end += size) tiles.fill(1, end - TILE_ROWS, end)
  return tiles
}

function writeColumn(
  { feature, values }: DenseColumn,
  rows: Rows,
  units: Units,
  tiles: Float32Array,
  start: number,
  tileSize: number,
): void {
  const mean = units.mean[feature]
  const centre = units.centre[feature]
  const gain = units.gain[feature]
  for (let first = 0, place = start; first < rows.length; first += TILE_ROWS, place += tileSize) {
    const count = Math.min(TILE_ROWS, rows.length - first)
    for (let at = 0; at < count; at++) {
      const value = values[rows[first + at]]
      tiles[place + at] = ((Number.isFinite(value) ? value : mean) - centre) * gain
    }
  }
}
