import { DAY } from '../base/duration.ts'
import { countBelow } from '../base/ranks.ts'
import { type Rows, range } from '../base/rows.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { seriesOfBars } from '../data/series/of-bars.ts'
import { type Table, takeRows } from '../data/table.ts'
import type { Predictor } from './predictor.ts'

/** After what a trial needs, its start still weighs 2%. After this many times that, nothing. */
const FADED = 10
/** So many of each series' newest bars show whether a tail is long enough. */
const CHECKED_BARS = 256

/**
 * The newest bars, if the trial predicts from them exactly as from all; otherwise all. That is tried
 * and not assumed, since gaps in a column, a plug-in or a model may reach further back than `needs` says.
 * `from` are the last bars of the series to forecast.
 */
export async function sufficientTail(
  predictor: Predictor,
  { table, timeline }: Dataset,
  from: Rows,
): Promise<Rows> {
  const { time, series } = timeline as Timeline
  const { bars, days, labels } = predictor.needs
  const forecast = Array.from(from, (bar) => series[seriesOfBars(timeline as Timeline)[bar]])
  const timeBack = (count: number): number =>
    time[forecast.reduce((first, own) => Math.min(first, own.at(-count) ?? own[0]), from[0])]
  const horizon = (predictor.spec.target.horizon as number | undefined) ?? 1
  const checked = CHECKED_BARS + horizon
  const start = countBelow(
    time,
    timeBack(2 * checked + FADED * (bars + labels)) - FADED * days * DAY,
  )
  const [all, tail] = [range(0, table.rows), range(start, table.rows)]
  if (2 * tail.length > all.length) return all

  const count = table.rows - countBelow(time, timeBack(checked))
  const newest = async (bars: Table): Promise<Float64Array> =>
    predictor.predictRows(await predictor.loadBars(bars), range(bars.rows - count, bars.rows))
  const [exact, short] = [await newest(table), await newest(takeRows(table, tail))]
  return exact.every((value, at) => Object.is(value, short[at])) ? tail : all
}
