import { parameterImportance } from '../../search/importance.ts'
import { paretoRanks } from '../../search/pareto.ts'
import type { Store } from '../../store/store.ts'
import type { Sweep } from '../../store/sweeps/sweep.ts'
import { countEnded } from '../../store/sweeps/sweep.ts'
import { listEndedTrials } from '../../store/trials/read.ts'
import type { EndedTrial } from '../../store/trials/trial.ts'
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
function digest(points: readonly Point[], { objectives, space }: Sweep): Omit<History, 'next'> {
  const signs = objectives.map(({ direction }) => (direction === 'maximize' ? -1 : 1))
  const lossOf = ({ values }: Point): number => signs[0] * values[0]
  const complete = points.filter(({ state }) => state === 'complete')

  const records: Point[] = []
  for (const point of complete) {
    if (records.length === 0 || lossOf(point) < lossOf(records[records.length - 1]))
      records.push(point)
  }
  const ranks =
    signs.length > 1
      ? paretoRanks(complete.map(({ values }) => values.map((value, at) => signs[at] * value)))
      : []
  const front = complete.filter((_, at) => ranks[at] === 0)
  const remarkable = new Set([
    ...evenly(records, MOST_REMARKABLE),
    ...evenly(front, MOST_REMARKABLE),
    ...complete.toSorted((a, b) => lossOf(a) - lossOf(b)).slice(0, LEADERS),
  ])

  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(points.length / MOST_SAMPLED)))
  return {
    points: points.filter(
      (point) => scrambled(point.number) % stride === 0 || remarkable.has(point),
    ),
    stride,
    front: front.map(({ number }) => number),
    importance: parameterImportance(
      space,
      complete.map((point) => ({ params: point.params, loss: lossOf(point) })),
    ),
  }
}

/** The last step of MurmurHash3. A regular sample would fall in step with a grid or the workers. */
function scrambled(number: number): number {
  const once = Math.imul(number ^ (number >>> 16), 0x85ebca6b)
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35)
  return (twice ^ (twice >>> 16)) >>> 0
}
