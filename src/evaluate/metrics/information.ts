import { correlation, mean, variance } from '../../base/moments.ts'
import { onceInARow, oncePer } from '../../base/once-per.ts'
import { Ranker } from '../../base/ranker.ts'
import { columnAt } from '../../base/rows.ts'
import { acrossEntities, forEachTime } from '../../data/series/across.ts'
import type { Metric, Sample, Scope } from './metric.ts'

/** Two entities always correlate perfectly, one way or the other. */
const FEWEST_ENTITIES = 3

const PANEL: Scope = {
  needs: 'a panel (data.entity) whose target is a number or has two classes',
  suits: ({ dataset }) => !!dataset.timeline?.entities && dataset.target.classes.length <= 2,
}

/** The rows of one date. */
interface Span {
  readonly start: number
  readonly end: number
}

/** The correlation of forecast and outcome across the entities of each date. */
type ByDate = (sample: Sample) => number[]

const plain: ByDate = (sample) => {
  const { actual, weights } = sample
  const forecast = forecastOf(sample)
  return datesOf(sample).map((date) =>
    correlation(within(forecast, date), within(actual, date), within(weights, date)),
  )
}

/** Forecasts are ranked one date at a time, in memory that stays in the processor's cache. */
const ranked: ByDate = (sample) => {
  const dates = datesOf(sample)
  const forecast = forecastOf(sample)
  // A baseline's forecasts have no order, so the outcomes need none either.
  if (forecast.every((value) => value === forecast[0])) return dates.map(() => 0)
  const outcome = outcomeRanks(sample.time as Float64Array)(sample.actual)
  const longest = dates.reduce((most, { start, end }) => Math.max(most, end - start), 0)
  const ranker = new Ranker(longest)
  const room = new Float64Array(longest)
  return dates.map((date) => {
    const ranks = room.subarray(0, date.end - date.start)
    ranker.rank(within(forecast, date), 0, ranks.length, ranks)
    return correlation(ranks, within(outcome, date), within(sample.weights, date))
  })
}

function forecastOf({ classes, predicted }: Sample): Float64Array {
  return classes === 0 ? predicted : columnAt(predicted, 1, 2)
}

function within(values: Float64Array, { start, end }: Span): Float64Array {
  return values.subarray(start, end)
}

/** Every trial is scored on the same times, weights and outcomes. */
const outcomeRanks = oncePer((time: Float64Array) =>
  oncePer((actual: Float64Array) => acrossEntities(time, actual, 'rank')),
)

const fullDates = oncePer((time: Float64Array) =>
  oncePer((weights: Float64Array) => {
    const dates: Span[] = []
    forEachTime(time, (start, end) => {
      let weighted = 0
      for (let at = start; at < end; at++) if (weights[at] > 0) weighted++
      if (weighted >= FEWEST_ENTITIES) dates.push({ start, end })
    })
    return dates
  }),
)

function datesOf({ time, weights }: Sample): readonly Span[] {
  return fullDates(time as Float64Array)(weights)
}

function ratio(coefficients: number[]): number {
  const centre = mean(coefficients)
  return centre === 0 ? 0 : centre / Math.sqrt(variance(coefficients))
}

function pair(name: string, byDate: ByDate): Metric[] {
  const coefficients = onceInARow(byDate)
  const shared = { direction: 'maximize', ...PANEL } as const
  return [
    { name, ...shared, score: (sample) => mean(coefficients(sample)) },
    { name: `${name}_ir`, ...shared, score: (sample) => ratio(coefficients(sample)) },
  ]
}

/** Information coefficients, and the ratio of each to its spread over the dates. */
export const INFORMATION_METRICS: readonly Metric[] = [
  ...pair('ic', plain),
  ...pair('rank_ic', ranked),
]
