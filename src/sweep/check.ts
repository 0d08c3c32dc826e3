import type { Rows } from '../base/rows.ts'
import type { Dataset } from '../data/dataset.ts'
import { type ColumnSummary, describeTable } from '../data/describe.ts'
import { formatTime } from '../data/write-csv.ts'
import type { Fold } from '../evaluate/fold.ts'
import { methodOf } from '../evaluate/splits/plan.ts'
import { TableProblem } from '../evaluate/table-problem.ts'
import type { Objective } from '../experiment/experiment.ts'
import { loadExperiment } from '../experiment/load.ts'
import type { Space } from '../search/space.ts'
import { cautionsOf } from '../verdict/cautions.ts'
import { prepare } from './prepare.ts'

export interface FileOptions {
  /** Assignments such as `seed=2`, applied to the file. */
  readonly set?: readonly string[]
}

export interface FoldSizes {
  readonly train: number
  readonly test: number
  /** The first and last time of the test rows, on a time series. */
  readonly span?: readonly [string, string]
}

export interface CheckReport {
  readonly name: string
  readonly objectives: readonly Objective[]
  readonly space: Space
  readonly notes: readonly string[]
  /** Absent for the user's own code. */
  readonly data?: {
    readonly columns: readonly ColumnSummary[]
    readonly target: Pick<Dataset['target'], 'kind' | 'task' | 'outputs' | 'classes'>
    /** Those with a label and complete features. */
    readonly rows: number
    readonly method: string
    readonly repeats: number
    /** Of the first repeat. */
    readonly folds: readonly FoldSizes[]
    readonly holdout?: FoldSizes
    readonly cautions: readonly string[]
  }
}

/** Validates an experiment against its data, and describes the sweep that it would run. */
export async function check(file: string, { set }: FileOptions = {}): Promise<CheckReport> {
  const { experiment, problem, notes } = await prepare(await loadExperiment(file, set))
  const report = {
    name: experiment.name,
    objectives: problem.objectives,
    space: problem.space,
    notes,
  }
  if (!(problem instanceof TableProblem)) return report
  const { dataset, plan } = problem
  const { kind, task, outputs, classes } = dataset.target
  const data = {
    columns: describeTable(dataset.table),
    target: { kind, task, outputs, classes },
    rows: plan.rows.length,
    method: methodOf(dataset, problem.experiment.validation),
    repeats: plan.repeats,
    folds: plan.folds
      .slice(0, plan.folds.length / plan.repeats)
      .map((fold) => sizesOf(dataset, fold)),
    holdout: plan.holdout && sizesOf(dataset, plan.holdout),
    cautions: cautionsOf(dataset, plan),
  }
  return { ...report, data }
}

function sizesOf({ timeline, bar }: Dataset, { train, test }: Fold): FoldSizes {
  const sizes = { train: train.length, test: test.length }
  if (!timeline) return sizes
  const timeOf = (row: Rows[number]): string => formatTime(timeline.time[bar[row]], timeline.clock)
  return { ...sizes, span: [timeOf(test[0]), timeOf(test[test.length - 1])] }
}
