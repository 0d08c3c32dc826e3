import type { Rows } from '../base/rows.ts'
import type { Target } from '../data/dataset.ts'
import type { Chronology, Query } from './model.ts'

/** A sequential model at work on one series. `place` counts that series' rows from 0. */
export interface Learner {
  /** If set, it needs only this many of the labels that are known before its first prediction. */
  readonly memory?: number
  /** Takes an earlier row's labels. They come as they become known, which need not be in row order. */
  learn(labels: Float64Array, place: number, row: number): void
  /** Writes a row's predictions, one for each output. */
  predict(into: Float64Array, place: number, row: number): void
}

type Past = NonNullable<Query['past']>

/**
 * Rows × outputs of predictions. Each series in turn gets a learner of its own, which before each row
 * of the query is shown the labels known by then, and no other. Unlabelled rows are left out.
 */
export function replay(query: Query, createLearner: (series: number) => Learner): Float64Array {
  const past = pastOf(query)
  const { target, chronology } = past
  const outputs = target.outputs.length
  const predictions = new Float64Array(query.rows.length * outputs)
  const slots = new Int32Array(chronology.time.length).fill(-1)
  for (let at = 0; at < query.rows.length; at++) slots[query.rows[at]] = at
  const passed = new Float64Array(outputs)
  chronology.series.forEach((series, index) => {
    const [first, end] = askedSpan(series, slots)
    if (first === end) return
    const rows = series.subarray(0, end)
    const learner = createLearner(index)
    const arrivals = arrivalOrder(rows, target.known ?? chronology.time)
    let shown = forgotten(past, rows, arrivals, rows[first], learner.memory)
    for (let place = first; place < rows.length; place++) {
      const row = rows[place]
      if (slots[row] < 0) continue
      for (; shown < rows.length && isKnown(past, rows[arrivals[shown]], row); shown++) {
        const labelled = rows[arrivals[shown]]
        if (readLabels(target, labelled, passed)) learner.learn(passed, arrivals[shown], labelled)
      }
      learner.predict(passed, place, row)
      for (let output = 0; output < outputs; output++) {
        predictions[slots[row] * outputs + output] = passed[output]
      }
    }
  })
  return predictions
}

/** For a `level` target, rows × outputs of the level at each row itself, which is known there. */
export function presentLevels(target: Target): Float64Array | undefined {
  return target.kind === 'level' && !target.ahead?.across ? target.ahead?.start : undefined
}

export function pastOf({ past }: Query): Past {
  if (!past) throw new Error('a sequential model needs the past of a time series to predict from')
  return past
}

/** The training rows of each series that has any, with their places in it. */
export function trainingSeries(
  chronology: Chronology | undefined,
  rows: Rows,
): { rows: Rows; places: Int32Array }[] {
  if (!chronology) throw new Error('a sequential model needs a time series to learn from')
  const chosen = new Uint8Array(chronology.time.length)
  for (let at = 0; at < rows.length; at++) chosen[rows[at]] = 1
  return chronology.series.flatMap((series) => {
    const own = new Int32Array(series.length)
    const places = new Int32Array(series.length)
    let count = 0
    for (let place = 0; place < series.length; place++) {
      own[count] = series[place]
      places[count] = place
      count += chosen[series[place]]
    }
    return count > 0 ? [{ rows: own.subarray(0, count), places: places.subarray(0, count) }] : []
  })
}

function isKnown({ target, chronology }: Past, labelled: number, row: number): boolean {
  const { time, bar } = chronology
  if (labelled >= row) return false
  if (!target.known) return time[labelled] < time[row]
  // Ticks may share a time, and a move that ends on a later one of them is not over yet.
  const over = !target.ahead || target.ahead.end[labelled] <= (bar ? bar[row] : row)
  return over && target.known[labelled] <= time[row]
}

/** The places from the first row of a series that has a slot to just past the last. */
function askedSpan(series: Rows, slots: Int32Array): [first: number, end: number] {
  let first = 0
  let end = series.length
  while (first < end && slots[series[first]] < 0) first++
  while (first < end && slots[series[end - 1]] < 0) end--
  return [first, end]
}

/** How many arrivals come before the last `memory` labels that are known at `row`. */
function forgotten(
  past: Past,
  rows: Rows,
  arrivals: Int32Array,
  row: number,
  memory?: number,
): number {
  if (memory === undefined) return 0
  let count = 0
  while (count < rows.length && isKnown(past, rows[arrivals[count]], row)) count++
  const labels = new Float64Array(past.target.outputs.length)
  for (let kept = 0; kept < memory && count > 0; ) {
    if (readLabels(past.target, rows[arrivals[--count]], labels)) kept++
  }
  return count
}

/** The places of a series in the order in which their labels become known. */
function arrivalOrder(rows: Rows, known: Float64Array): Int32Array {
  const places = new Int32Array(rows.length)
  let inOrder = true
  for (let place = 1; place < rows.length; place++) {
    places[place] = place
    inOrder &&= known[rows[place - 1]] <= known[rows[place]]
  }
  return inOrder ? places : places.sort((a, b) => known[rows[a]] - known[rows[b]] || a - b)
}

/** Whether the row has all its labels. */
function readLabels({ values }: Target, row: number, into: Float64Array): boolean {
  for (let output = 0; output < into.length; output++) {
    into[output] = values[row * into.length + output]
    if (Number.isNaN(into[output])) return false
  }
  return true
}
