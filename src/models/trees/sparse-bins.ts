import type { Rows } from '../../base/rows.ts'
import type { Block, SparseBlock } from '../../features/matrix.ts'
import type { Feature } from './bins.ts'
import type { Cutter } from './cutter.ts'

/** The entries of sparse features outside the bin of zero, by feature and again by row. */
export type SparseEntries = {
  readonly entryCount: number
  readonly columnRows: Int32Array
  readonly columnSlots: Int32Array
  readonly rowStarts: Int32Array
  readonly rowFeatures: Int32Array
  readonly rowSlots: Int32Array
}

/** A sparse block's training rows, by feature. */
interface Columns {
  readonly starts: Int32Array
  readonly rows: Int32Array
  readonly values: Float32Array
}

/** Gives each sparse feature the bins that all its values, zeros included, would have in a column. */
export function binSparseBlocks(
  blocks: readonly Block[],
  rows: Rows,
  cutter: Cutter,
  describe: (index: number, feature: Feature) => void,
): SparseEntries {
  const transposed = blocks.map((block) =>
    block.kind === 'sparse' ? transpose(block, rows) : null,
  )
  const capacity = transposed.reduce((sum, columns) => sum + (columns?.rows.length ?? 0), 0)
  const entries = new Entries(capacity, cutter, rows.length)
  let first = 0
  for (const [place, { names }] of blocks.entries()) {
    const columns = transposed[place]
    for (let index = 0; columns && index < names.length; index++)
      describe(first + index, entries.add(columns, index, first + index))
    first += names.length
  }
  const columnRows = entries.rows.subarray(0, entries.count)
  const columnSlots = entries.slots.subarray(0, entries.count)
  // Without a sparse feature, no kernel asks where a row's entries start.
  const listedRows = transposed.some(Boolean) ? rows.length : 0
  return {
    entryCount: entries.count,
    columnRows,
    columnSlots,
    ...byRow(columnRows, columnSlots, entries.features, listedRows),
  }
}

/** The entries outside the bin of zero, feature after feature. */
class Entries {
  count = 0
  readonly rows: Int32Array
  readonly slots: Int32Array
  readonly features: Int32Array
  readonly #cutter: Cutter
  readonly #rowCount: number

  constructor(capacity: number, cutter: Cutter, rowCount: number) {
    this.rows = new Int32Array(capacity)
    this.slots = new Int32Array(capacity)
    this.features = new Int32Array(capacity)
    this.#cutter = cutter
    this.#rowCount = rowCount
  }

  /** Bins one of the columns. Called once for each, this is optimised within the first fold. */
  add({ starts, rows, values }: Columns, column: number, feature: number): Feature {
    const cutter = this.#cutter
    const start = starts[column]
    const stored = starts[column + 1] - start
    // Most columns are too short to be worth a view of their own.
    for (let at = 0; at < stored; at++) cutter.values[at] = values[start + at]
    const { bins, firstSlot } = cutter.cut(stored, this.#rowCount - stored)
    // A feature without zeros still names a bin that its entries leave out.
    const code = stored < this.#rowCount ? cutter.codes[stored] : bins - 1
    const firstEntry = this.count
    for (let at = 0; at < stored; at++) {
      if (cutter.codes[at] === code) continue
      this.rows[this.count] = rows[start + at]
      this.slots[this.count] = firstSlot + cutter.codes[at]
      this.features[this.count++] = feature
    }
    return { kind: 'sparse', bins, firstSlot, code, firstEntry, endEntry: this.count }
  }
}

function transpose(block: SparseBlock, rows: Rows): Columns {
  const { offsets, indices } = block
  const starts = countEntries(block, rows)
  const next = accumulate(starts)
  const total = starts[starts.length - 1]
  const columns = { starts, rows: new Int32Array(total), values: new Float32Array(total) }
  for (let at = 0; at < rows.length; at++) {
    for (let entry = offsets[rows[at]]; entry < offsets[rows[at] + 1]; entry++) {
      const place = next[indices[entry]]++
      columns.rows[place] = at
      columns.values[place] = block.values[entry]
    }
  }
  return columns
}

/** The number of each column's entries, one place further on. */
function countEntries({ names, offsets, indices }: SparseBlock, rows: Rows): Int32Array {
  const counts = new Int32Array(names.length + 1)
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) counts[indices[entry] + 1]++
  }
  return counts
}

function byRow(
  rows: Int32Array,
  slots: Int32Array,
  features: Int32Array,
  rowCount: number,
): Pick<SparseEntries, 'rowStarts' | 'rowFeatures' | 'rowSlots'> {
  const rowStarts = new Int32Array(rowCount + 1)
  for (let entry = 0; entry < rows.length; entry++) rowStarts[rows[entry] + 1]++
  const next = accumulate(rowStarts)
  const rowFeatures = new Int32Array(rows.length)
  const rowSlots = new Int32Array(rows.length)
  for (let entry = 0; entry < rows.length; entry++) {
    const place = next[rows[entry]]++
    rowFeatures[place] = features[entry]
    rowSlots[place] = slots[entry]
  }
  return { rowStarts, rowFeatures, rowSlots }
}

/** Turns counts into running totals, and returns a copy of those. */
function accumulate(counts: Int32Array): Int32Array {
  for (let at = 1; at < counts.length; at++) counts[at] += counts[at - 1]
  return counts.slice()
}
