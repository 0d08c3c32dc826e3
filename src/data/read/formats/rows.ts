import { Grid } from '../cells/grid.ts'
import { Body } from '../layout/body.ts'
import { findLayout, headOf } from '../layout/layout.ts'
import type { Row } from '../layout/row.ts'
import type { Reading } from '../reading.ts'

/** Reads rows that are already split into cells, as those of a sheet are. */
export function readRows(rows: readonly Row[], reading: Reading): Grid {
  const layout = findLayout(headOf(rows, reading), reading)
  const grid = new Grid(reading)
  for (const name of layout.names) grid.addColumn(name)
  grid.reserve(rows.length)
  new Body(layout, grid, reading).finish(rows.filter((row) => row.line >= layout.firstLine))
  return grid
}
