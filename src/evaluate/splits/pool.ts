import { oncePer } from '../../base/once-per.ts'
import type { Rows } from '../../base/rows.ts'
import type { Fold, FoldPlan } from '../fold.ts'

export interface Predicted {
  readonly rows: Rows
  readonly predictions: Float64Array
}

/** The test rows of each repeat's folds together, ascending. */
export const pooledRows = oncePer((plan: FoldPlan): Rows[] =>
  byRepeat(plan.folds, plan.repeats).map((folds) => {
    const rows = new Int32Array(folds.reduce((size, { test }) => size + test.length, 0))
    let filled = 0
    for (const { test } of folds) {
      rows.set(test, filled)
      filled += test.length
    }
    return rows.sort()
  }),
)

/** Each repeat's out-of-fold predictions in the order of the rows. They follow `plan.folds`. */
export function poolRepeats(plan: FoldPlan, predictions: readonly Float64Array[]): Predicted[] {
  const folds = byRepeat(plan.folds, plan.repeats)
  const parts = byRepeat(predictions, plan.repeats)
  return pooledRows(plan).map((rows, repeat) => ({
    rows,
    predictions: merge(rows, folds[repeat], parts[repeat]),
  }))
}

/** Cuts a list with an item for each fold into one for each repeat. */
export function byRepeat<Item>(items: readonly Item[], repeats: number): Item[][] {
  const size = items.length / repeats
  return Array.from({ length: repeats }, (_, repeat) =>
    items.slice(repeat * size, (repeat + 1) * size),
  )
}

function merge(rows: Rows, folds: readonly Fold[], parts: readonly Float64Array[]): Float64Array {
  const width = parts[0].length / folds[0].test.length
  const merged = new Float64Array(rows.length * width)
  // Blocks of time follow each other, and need only be joined.
  if (folds.every(({ test }, at) => at === 0 || test[0] > (folds[at - 1].test.at(-1) as number))) {
    let filled = 0
    for (const part of parts) {
      merged.set(part, filled)
      filled += part.length
    }
    return merged
  }
  const placeOfRow = new Int32Array(rows[rows.length - 1] + 1)
  for (let at = 0; at < rows.length; at++) placeOfRow[rows[at]] = at
  for (const [fold, { test }] of folds.entries()) {
    const part = parts[fold]
    for (let at = 0; at < test.length; at++) {
      const first = placeOfRow[test[at]] * width
      for (let column = 0; column < width; column++)
        merged[first + column] = part[at * width + column]
    }
  }
  return merged
}
