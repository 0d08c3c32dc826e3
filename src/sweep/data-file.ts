import * as z from 'zod'
import { InputError } from '../base/input-error.ts'
import { range } from '../base/rows.ts'
import { readTable } from '../data/read/index.ts'
import { readOptionsShape } from '../data/read/options.ts'
import { findColumn, type Table, takeRows } from '../data/table.ts'
import { parseExperimentDocument } from '../experiment/document.ts'
import { validate } from '../experiment/validate.ts'
import type { FileOptions } from './check.ts'

const optionsSchema = z.strictObject({
  ...readOptionsShape,
  time: z.union([z.string(), z.array(z.string())]).optional(),
})

export type DataFileOptions = z.infer<typeof optionsSchema>

/** The keys that settle how a file is read, from assignments such as `date_order=dmy`. */
export function dataFileOptions(set: readonly string[] = []): DataFileOptions {
  if (set.length === 0) return {}
  const assignments = set.map((assignment) => assignment.replace(/^data\./, ''))
  return validate(optionsSchema, parseExperimentDocument('{}', '', assignments).value)
}

/**
 * A data file as Foldwise reads it, oldest row first if it starts with a time column. For an
 * experiment file, its table after filters, joins, formulas and resampling.
 */
export async function data(
  file: string,
  { set }: FileOptions = {},
): Promise<{ table: Table; notes: readonly string[] }> {
  if (/\.ya?ml$/i.test(file)) return experimentTable(file, set)
  const options = dataFileOptions(set)
  const { table, notes } = await readTable(file, options)
  const [name] = [options.time ?? table.columns[0].name].flat()
  const time = findColumn(table, name)
  if (time?.kind !== 'time') return { table, notes }
  const { values } = time
  if (!values.some((value, row) => value < values[row - 1])) return { table, notes }
  const last = (row: number): number => (Number.isNaN(values[row]) ? Number.MAX_VALUE : values[row])
  const order = range(0, table.rows).sort((a, b) => last(a) - last(b) || a - b)
  return {
    table: takeRows(table, order),
    notes: [...notes, `sorted by ${time.name}, oldest first`],
  }
}

async function experimentTable(file: string, set?: readonly string[]): ReturnType<typeof data> {
  const [{ loadExperiment }, { prepare }, { TableProblem }] = await Promise.all([
    import('../experiment/load.ts'),
    import('./prepare.ts'),
    import('../evaluate/table-problem.ts'),
  ])
  const { problem, notes } = await prepare(await loadExperiment(file, set))
  if (problem instanceof TableProblem) return { table: problem.dataset.table, notes }
  throw new InputError(`${file} tunes code; it has no data`)
}
