import type { Rows } from '../../base/rows.ts'

/** Copies the values at some rows from a column to the start of `into`. */
export type Gatherer = (into: Float32Array, column: Float32Array) => void

/** The rows of a time series often follow each other, and can then be copied at once. */
export function gathererOf(rows: Rows): Gatherer {
  let run = 1
  while (run < rows.length && rows[run] === rows[0] + run) run++
  if (run === rows.length)
    return (into, column) => into.set(column.subarray(rows[0], rows[0] + run))
  return (into, column) => gatherInto(into, column, rows)
}

function gatherInto(into: Float32Array, column: Float32Array, rows: Rows): void {
  for (let at = 0; at < rows.length; at++) into[at] = column[rows[at]]
}
