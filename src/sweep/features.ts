import { shortenDecimals } from '../base/decimals.ts'
import { InputError } from '../base/input-error.ts'
import { type Column, type Table, tableOf } from '../data/table.ts'
import { TableProblem } from '../evaluate/table-problem.ts'
import { widestFeatures } from '../evaluate/widest.ts'
import { loadExperiment } from '../experiment/load.ts'
import { featureColumns } from '../features/matrix.ts'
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
  const columns = featureColumns(matrix, plan.rows).map((values, at): Column => {
    shortenDecimals(values)
    return { kind: 'number', name: names[at], values }
  })
  return tableOf([
    ...keyColumns(dataset, plan.rows),
    ...columns,
    ...labelColumns(dataset.target, plan.rows, 'target'),
  ])
}
