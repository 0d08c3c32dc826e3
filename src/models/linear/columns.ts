import { roundUp } from '../../base/vectors.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import type { Design } from './design.ts'

/** A design by column, as kernels/linear/column.ts describes it. */
export interface Columns {
  /** For each feature its start and end in `values`, in bytes, and whether it is dense. */
  readonly extents: Int32Array
  readonly values: Int32Array
}

export function columnsOf(design: Design): Columns {
  const { width, slots, columns, tiles, entries } = design
  const starts = startsOf(design)
  const values = new Int32Array(tiles.length + entries.length)
  writeDense(design, values)
  writeEntries(design, starts.slice(), values)
  const extents = new Int32Array(3 * width)
  for (let feature = 0; feature < width; feature++) {
    const slot = slots[feature]
    extents[3 * feature] = starts[slot] * values.BYTES_PER_ELEMENT
    extents[3 * feature + 1] = starts[slot + 1] * values.BYTES_PER_ELEMENT
    extents[3 * feature + 2] = slot < columns ? 1 : 0
  }
  return { extents, values }
}

/** Where each slot's values start, and where the last ends. */
function startsOf({ rows, width, columns, entries }: Design): Int32Array {
  const starts = new Int32Array(width + 2).fill(roundUp(rows, TILE_ROWS), 1, columns + 1)
  for (let at = 0; at < entries.length; at += 2) starts[entries[at] + 1] += 2
  for (let slot = 0; slot <= width; slot++) starts[slot + 1] += starts[slot]
  return starts
}

function writeDense({ rows, columns, tiles }: Design, values: Int32Array): void {
  const stride = roundUp(rows, TILE_ROWS)
  const dense = new Float32Array(values.buffer)
  for (let first = 0, from = 0; first < stride; first += TILE_ROWS) {
    for (let start = first; start < columns * stride; start += stride) {
      for (let at = start; at < start + TILE_ROWS; at++) dense[at] = tiles[from++]
    }
  }
}

function writeEntries({ starts, entries }: Design, next: Int32Array, values: Int32Array): void {
  for (let row = 0, at = 0; at < entries.length; row++) {
    for (; at < 2 * starts[row + 1]; at += 2) {
      values[next[entries[at]]++] = row
      values[next[entries[at]]++] = entries[at + 1]
    }
  }
}
