import { DAY } from '../base/duration.ts'
import { InputError } from '../base/input-error.ts'
import { mean } from '../base/moments.ts'
import { countAtMost, countBelow, distinct } from '../base/ranks.ts'
import { type Rows, range } from '../base/rows.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { seriesOfBars } from '../data/series/of-bars.ts'
import { columnOf, type NumberColumn } from '../data/table.ts'
import type { Trial } from '../evaluate/problem.ts'
import type { TableProblem } from '../evaluate/table-problem.ts'
import type { Needs } from './needs.ts'
import { portableOf } from './portable.ts'
import { Predictor } from './predictor.ts'
import { lastBars, type RollOut, rollOutFrom, timesAfter } from './roll-out.ts'

/** How far off forecasts were in the folds. The arrays hold steps × outputs of root mean squares. */
export interface StepErrors {
  readonly model: Float64Array
  readonly noChange: Float64Array
  /** Whether they are of ln(forecast / actual), as they are when all prices are above zero. */
  readonly relative: boolean
  /** About how many of the forecasts did not overlap. */
  readonly independent: number
}

const FORECASTS = 120
/** Bars before a forecast's start, beyond what its features need, for models with a long memory. */
const MEMORY = 300

/** Measures forecasts from starts spread over each fold's test rows, by that fold's own model. */
export async function stepErrors(
  problem: TableProblem,
  { trial, steps }: { readonly trial: Trial; readonly steps: number },
): Promise<StepErrors> {
  const { dataset, plan, catalog } = problem
  const timeline = dataset.timeline as Timeline
  const times = distinct(timeline.time.slice())
  const folds = plan.folds.slice(0, plan.folds.length / plan.repeats)
  const each = Math.ceil(FORECASTS / timeline.series.length / folds.length)
  const misses = new Misses(dataset, steps)
  let independent = 0
  for (const [index, { train, test }] of folds.entries()) {
    const [first, last] = [test[0], test[test.length - 1]].map((row) =>
      countBelow(times, timeline.time[dataset.bar[row]]),
    )
    // Every step stays within the fold's test rows, so none is a training row or in the holdout.
    const room = last - first - steps + 2
    if (room < 1) continue
    const fitted = problem.fit(trial, { rows: train, key: `fold ${index}` })
    const predictor = new Predictor(portableOf(problem, trial, fitted), '', catalog)
    const count = Math.min(each, room)
    let made = 0
    for (let at = 0; at < count; at++) {
      const origin = first + Math.floor((at * room) / count)
      const history = historyUpTo(timeline, times, origin, predictor.needs)
      const from = lastBars(predictor, dataset, history)
      if (from.length === 0) continue
      const start = { history, from, times: timesAfter(dataset, history, steps) }
      misses.add(await rollOutFrom(predictor, dataset, start))
      made++
    }
    independent += Math.min(made, Math.ceil(room / steps))
  }
  if (independent < 2) {
    throw new InputError(
      `the folds are too short to measure the error of ${steps} steps; ask for fewer`,
    )
  }
  return { ...misses.rootMeanSquares(), independent }
}

/** The bars that a forecast from `times[origin]` reads. */
function historyUpTo({ time }: Timeline, times: Float64Array, origin: number, needs: Needs): Rows {
  const start = times[Math.max(0, origin - needs.bars - MEMORY)] - needs.days * DAY
  return range(countBelow(time, start), countAtMost(time, times[origin]))
}

/** Forecasts set against what really followed. */
class Misses {
  readonly #timeline: Timeline
  readonly #actual: Float64Array[]
  /** For each step and output, triples of the start, the forecast and the actual price. */
  readonly #cells: (readonly [number, number, number])[][]

  constructor(
    { table, target, timeline }: Dataset,
    readonly steps: number,
  ) {
    this.#timeline = timeline as Timeline
    this.#actual = target.outputs.map((name) => (columnOf(table, name) as NumberColumn).values)
    this.#cells = Array.from({ length: steps * target.outputs.length }, () => [])
  }

  add({ from, prices }: RollOut): void {
    const width = this.#actual.length
    for (const [at, bar] of from.entries()) {
      const series = this.#timeline.series[seriesOfBars(this.#timeline)[bar]]
      const next = countAtMost(series, bar)
      for (const [step, later] of series.subarray(next, next + this.steps).entries()) {
        for (const [output, actual] of this.#actual.entries()) {
          const forecast = prices[(step * from.length + at) * width + output]
          this.#cells[step * width + output].push([actual[bar], forecast, actual[later]])
        }
      }
    }
  }

  rootMeanSquares(): Omit<StepErrors, 'independent'> {
    const relative = this.#cells.flat(2).every((price) => price > 0)
    const gap = (guess: number, actual: number): number =>
      relative ? Math.log(guess / actual) : guess - actual
    const of = (guess: 0 | 1): Float64Array =>
      Float64Array.from(this.#cells, (cell) =>
        Math.sqrt(mean(cell.map((triple) => gap(triple[guess], triple[2]) ** 2))),
      )
    return { model: of(1), noChange: of(0), relative }
  }
}
