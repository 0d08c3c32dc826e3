import { rowOf } from '../../base/vectors.ts'
import type { Learner } from '../replay.ts'

/** What carries a series forward from one place to the next. */
export interface Recursion {
  /** Describes the place after the last one observed. */
  readonly state: Float64Array
  /** Takes the labels that follow a gap of so many places; infinity at the start of a series. */
  observe(labels: Float64Array, row: number, gap: number): void
  /** Moves a copy of the state on by a place whose labels are not known. */
  extrapolate(state: Float64Array): void
  expect(state: Float64Array, row: number, into: Float64Array): void
}

/**
 * Forecasts each row from the last label known, however many places back that is. Before the first,
 * it gives the row's own `levels` if there are any: a series that wanders has no mean to expect.
 */
export function forecaster(recursion: Recursion, levels?: Float64Array): Learner {
  const ahead = recursion.state.slice()
  let next = Number.NEGATIVE_INFINITY
  /** The place that `ahead` describes, or -1 when a new label has made it stale. */
  let reached = -1
  return {
    learn(labels, place, row) {
      // A recursion cannot go back for a label that later ones have overtaken.
      if (place < next) return
      recursion.observe(labels, row, place - next)
      next = place + 1
      reached = -1
    },
    predict(into, place, row) {
      if (levels && next < 0) return into.set(rowOf(levels, row, into.length))
      if (reached < 0) {
        ahead.set(recursion.state)
        reached = next < 0 ? place : next
      }
      for (; reached < place; reached++) recursion.extrapolate(ahead)
      recursion.expect(ahead, row, into)
    },
  }
}
