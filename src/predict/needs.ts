import { DAY } from '../base/duration.ts'
import { InputError } from '../base/input-error.ts'
import { countBelow } from '../base/ranks.ts'
import { gather, type Rows } from '../base/rows.ts'
import { rowsWhere } from '../data/columns.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { derivedLookback, derivedOf } from '../data/derive.ts'
import { counted } from '../data/names.ts'
import type { DataSpec } from '../data/schema.ts'
import { pastOf } from '../evaluate/chronology.ts'
import type { Pipeline } from '../experiment/pipeline.ts'
import type { ChosenSet } from '../features/build.ts'
import { matrixOf } from '../features/matrix.ts'
import { replay } from '../models/replay.ts'

/** What must come before a row, in its own series, for a trial to predict it. */
export interface Needs {
  /** For features that are complete, and no longer depend on where the file begins. */
  readonly bars: number
  /** Calendar days before those bars, for features that forget by the calendar. */
  readonly days: number
  /** Known ones, for a model that carries the target's own past forward. */
  readonly labels: number
}

export function needsOf({ sets, model, params }: Pipeline, data: DataSpec): Needs {
  const most = (key: (set: ChosenSet) => number): number => Math.max(0, ...sets.map(key))
  const ofSets = most(
    ({ featureSet, params }) =>
      (featureSet.lookback?.(params) ?? 0) + (featureSet.memory?.(params) ?? 0),
  )
  // A bar's news is what came since the bar before it, and the first bar cannot tell when that was.
  const ofNews = data.news?.rows === 'bars' ? 1 : 0
  // A file may begin in the middle of a period, which leaves its first bar short.
  const ofTable = derivedLookback(derivedOf(data)) + (data.every === undefined ? 0 : 1)
  return {
    bars: ofSets + Math.max(ofNews, ofTable),
    days: most(({ featureSet, params }) => featureSet.memoryDays?.(params) ?? 0),
    labels: model.labelsNeeded?.(params) ?? 0,
  }
}

/** How many of a series' first bars come too early for its features. */
export function earlyBars({ time }: Timeline, series: Rows, { bars, days }: Needs): number {
  return bars + countBelow(gather(time, series), time[series[0]] + days * DAY)
}

/** For a message: `bars`, after the days that must come before them. */
export function historyText({ days }: Needs, bars: string): string {
  return days > 0 ? `${counted(days, 'day')} of history and then ${bars}` : bars
}

/** The rows that have what is needed, with a note on any that lack it. Throws if all do. */
export function predictableRows(dataset: Dataset, needs: Needs): { rows: Rows; note?: string } {
  const { labels } = needs
  const featured = withHistory(dataset, needs)
  const rows = labels > 0 ? withKnownLabels(dataset, featured, labels) : featured
  const early = dataset.bar.length - rows.length
  if (early === 0 && rows.length > 0) return { rows }
  const need =
    rows.length < featured.length
      ? `the model needs ${counted(labels, 'earlier label')}, from ${dataset.target.outputs.join(', ')}`
      : `the features need ${historyText(needs, counted(needs.bars, 'earlier bar'))}`
  if (rows.length === 0) throw new InputError(`${dataset.table.source} is too short: ${need}`)
  return { rows, note: `no prediction for ${counted(early, 'early row')}, since ${need}` }
}

function withHistory({ table, timeline, bar }: Dataset, needs: Needs): Rows {
  const isEarly = new Uint8Array(table.rows)
  for (const series of timeline?.series ?? []) {
    for (const at of series.subarray(0, earlyBars(timeline as Timeline, series, needs)))
      isEarly[at] = 1
  }
  return rowsWhere(bar.length, (row) => !isEarly[bar[row]])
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
