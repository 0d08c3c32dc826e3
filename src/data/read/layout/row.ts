import type { Value } from '../cells/cells.ts'

export interface Row {
  readonly line: number
  /** Without outer spaces. */
  readonly cells: readonly Value[]
}

export function filledCells(row: Row): Value[] {
  return row.cells.filter((cell) => cell !== '')
}

export function isComment(row: Row): boolean {
  return /^(#+ |\/\/)/.test(String(row.cells[0]))
}

/** Whether blank lines stand between two rows. */
export function areApart(above: Row, below: Row): boolean {
  if (below.line === above.line + 1) return false
  return below.line > above.line + above.cells.join().split(/\r\n?|\n/).length
}

/** The count of cells up to the last one that is filled. */
export function extent(row: Row): number {
  return row.cells.findLastIndex((cell) => cell !== '') + 1
}
