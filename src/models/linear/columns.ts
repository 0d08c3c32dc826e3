import { roundUp } from '../../base/vectors.ts'
import type { Design } from './design.ts'
import { TILE_ROWS } from './tiles.ts'

/** A design by column, for a solver that takes one feature at a time. */
export interface Columns {
  /** The length of a dense column: the rows, padded for the kernel. */
  readonly stride: number
  readonly dense: Float32Array
  /** The sparse column in slot s owns the entries from `starts[s]` up to `starts[s + 1]`. */
  readonly starts: Int32Array
  readonly positions: Int32Array
  readonly values: Float32Array
}

export function columnsOf(design: Design): Columns {
  const { columns, tiles } = design
  const stride = roundUp(design.rows, TILE_ROWS)
  const dense = new Float32Array(tiles.length)
  for (let first = 0, from = 0; first < stride; first += TILE_ROWS) {
    for (let start = first; start < columns * stride; start += stride) {
      for (let at = start; at < start + TILE_ROWS; at++) dense[at] = tiles[from++]
    }
  }
  return { stride, dense, ...sparseColumnsOf(design) }
}

function sparseColumnsOf(design: Design): Pick<Columns, 'starts' | 'positions' | 'values'> {
  const { width, entries } = design
  const scaled = new Float32Array(entries.buffer)
  const slotOf = (entry: number): number => Math.floor(entries[2 * entry] / TILE_ROWS)
  const positions = new Int32Array(entries.length / 2)
  const values = new Float32Array(positions.length)
  const starts = new Int32Array(width + 2)
  for (let entry = 0; entry < values.length; entry++) starts[slotOf(entry) + 1]++
  for (let slot = 0; slot <= width; slot++) starts[slot + 1] += starts[slot]
  const next = starts.slice()
  for (let tile = 0, entry = 0; entry < values.length; tile++) {
    for (; entry < design.starts[tile + 1]; entry++) {
      const place = next[slotOf(entry)]++
      positions[place] = tile * TILE_ROWS + (entries[2 * entry] % TILE_ROWS)
      values[place] = scaled[2 * entry + 1]
    }
  }
  return { starts, positions, values }
}
