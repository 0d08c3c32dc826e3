import type { Table } from '../table.ts'
import type { Grid } from './cells/grid.ts'
import { typeColumns } from './columns/index.ts'
import { readGrid } from './formats/index.ts'
import { type Fields, Records } from './formats/records.ts'
import { type ReadContext, Reading, type TableOptions } from './reading.ts'

/**
 * Reads a data file as people saved it. Rows stay in file order, and `notes` say what was skipped
 * or decided. A file that can be read in two ways is an `InputError` that names the key to set.
 *
 *     formats/  bytes to rows
 *     scan/     runs models/kernels/delimited, which finds cells and reads plain numbers and times
 *     layout/   finds the header, the data and the footer
 *     cells/    holds the cells
 *     columns/  gives them types, by the rules in spelling/
 */
export async function readTable(
  path: string,
  options: TableOptions = {},
  context: ReadContext = {},
): Promise<{ table: Table; notes: string[] }> {
  const reading = new Reading(path, options, context)
  return tableFrom(reading, options, () => readGrid(reading))
}

/** Reads an object for each row, by the same rules as a JSON file. */
export async function readRecords(
  rows: readonly Fields[],
  options: TableOptions = {},
  context: ReadContext = {},
): Promise<Table> {
  const reading = new Reading('the given rows', options, context)
  const { table } = await tableFrom(reading, options, () => {
    const records = new Records(reading)
    records.grid.reserve(rows.length)
    for (let at = 0; at < rows.length; at++) records.add(rows[at], at + 1)
    return records.grid
  })
  return table
}

async function tableFrom(
  reading: Reading,
  options: TableOptions,
  read: () => Grid | Promise<Grid>,
): Promise<{ table: Table; notes: string[] }> {
  // Plain numbers lose their spelling as they stream by. The rare column that turns out to need it
  // is spelled out on another pass, and never asks again.
  for (;;) {
    const grid = await read()
    const { rows } = grid
    if (rows === 0 || grid.columns.length === 0) throw reading.noRows('has no rows')
    if (options.names && options.names.length > grid.columns.length) {
      const counts = `${grid.columns.length} columns, but ${reading.key('names')} lists ${options.names.length}`
      throw reading.error(`has ${counts}`, 'names')
    }
    grid.checkSize()
    const columns = typeColumns(grid, reading)
    if (!columns) continue
    const table = { source: reading.source, rows, columns, lines: grid.lines.subarray(0, rows) }
    return { table, notes: [...reading.notes] }
  }
}
