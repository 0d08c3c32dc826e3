import type { Matrix } from '../../features/matrix.ts'

export interface DenseColumn {
  /** Its index among all features. */
  readonly feature: number
  readonly values: Float32Array
}

export function denseColumns({ blocks }: Matrix): DenseColumn[] {
  const columns: DenseColumn[] = []
  let first = 0
  for (const block of blocks) {
    if (block.kind === 'dense') {
      block.columns.forEach((values, index) => {
        columns.push({ feature: first + index, values })
      })
    }
    first += block.names.length
  }
  return columns
}

export function denseWidth({ blocks }: Matrix): number {
  let width = 0
  for (const { kind, names } of blocks) if (kind === 'dense') width += names.length
  return width
}
