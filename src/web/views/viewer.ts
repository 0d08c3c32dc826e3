import { LRUCache } from 'lru-cache'
import { InputError } from '../../base/input-error.ts'
import { range } from '../../base/rows.ts'
import type { Artifact } from '../../evaluate/problem.ts'
import type { TrialProgress } from '../../queue/queue.ts'
import { Threads } from '../../queue/threads.ts'
import { getArtifact, getArtifacts, listArtifacts } from '../../store/blobs/artifacts.ts'
import { countTrials } from '../../store/leaderboard/leaderboard.ts'
import type { Store } from '../../store/store.ts'
import { findSweep, listSweeps } from '../../store/sweeps/read.ts'
import type { Sweep } from '../../store/sweeps/sweep.ts'
import { readProgress } from '../../store/trials/progress.ts'
import { artifactsOf, predictorOf } from '../../sweep/chosen-trial.ts'
import { boundedForecast } from '../../sweep/forecast.ts'
import { rankTrials } from '../../sweep/ranking.ts'
import { workerEntries } from '../../sweep/status.ts'
import { entryOf } from '../../sweep/summary.ts'
import { storedTrial, trialDetails } from '../../sweep/trial-details.ts'
import type { Answer, OfTrial, Query, SweepView } from '../api.ts'
import type { Diagnostics, Forecast } from '../diagnostics.ts'
import { diagnosticsOf } from './diagnostics.ts'
import { forecastsOf } from './forecast.ts'
import { HistoryReader } from './history.ts'
import { sweepViewOf } from './sweep.ts'
import { thinLine } from './thin.ts'

type Recent<Value> = LRUCache<string, Promise<Value>>

/**
 * Answers the pages' questions from a store, and writes nothing to it. Only a call with `compute`
 * fits a model or loads code of the user's, and its result is kept for the calls that follow.
 */
export class Viewer {
  readonly #sweeps: Recent<SweepView> = new LRUCache({ max: 16 })
  readonly #histories = new LRUCache<string, HistoryReader>({ max: 4 })
  readonly #recomputed: Recent<Artifact[]> = new LRUCache({ max: 8 })
  readonly #diagnostics: Recent<Diagnostics> = new LRUCache({ max: 16 })
  readonly #forecasts: Recent<Forecast[]> = new LRUCache({ max: 16 })
  #started?: Threads

  constructor(readonly store: Store) {}

  async sweeps(): Promise<Answer<'sweeps'>> {
    return (await listSweeps(this.store)).map(entryOf)
  }

  workers(): Promise<Answer<'workers'>> {
    return workerEntries(this.store)
  }

  async sweep(query: Query<'sweep'>): Promise<Answer<'sweep'>> {
    const sweep = await findSweep(this.store, query.sweep)
    const revision = JSON.stringify([entryOf(sweep), sweep.conclusion])
    return once(this.#sweeps, revision, () => sweepViewOf(this.store, sweep))
  }

  async leaderboard({ sweep, ...query }: Query<'leaderboard'>): Promise<Answer<'leaderboard'>> {
    const sweeps = [await findSweep(this.store, sweep)]
    const trials = await rankTrials(this.store, sweeps, query)
    return { total: await countTrials(this.store, sweeps, query.where), trials }
  }

  async history(query: Query<'history'>): Promise<Answer<'history'>> {
    const sweep = await findSweep(this.store, query.sweep)
    const reader = this.#histories.get(keyOf(sweep)) ?? new HistoryReader()
    this.#histories.set(keyOf(sweep), reader)
    return reader.read(this.store, sweep, query.from)
  }

  async running(query: Query<'running'>): Promise<Answer<'running'>> {
    const { id, state } = await findSweep(this.store, query.sweep)
    const trials = state === 'running' ? await readProgress(this.store, id) : []
    return trials.map(({ number, curves: progress }) => {
      const { fold, curves } = progress as TrialProgress
      const lines = Object.entries(curves).map(([name, losses]) =>
        thinLine(name, range(1, losses.length + 1), losses),
      )
      return { number, fold, curves: lines }
    })
  }

  async trial(query: Query<'trial'>): Promise<Answer<'trial'>> {
    const sweep = await findSweep(this.store, query.sweep)
    const trial = await trialDetails(this.store, sweep, query.trial)
    const { number, params } = trial
    if (trial.state === 'pending') return { number, state: trial.state, params }
    const { result } = await storedTrial(this.store, sweep, number)
    return { ...trial, repeats: result?.simulation?.repeats ?? [] }
  }

  async diagnostics(query: OfTrial, compute = false): Promise<Answer<'diagnostics'>> {
    const sweep = await findSweep(this.store, query.sweep)
    const stored = await listArtifacts(this.store, sweep.id, query.trial)
    const load = (): Promise<Artifact[]> =>
      artifactsOf(this.store, sweep, query.trial, this.#threads)
    const { experiment } = sweep
    const key = keyOf(sweep, query.trial)
    if (stored.length > 0) {
      // Not `artifactsOf`, which would compute whatever a run has removed meanwhile.
      return once(this.#diagnostics, `${key} ${JSON.stringify(stored)}`, async () =>
        diagnosticsOf(await getArtifacts(this.store, sweep.id, query.trial), experiment),
      )
    }
    const artifacts = await (compute
      ? once(this.#recomputed, key, load)
      : this.#recomputed.get(key))
    if (!artifacts) return null
    return once(this.#diagnostics, key, async () => diagnosticsOf(artifacts, experiment))
  }

  async forecast(query: Query<'forecast'>, compute = false): Promise<Answer<'forecast'>> {
    const sweep = await findSweep(this.store, query.sweep)
    const key = keyOf(sweep, query.trial, query.steps)
    if (!compute) return (await this.#forecasts.get(key)) ?? null
    return once(this.#forecasts, key, async () => {
      const [store, threads] = [this.store, this.#threads]
      const predictor = await predictorOf(store, sweep, query.trial, threads)
      return forecastsOf(await boundedForecast({ store, sweep, threads }, predictor, query.steps))
    })
  }

  async artifact(query: OfTrial & { readonly name: string }): Promise<Artifact> {
    const sweep = await findSweep(this.store, query.sweep)
    const artifact =
      (await getArtifact(this.store, sweep.id, query.trial, query.name)) ??
      (await this.#recomputed.get(keyOf(sweep, query.trial)))?.find(
        ({ name }) => name === query.name,
      )
    if (artifact) return artifact
    throw new InputError(
      `trial ${query.trial} has no artifact "${query.name}" that is stored or has been computed`,
    )
  }

  /** Stops the threads. The store stays open. */
  async close(): Promise<void> {
    await this.#started?.close()
  }

  readonly #threads = (): Threads => {
    this.#started ??= new Threads()
    return this.#started
  }
}

/** A restored store may use an id again, but hardly with the same time of creation. */
function keyOf({ id, createdAt }: Sweep, ...parts: number[]): string {
  return [id, createdAt.getTime(), ...parts].join(' ')
}

/** Shares one piece of work between callers, and forgets it if it fails. */
function once<Value>(
  recent: Recent<Value>,
  key: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const known = recent.get(key)
  if (known) return known
  const started = work()
  recent.set(key, started)
  started.catch(() => recent.delete(key))
  return started
}
