import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { milliseconds } from '../base/duration.ts'
import type { Problem, Trial } from '../evaluate/problem.ts'
import { type Finished, outcomeOf } from '../evaluate/trial.ts'
import { Bell } from '../queue/bell.ts'
import type { Job, Queue, TrialProgress } from '../queue/queue.ts'
import type { Search, StopReason } from '../search/search.ts'
import { putArtifacts } from '../store/blobs/artifacts.ts'
import { readTrials } from '../store/trials/read.ts'
import { saveTrials } from '../store/trials/save.ts'
import { CurveWriter } from './curves.ts'
import { type Progress, Tally } from './tally.ts'
import type { Tenure } from './tenure.ts'

/** After this many failures and no success, the fault is in the experiment and not in a trial. */
const HOPELESS_FAILURES = 12
/** Quick trials are queued this far ahead, so that workers never wait for a commit. */
const SECONDS_AHEAD = 0.25
const MOST_AHEAD = 2048
/** With more trials than this waiting for workers, results may wait for a fuller commit. */
const AMPLE_BACKLOG = 16
const LONGEST_LINGER_MS = 50
const POLL_WORKERS_MS = 500

export interface Coordination {
  readonly tenure: Tenure
  readonly queue: Queue
  readonly search: Search
  readonly problem: Problem
  /** Called whenever the workers have all the trials that can be given them. */
  onQueued?(): void
  onProgress?(progress: Progress): void
  onNotice?(notice: string): void
}

export type EarlyEnd = StopReason | 'timeout'

type Ended = Trial & Finished

/**
 * Proposes trials, commits them, queues them and commits their results, until the sweep has its
 * trials. One commit is under way at a time, and carries all that has gathered since the last.
 */
export class Coordinator {
  readonly tally: Tally
  readonly #with: Coordination
  readonly #halt = new AbortController()
  readonly #bell = new Bell()
  readonly #curves: CurveWriter
  #inbox: Ended[] = []
  #next = 0
  #running = 0
  #slots = 0
  #allQueued = false
  #earlyEnd?: EarlyEnd

  constructor(coordination: Coordination) {
    this.#with = coordination
    this.tally = new Tally(coordination.problem)
    this.#curves = new CurveWriter(coordination.tenure)
    setMaxListeners(0, this.#halt.signal)
    this.#halt.signal.addEventListener('abort', () => this.#bell.ring())
  }

  /** The best trial so far, while the last trials of the sweep are running. */
  get likelyWinner(): Trial | undefined {
    return this.#allQueued && this.#running > 0 ? this.tally.leader : undefined
  }

  /** Resolves with why the sweep ended early, if it did. Throws the tenure's reason if that ends. */
  async run(): Promise<EarlyEnd | undefined> {
    const { tenure, problem } = this.#with
    const { timeout } = problem.experiment.search
    tenure.signal.addEventListener('abort', () => this.#halt.abort())
    const timers: NodeJS.Timeout[] = []
    if (timeout)
      timers.push(setTimeout(() => this.#timeOut(), Math.min(milliseconds(timeout), 2 ** 31 - 1)))
    try {
      const unfinished = await this.#restore()
      tenure.signal.throwIfAborted()
      if (this.tally.progress().done < problem.experiment.search.trials) this.#countWorkers()
      timers.push(setInterval(() => this.#countWorkers(), POLL_WORKERS_MS))
      for (const job of unfinished) this.#launch(job)
      while (await this.#step());
    } finally {
      for (const timer of timers) clearTimeout(timer)
      this.#halt.abort()
    }
    tenure.signal.throwIfAborted()
    return this.#earlyEnd
  }

  /** Replays what earlier runs committed, and gives the trials that they left without a result. */
  async #restore(): Promise<Job[]> {
    const { tenure, search, problem, onProgress } = this.#with
    const unfinished: Job[] = []
    await tenure.persist(async (store, { sweepId }) => {
      for await (const { number, params, reference, result } of readTrials(
        store,
        sweepId,
        this.#next,
      )) {
        search.restore(params)
        this.#next++
        if (result) this.#record({ number, params, result })
        else if (number < problem.experiment.search.trials)
          unfinished.push({ number, params, reference })
      }
    })
    this.tally.startClock()
    onProgress?.(this.tally.progress())
    return unfinished
  }

  /** One commit. Resolves with whether there is more to do. */
  async #step(): Promise<boolean> {
    const { tenure, problem, onProgress } = this.#with
    const results = this.#inbox
    this.#inbox = []
    for (const ended of results) this.#record(ended)
    const proposals = this.#propose()
    const artifacts = results.flatMap(({ number, artifacts = [] }) =>
      artifacts.map((artifact) => ({ ...artifact, trial: number })),
    )
    if (artifacts.length > 0)
      await tenure.persist((store, lease) => putArtifacts(store, lease, artifacts))
    if (results.length + proposals.length > 0) {
      tenure.heed(
        await tenure.persist((store, lease) => saveTrials(store, lease, { proposals, results })),
      )
      onProgress?.(this.tally.progress())
    }
    for (const job of proposals) this.#launch(job)
    this.#allQueued = !!this.#earlyEnd || this.#next >= problem.experiment.search.trials
    this.#with.onQueued?.()
    if (this.#inbox.length === 0) {
      if (this.#running === 0 || this.#halt.signal.aborted) return false
      await this.#bell.wait()
    }
    await this.#linger()
    return true
  }

  /** A commit costs about the same for one result as for dozens. This takes a fifth of the backlog's time. */
  async #linger(): Promise<void> {
    const backlog = this.#running - this.#slots
    if (backlog <= AMPLE_BACKLOG) return
    await sleep(Math.min(LONGEST_LINGER_MS, (1000 * backlog) / this.tally.rate() / 5))
  }

  #record(ended: Ended): void {
    const outcome = outcomeOf(ended.result, this.#with.problem.objectives)
    this.#with.search.record(ended.number, outcome)
    this.tally.add(ended, outcome)
  }

  #propose(): Job[] {
    const { search, problem } = this.#with
    const { parallel } = problem.experiment.search
    if (this.#halt.signal.aborted) return []
    const trials = this.tally.allowance(Math.max(HOPELESS_FAILURES, parallel))
    const ahead = Math.min(MOST_AHEAD, this.tally.rate() * SECONDS_AHEAD)
    const room = Math.max(parallel, 2 * this.#slots, ahead) - this.#running
    const proposals: Job[] = []
    while (proposals.length < room && this.#next < trials && !this.#earlyEnd && search.ready()) {
      const proposal = search.propose()
      if (typeof proposal === 'string') this.#earlyEnd = proposal
      else proposals.push({ number: this.#next++, ...proposal })
    }
    return proposals
  }

  #launch(job: Job): void {
    const { tenure, queue, problem } = this.#with
    const { signal } = this.#halt
    if (signal.aborted) return
    const { number, params } = job
    const limit = problem.experiment.search.trial_timeout
    const onProgress = (curves: TrialProgress): void => this.#curves.add(number, curves)
    this.#running++
    queue
      .run({ ...job, timeLimit: limit ? milliseconds(limit) : undefined }, { signal, onProgress })
      .then(
        (finished) => {
          this.#running--
          this.#inbox.push({ number, params, ...finished })
          this.#bell.ring()
        },
        (error) => signal.aborted || tenure.end(error),
      )
  }

  #timeOut(): void {
    this.#earlyEnd = 'timeout'
    this.#halt.abort()
  }

  #countWorkers(): void {
    const { queue, search, onNotice } = this.#with
    const [before, slots] = [this.#slots, queue.slots()]
    this.#slots = slots
    // A worker that joins should not wait for another's result before it gets a trial.
    if (slots > before) this.#bell.ring()
    if (slots > search.window && before <= search.window) {
      onNotice?.(
        `workers are idle, since search.parallel lets only ${search.window} trials run at once; raise it to ${3 * slots}`,
      )
    }
  }
}
