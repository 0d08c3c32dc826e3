import { gather, range } from '../base/rows.ts'

/** Every block has a value for each row of the data set. Models pick rows by index. */
export type Block = DenseBlock | OneHotBlock | SparseBlock

export interface DenseBlock {
  readonly kind: 'dense'
  readonly names: readonly string[]
  /** One array per name; NaN where missing. */
  readonly columns: readonly Float32Array[]
}

/** One 0/1 feature per name, at most 254, of which a row has at most one. */
export interface OneHotBlock {
  readonly kind: 'one-hot'
  readonly names: readonly string[]
  /** The feature that is 1 in each row, or -1. */
  readonly codes: Int32Array
}

/** Compressed rows. What is absent is zero, not missing. */
export interface SparseBlock {
  readonly kind: 'sparse'
  readonly names: readonly string[]
  /** Row r owns the entries from `offsets[r]` up to `offsets[r + 1]`. */
  readonly offsets: Int32Array
  /** Ascending within a row. */
  readonly indices: Int32Array
  readonly values: Float32Array
}

/** Blocks side by side. A feature's index is its place in `names`. */
export interface Matrix {
  readonly names: readonly string[]
  readonly blocks: readonly Block[]
  /** Equal keys mean equal contents, so work on a matrix can be cached under its key. */
  readonly key: string
}

export function matrixOf(blocks: readonly Block[], key: string): Matrix {
  // With a vocabulary's thousands of names, `flatMap` is many times slower.
  const names =
    blocks.length === 1
      ? blocks[0].names
      : ([] as string[]).concat(...blocks.map((block) => block.names))
  return { names, blocks, key }
}

/** The given rows as one row-major array, written to `into` if that is given. */
export function denseRows(
  matrix: Matrix,
  rows: Int32Array,
  into: Float32Array = new Float32Array(rows.length * matrix.names.length),
): Float32Array {
  const width = matrix.names.length
  if (matrix.blocks.some((block) => block.kind !== 'dense')) into.fill(0, 0, rows.length * width)
  let first = 0
  for (const block of matrix.blocks) {
    for (let at = 0; at < rows.length; at++) writeRow(block, rows[at], into, at * width + first)
    first += block.names.length
  }
  return into
}

/** The given rows as an array for each feature. */
export function featureColumns({ blocks }: Matrix, rows: Int32Array): Float64Array[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'dense') return block.columns.map((column) => gather(column, rows))
    const cells = denseRows(matrixOf([block], ''), rows)
    const starts = range(0, rows.length).map((row) => row * block.names.length)
    return block.names.map((_, column) => gather(cells.subarray(column), starts))
  })
}

function writeRow(block: Block, row: number, into: Float32Array, start: number): void {
  if (block.kind === 'dense') {
    const { columns } = block
    for (let index = 0; index < columns.length; index++) into[start + index] = columns[index][row]
  } else if (block.kind === 'one-hot') {
    if (block.codes[row] >= 0) into[start + block.codes[row]] = 1
  } else {
    for (let entry = block.offsets[row]; entry < block.offsets[row + 1]; entry++) {
      into[start + block.indices[entry]] = block.values[entry]
    }
  }
}
