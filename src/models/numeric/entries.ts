import type { Rows } from '../../base/rows.ts'
import type { Block, Matrix } from '../../features/matrix.ts'

/** The one-hot and sparse features by row, as kernels/entries.ts has them. */
export interface Entries {
  /** The row at place r owns the entries from `starts[r]` up to `starts[r + 1]`. */
  readonly starts: Int32Array
  /** Two words for each: its feature, and the bits of its 32-bit value. */
  readonly entries: Int32Array
}

/**
 * Leaves out what was constant in training, with a `gain` of 0: nothing was learned about it. Empty
 * rows follow up to `paddedRows`.
 */
export function entriesOf(
  { blocks }: Matrix,
  rows: Rows,
  gain: Float64Array,
  paddedRows: number = rows.length,
): Entries {
  const starts = new Int32Array(paddedRows + 1)
  forEachEntry(blocks, rows, (at, feature) => {
    if (gain[feature] > 0) starts[at + 1]++
  })
  for (let at = 0; at < paddedRows; at++) starts[at + 1] += starts[at]
  const entries = new Int32Array(2 * starts[paddedRows])
  const values = new Float32Array(entries.buffer)
  const next = starts.slice()
  forEachEntry(blocks, rows, (at, feature, value) => {
    if (gain[feature] === 0) return
    const word = 2 * next[at]++
    entries[word] = feature
    values[word + 1] = value
  })
  return { starts, entries }
}

/** Visits what the one-hot and sparse blocks hold, block by block. `at` is a place in `rows`. */
export function forEachEntry(
  blocks: readonly Block[],
  rows: Rows,
  visit: (at: number, feature: number, value: number) => void,
): void {
  let first = 0
  for (const block of blocks) {
    if (block.kind === 'one-hot') {
      for (let at = 0; at < rows.length; at++) {
        const code = block.codes[rows[at]]
        if (code >= 0) visit(at, first + code, 1)
      }
    } else if (block.kind === 'sparse') {
      const { offsets, indices, values } = block
      for (let at = 0; at < rows.length; at++) {
        for (let entry = offsets[rows[at]]; entry < offsets[rows[at] + 1]; entry++) {
          visit(at, first + indices[entry], values[entry])
        }
      }
    }
    first += block.names.length
  }
}
