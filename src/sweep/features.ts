import { InputError } from '../base/input-error.ts'
import { shortestDecimal } from '../base/shortest-decimal.ts'
import { type Column, type Table, tableOf } from '../data/table.ts'
import { TableProblem } from '../evaluate/table-problem.ts'
import { widestFeatures } from '../evaluate/widest.ts'
import { loadExperiment } from '../experiment/load.ts'
import { denseRows } from '../features/matrix.ts'
import { keyColumns, labelColumns } from '../predict/columns.ts'
import type { FileOptions } from './check.ts'
import { prepare } from './prepare.ts'

const MOST_CELLS = 250_000_000

/**
 * The features and target of every scored row. Each set is switched on, takes the top of its
 * ranges and the last of its choices, and learns from the search rows.
 */
export async function features(file: string, { set }: FileOptions = {}): Promise<Table> {
  const { problem } = await prepare(await loadExperiment(file, set))
  if (!(problem instanceof TableProblem))
    throw new InputError(`${file} tunes code; it has no features`)
  const { dataset, plan } = problem
  const matrix = widestFeatures(problem)
  const { names } = matrix
  if (names.length * plan.rows.length > MOST_CELLS) {
    throw new InputError(
      `${names.length} features of ${plan.rows.length} rows are too many to print`,
    )
  }
  const cells = denseRows(matrix, plan.rows)
  const columns = names.map((name, column): Column => {
    const values = new Float64Array(plan.rows.length)
    for (let row = 0; row < values.length; row++)
      values[row] = shortestDecimal(cells[row * names.length + column])
    return { kind: 'number', name, values }
  })
  return tableOf([
    ...keyColumns(dataset, plan.rows),
    ...columns,
    ...labelColumns(dataset.target, plan.rows, 'target'),
  ])
}
