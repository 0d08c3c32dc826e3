import { InputError } from '../base/input-error.ts'
import type { Rows } from '../base/rows.ts'
import type { Dataset } from '../data/dataset.ts'
import { counted } from '../data/names.ts'
import { pastOf } from '../evaluate/chronology.ts'
import { rowsWithHistory } from '../evaluate/scored-rows.ts'
import type { Pipeline } from '../experiment/pipeline.ts'
import { matrixOf } from '../features/matrix.ts'
import { replay } from '../models/replay.ts'

/** What must come before a row, in its own series, for a trial to predict it. */
export interface Needs {
  /** For complete features. */
  readonly bars: number
  /** For features that no longer depend on where the file begins. */
  readonly settledBars: number
  /** Known ones, for a model that carries the target's own past forward. */
  readonly labels: number
}

export function needsOf({ sets, model, params }: Pipeline): Needs {
  const lookbacks = sets.map((set) => set.featureSet.lookback?.(set.params) ?? 0)
  const settled = sets.map((set, at) => lookbacks[at] + (set.featureSet.memory?.(set.params) ?? 0))
  return {
    bars: Math.max(0, ...lookbacks),
    settledBars: Math.max(0, ...settled),
    labels: model.labelsNeeded?.(params) ?? 0,
  }
}

/** The rows that have what is needed, with a note on any that lack it. Throws if all do. */
export function predictableRows(
  dataset: Dataset,
  { settledBars: bars, labels }: Needs,
): { rows: Rows; note?: string } {
  const featured = rowsWithHistory(dataset, bars)
  const rows = labels > 0 ? withKnownLabels(dataset, featured, labels) : featured
  const need =
    rows.length < featured.length
      ? `the model needs ${counted(labels, 'earlier label')}, from ${dataset.target.outputs.join(', ')}`
      : `the features need ${counted(bars, 'earlier bar')}`
  if (rows.length === 0) throw new InputError(`${dataset.table.source} is too short: ${need}`)
  const early = dataset.bar.length - rows.length
  return early > 0
    ? { rows, note: `no prediction for ${counted(early, 'early row')}, since ${need}` }
    : { rows }
}

/** Replays the rows to a learner that only counts, so that labels are known as a model would know them. */
function withKnownLabels(dataset: Dataset, rows: Rows, least: number): Rows {
  const query = { features: matrixOf([], ''), rows, past: pastOf(dataset) }
  const counts = replay(query, () => {
    let count = 0
    return { learn: () => count++, predict: (into) => into.fill(count) }
  })
  return rows.filter((_, at) => counts[at * dataset.target.outputs.length] >= least)
}
