import { roundUp } from '../../base/vectors.ts'
import { TILE_ROWS } from '../numeric/column-reader.ts'
import { denseColumns } from '../numeric/dense-columns.ts'
import { type Entries, entriesOf } from '../numeric/entries.ts'
import { type Sample, type Scaling, scalingOf } from '../numeric/standardise.ts'
import { tilesOf } from './tiles.ts'

/**
 * The training rows, each feature divided by its standard deviation, as kernels/linear takes them.
 * Sparse columns are not centred, which would fill them: the centres are subtracted from the sums.
 */
export interface Design extends Entries {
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
}

const NO_ENTRIES: Entries = { starts: new Int32Array(0), entries: new Int32Array(0) }

export function designOf(sample: Sample): Design {
  const { features, rows, key, cache } = sample
  return cache.get(`${key}/design`, () => {
    const scaling = scalingOf(sample)
    const width = features.names.length
    const dense = denseColumns(features)
    const origin = new Float64Array(width)
    const slots = new Int32Array(width + 1).fill(-1)
    let columns = 0
    for (const { feature } of dense) {
      origin[feature] = -scaling.mean[feature] * scaling.gain[feature]
      slots[feature] = columns++
    }
    slots[width] = columns++
    for (let feature = 0, next = columns; feature < width; feature++) {
      if (slots[feature] < 0) slots[feature] = next++
    }
    const shape = { rows: rows.length, width, scaling, origin, columns, slots }
    const tiles = tilesOf(dense, rows, { ...scaling, centre: scaling.mean })
    const sparse = dense.length < width ? scaledEntries(sample, scaling, slots) : NO_ENTRIES
    return { ...shape, tiles, ...sparse }
  })
}

/** Each is divided by its feature's standard deviation, and names a slot. */
function scaledEntries({ features, rows }: Sample, { gain }: Scaling, slots: Int32Array): Entries {
  const { starts, entries } = entriesOf(features, rows, gain, roundUp(rows.length, TILE_ROWS))
  const values = new Float32Array(entries.buffer)
  for (let word = 0; word < entries.length; word += 2) {
    values[word + 1] *= gain[entries[word]]
    entries[word] = slots[entries[word]]
  }
  return { starts, entries }
}
