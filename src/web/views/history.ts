import { scramble } from '../../base/scramble.ts'
import { lossOf } from '../../search/space.ts'
import type { Store } from '../../store/store.ts'
import type { Sweep } from '../../store/sweeps/sweep.ts'
import { countEnded } from '../../store/sweeps/sweep.ts'
import { listEndedTrials } from '../../store/trials/read.ts'
import type { EndedTrial } from '../../store/trials/trial.ts'
import { frontRanks } from '../../sweep/fronts.ts'
import { importanceAmong } from '../../sweep/importance.ts'
import type { History, Point } from '../api.ts'
import { evenly } from './thin.ts'

const MOST_SAMPLED = 1500
const MOST_REMARKABLE = 400
const LEADERS = 30

/** A sweep's ended trials. They never change, so only new ones are read from the store. */
export class HistoryReader {
  readonly #points = new Map<number, Point>()
  #next = 0
  #latest?: { readonly ended: number; readonly history: Promise<History> }

  async read(store: Store, sweep: Sweep, from = 0): Promise<History> {
    const ended = countEnded(sweep.counts)
    if (this.#latest?.ended !== ended) {
      this.#latest = { ended, history: this.#update(store, sweep) }
    }
    try {
      const history = await this.#latest.history
      return { ...history, points: history.points.filter(({ number }) => number >= from) }
    } catch (error) {
      this.#latest = undefined
      throw error
    }
  }

  async #update(store: Store, sweep: Sweep): Promise<History> {
    for (const trial of await listEndedTrials(store, sweep.id, this.#next)) {
      this.#points.set(trial.number, pointOf(trial))
    }
    while (this.#points.has(this.#next)) this.#next++
    const points = [...this.#points.values()].sort((a, b) => a.number - b.number)
    return { ...digest(points, sweep), next: this.#next }
  }
}

function pointOf(trial: EndedTrial): Point {
  const { number, values, params, worker, startedAt: start, finishedAt: end } = trial
  const state = trial.state === 'complete' && trial.violation > 0 ? 'infeasible' : trial.state
  return { number, state, values, params, worker, start, end }
}

/**
 * Thins the trials, but keeps those that set a record, lead, or lie on the front. A trial that is
 * none of these never becomes one, so a reader who has the earlier points needs only the later ones.
 */
function digest(points: readonly Point[], sweep: Sweep): Omit<History, 'next'> {
  const { objectives } = sweep
  const firstLoss = ({ values }: Point): number => lossOf(objectives[0].direction, values[0])
  const complete = points.filter(({ state }) => state === 'complete')

  const records: Point[] = []
  for (const point of complete) {
    if (records.length === 0 || firstLoss(point) < firstLoss(records[records.length - 1]))
      records.push(point)
  }
  const ranks = objectives.length > 1 ? frontRanks(objectives, complete) : []
  const front = complete.filter((_, at) => ranks[at] === 0)
  const remarkable = new Set([
    ...evenly(records, MOST_REMARKABLE),
    ...evenly(front, MOST_REMARKABLE),
    ...complete.toSorted((a, b) => firstLoss(a) - firstLoss(b)).slice(0, LEADERS),
  ])

  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(points.length / MOST_SAMPLED)))
  return {
    // A regular sample would fall in step with a grid or the workers.
    points: points.filter(
      (point) => scramble(point.number) % stride === 0 || remarkable.has(point),
    ),
    stride,
    front: front.map(({ number }) => number),
    importance: importanceAmong(sweep, complete),
  }
}
