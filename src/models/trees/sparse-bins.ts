import type { Rows } from '../../base/rows.ts'
import type { Block } from '../../features/matrix.ts'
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
  const entryRows = new Int32Array(capacity)
  const entrySlots = new Int32Array(capacity)
  const entryFeatures = new Int32Array(capacity)
  let count = 0
  let first = 0
  for (const [place, { names }] of blocks.entries()) {
    const columns = transposed[place]
    for (let index = 0; columns && index < names.length; index++) {
      const start = columns.starts[index]
      const stored = columns.starts[index + 1] - start
      cutter.values.set(columns.values.subarray(start, start + stored))
      const { bins, firstSlot } = cutter.cut(stored, rows.length - stored)
      // A feature without zeros still names a bin that its entries leave out.
      const code = stored < rows.length ? cutter.codes[stored] : bins - 1
      const firstEntry = count
      for (let at = 0; at < stored; at++) {
        if (cutter.codes[at] === code) continue
        entryRows[count] = columns.rows[start + at]
        entrySlots[count] = firstSlot + cutter.codes[at]
        entryFeatures[count++] = first + index
      }
      describe(first + index, {
        kind: 'sparse',
        bins,
        firstSlot,
        code,
        firstEntry,
        endEntry: count,
      })
    }
    first += names.length
  }
  const columnRows = entryRows.subarray(0, count)
  const columnSlots = entrySlots.subarray(0, count)
  return {
    entryCount: count,
    columnRows,
    columnSlots,
    ...byRow(columnRows, columnSlots, entryFeatures, rows.length),
  }
}

function transpose(block: Block & { kind: 'sparse' }, rows: Rows): Columns {
  const { offsets, indices } = block
  const starts = new Int32Array(block.names.length + 1)
  for (const row of rows) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) starts[indices[entry] + 1]++
  }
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
