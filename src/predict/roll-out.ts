import { InputError } from '../base/input-error.ts'
import { countAtMost, countBelow, distinct } from '../base/ranks.ts'
import { type Rows, range } from '../base/rows.ts'
import { rowsWhere } from '../data/columns.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { counted, isAmong, listOf } from '../data/names.ts'
import { columnOf, type NumberColumn, type Table, takeRows } from '../data/table.ts'
import type { TableExperiment } from '../experiment/experiment.ts'
import { pricesOf } from './columns.ts'
import { earlyBars, historyText } from './needs.ts'
import { nextTimes } from './next-times.ts'
import type { Predictor } from './predictor.ts'
import { sufficientTail } from './tail.ts'

/** Forecasts for each series that has a bar at the time they start from. */
export interface RollOut {
  /** Each of those series' last bar. */
  readonly from: Rows
  /** The time of each step. */
  readonly times: readonly number[]
  /** Steps × series × outputs. */
  readonly prices: Float64Array
}

/** Throws unless this experiment's forecasts can be fed back. */
export function checkForecastable({ target, data }: TableExperiment): void {
  const refuse = (need: string): never => {
    throw new InputError(`a forecast of several steps needs ${need}`)
  }
  if (!(target.return ?? target.change ?? target.level)) {
    refuse('a return, change or level target, from which the next price follows')
  }
  if (target.across) refuse('a target without "across", since no price follows from a rank')
  if (typeof target.horizon === 'string') refuse('a horizon in rows; make bars with data.every')
  if (data.news) refuse('features without data.news, since later articles are unknown')
}

/**
 * Forecasts the bars after the last, feeding each step's prices back. Formulas and the calendar
 * follow, and every other column keeps its last value.
 */
export async function rollOut(
  predictor: Predictor,
  dataset: Dataset,
  steps: number,
): Promise<RollOut> {
  const history = range(0, dataset.table.rows)
  const from = lastBars(predictor, dataset, history)
  if (from.length === 0) {
    const { needs } = predictor
    const bars = counted(leastBars(predictor, needs.bars), 'bar')
    throw new InputError(
      `${dataset.table.source} is too short: a forecast needs ${historyText(needs, bars)}`,
    )
  }
  const times = timesAfter(dataset, history, steps)
  const tail = await sufficientTail(predictor, dataset, from)
  return rollOutFrom(predictor, dataset, { history: tail, from, times })
}

export function timesAfter({ timeline }: Dataset, history: Rows, steps: number): number[] {
  const { time, clock } = timeline as Timeline
  return nextTimes(distinct(time.subarray(history[0], history[0] + history.length)), clock, steps)
}

/** As `rollOut`, from some bars of the data set, of which `from` are the `lastBars`. */
export async function rollOutFrom(
  predictor: Predictor,
  dataset: Dataset,
  { history, from, times }: { readonly history: Rows } & Omit<RollOut, 'prices'>,
): Promise<RollOut> {
  const steps = times.length
  const table = extended(predictor, dataset, history, from, times)
  const outputs = dataset.target.outputs.map(
    (name) => (columnOf(table, name) as NumberColumn).values,
  )
  const prices = new Float64Array(steps * from.length * outputs.length)
  for (let step = 0; step < steps; step++) {
    const grown = await predictor.loadBars(table)
    const first = history.length + step * from.length
    const rows = rowsEndingAt(grown, first, from.length)
    const forecast = pricesOf(
      grown.target,
      rows,
      predictor.predictRows(grown, rows),
    ) as Float64Array
    for (const [at, row] of rows.entries()) {
      const bar = grown.target.ahead?.end[row] as number
      for (const [output, values] of outputs.entries()) {
        values[bar] = forecast[at * outputs.length + output]
        prices[(bar - history.length) * outputs.length + output] = values[bar]
      }
    }
  }
  return { from, times, prices }
}

/** The last bar of each series that has enough bars in `history` for a forecast, and reaches its end. */
export function lastBars(predictor: Predictor, dataset: Dataset, history: Rows): Rows {
  const timeline = dataset.timeline as Timeline
  const [first, last] = [history[0], history[history.length - 1]]
  const bars = timeline.series.flatMap((all) => {
    const own = all.subarray(countBelow(all, first), countAtMost(all, last))
    const newest = own[own.length - 1]
    const least = leastBars(predictor, earlyBars(timeline, own, predictor.needs))
    return own.length >= least && timeline.time[newest] === timeline.time[last] ? [newest] : []
  })
  return Int32Array.from(bars).sort()
}

/** A label is known a horizon after its row, and the spacing of the bars shows only in two. */
function leastBars({ spec, needs: { labels } }: Predictor, early: number): number {
  const horizon = (spec.target.horizon as number | undefined) ?? 1
  return Math.max(1, early, labels && labels + horizon - 1) + horizon
}

/** The history, and below it a copy of each last bar for each of `times`. */
function extended(
  { spec }: Predictor,
  { table, target }: Dataset,
  history: Rows,
  from: Rows,
  times: readonly number[],
): Table {
  const bars = new Int32Array(history.length + times.length * from.length)
  bars.set(history)
  for (const step of times.keys()) bars.set(from, history.length + step * from.length)
  const longer = takeRows(table, bars)
  const stamps = (columnOf(longer, listOf(spec.data.time)[0]) as NumberColumn).values
  for (const [step, time] of times.entries()) stamps.fill(time, history.length + step * from.length)
  // A formula fills in only what is missing, and is of no use for a column that is forecast.
  const formulas = Object.keys(spec.data.derive ?? {})
  const isFormula = (name: string): boolean =>
    isAmong(name, formulas) && !isAmong(name, target.outputs)
  const columns = longer.columns.filter(({ name, kind }) => kind === 'number' || !isFormula(name))
  for (const column of columns) {
    if (column.kind === 'number' && isFormula(column.name))
      column.values.fill(Number.NaN, history.length)
  }
  return { ...longer, columns }
}

/** The rows whose horizon ends at one of the `count` bars from `first`. */
function rowsEndingAt({ target }: Dataset, first: number, count: number): Rows {
  const end = target.ahead?.end as Int32Array
  return rowsWhere(first, (row) => end[row] >= first && end[row] < first + count)
}
