import type { Training } from '../model.ts'
import { rowEntries } from '../numeric/row-inputs.ts'
import { denseColumns, type Scaling, scalingOf, standardised } from '../numeric/standardise.ts'

/** What a design is made from. */
export type Sample = Pick<Training, 'features' | 'rows' | 'key' | 'cache'>

/**
 * The training rows, each feature divided by its standard deviation, as kernels/linear takes them.
 * Sparse columns are not centred, which would fill them: the centres are subtracted from the sums.
 */
export interface Design {
  readonly rows: number
  readonly width: number
  readonly scaling: Scaling
  /** What each column holds where the feature itself is 0. */
  readonly origin: Float64Array
  /** The number of dense columns, the last of which holds ones. */
  readonly columns: number
  /** Each feature's place among the kernel's columns. The ones count as feature `width`. */
  readonly slots: Int32Array
  readonly tiles: Float32Array
  readonly starts: Int32Array
  readonly entries: Int32Array
}

export const TILE_ROWS = 16
/** Rows taken at once, so that the tiles being written stay in the processor's cache. */
const BLOCK_ROWS = 512

export function designOf(sample: Sample): Design {
  const { features, rows, key, cache } = sample
  return cache.get(`${key}/design`, () => {
    const scaling = scalingOf(sample)
    const width = features.names.length
    const origin = new Float64Array(width)
    const slots = new Int32Array(width + 1).fill(-1)
    let columns = 0
    for (const { feature } of denseColumns(features)) {
      origin[feature] = -scaling.mean[feature] * scaling.gain[feature]
      slots[feature] = columns++
    }
    slots[width] = columns++
    for (let feature = 0, next = columns; feature < width; feature++) {
      if (slots[feature] < 0) slots[feature] = next++
    }
    const shape = { rows: rows.length, width, scaling, origin, columns, slots }
    return { ...shape, tiles: tilesOf(sample, scaling), ...entriesOf(sample, scaling, slots) }
  })
}

function tilesOf({ features, rows }: Sample, { mean, gain }: Scaling): Float32Array {
  const dense = denseColumns(features)
  const size = (dense.length + 1) * TILE_ROWS
  const tiles = new Float32Array(Math.ceil(rows.length / TILE_ROWS) * size)
  for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
    const block = rows.subarray(first, first + BLOCK_ROWS)
    dense.forEach(({ feature, values }, slot) => {
      const start = (first / TILE_ROWS) * size + slot * TILE_ROWS
      writeColumn(values, block, mean[feature], gain[feature], tiles, start, size)
    })
  }
  for (let end = size; end <= tiles.length; end += size) tiles.fill(1, end - TILE_ROWS, end)
  return tiles
}

function writeColumn(
  values: Float32Array,
  rows: Int32Array,
  mean: number,
  gain: number,
  tiles: Float32Array,
  start: number,
  tileSize: number,
): void {
  for (let first = 0, place = start; first < rows.length; first += TILE_ROWS, place += tileSize) {
    const count = Math.min(TILE_ROWS, rows.length - first)
    for (let at = 0; at < count; at++) {
      tiles[place + at] = standardised(values[rows[first + at]], mean, gain)
    }
  }
}

function entriesOf(
  { features: matrix, rows }: Sample,
  { gain }: Scaling,
  slots: Int32Array,
): Pick<Design, 'starts' | 'entries'> {
  const { starts: rowStarts, features, values } = rowEntries(matrix, rows, gain)
  const entries = new Int32Array(2 * values.length)
  const scaled = new Float32Array(entries.buffer)
  for (let at = 0; at < rows.length; at++) {
    for (let entry = rowStarts[at]; entry < rowStarts[at + 1]; entry++) {
      entries[2 * entry] = slots[features[entry]] * TILE_ROWS + (at % TILE_ROWS)
      scaled[2 * entry + 1] = values[entry] * gain[features[entry]]
    }
  }
  const starts = new Int32Array(Math.ceil(rows.length / TILE_ROWS) + 1)
  for (let tile = 0; tile < starts.length; tile++) {
    starts[tile] = rowStarts[Math.min(rows.length, tile * TILE_ROWS)]
  }
  return { starts, entries }
}
