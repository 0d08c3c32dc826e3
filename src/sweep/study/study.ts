import * as z from 'zod'
import { CodeProblem } from '../../evaluate/code/problem.ts'
import { metricsFrom } from '../../evaluate/code/scores.ts'
import type { Trial } from '../../evaluate/problem.ts'
import type { Metrics, TrialResult } from '../../evaluate/result.ts'
import { outcomeOf, runTrial } from '../../evaluate/trial.ts'
import { fill, type Template } from '../../experiment/template.ts'
import { validate } from '../../experiment/validate.ts'
import { type Importance, parameterImportance } from '../../search/importance.ts'
import { compareLexically, paretoRanks } from '../../search/pareto.ts'
import type { Search, StopReason } from '../../search/search.ts'
import type { Params } from '../../search/space.ts'
import { canWin, type StoredTrial } from '../../store/trials/trial.ts'
import { searchOf } from '../prepare.ts'
import { Journal } from './journal.ts'
import { experimentOf, type ParamsOf, type StudyOptions } from './options.ts'

export interface StudyTrial<Values> {
  readonly number: number
  readonly params: Values
}

export interface ToldTrial<Values> extends StudyTrial<Values> {
  readonly state: TrialResult['state']
  /** The first objective's; NaN for a failed trial. */
  readonly value: number
  readonly metrics: Metrics
  /** Whether it is complete and keeps the constraints. */
  readonly feasible: boolean
  readonly failure?: string
}

/** The objective's value, or metrics by name. */
export type Scores = number | Metrics

interface Entry<Values> {
  readonly told: ToldTrial<Values>
  readonly params: Params
  readonly losses: readonly number[]
}

/** Asked and not yet told. */
interface OpenTrial extends Trial {
  readonly startedAt: number
  readonly journal?: Journal
}

/** Thrown by `ask` when the search has ended. */
export class StudyEnded extends Error {
  override readonly name = 'StudyEnded'

  constructor(readonly reason: StopReason) {
    super(
      `the study has no more trials: ${reason === 'exhausted' ? 'its space is' : 'it reached its'} ${reason}`,
    )
  }
}

/** A search whose trials you run yourself. */
export function createStudy<const Space extends Template>(
  options: StudyOptions<Space>,
): Study<ParamsOf<Space>> {
  return new Study(options)
}

export class Study<Values> {
  readonly #problem: CodeProblem
  readonly #store?: string
  #search: Search
  #journal?: Promise<Journal>
  #entries: Entry<Values>[] = []
  #best?: Entry<Values>
  #count = 0
  readonly #open = new Map<number, OpenTrial>()
  /** Left without a result by an earlier process. They are handed out first. */
  #orphans: Trial[] = []

  constructor(options: StudyOptions<Template>) {
    this.#problem = new CodeProblem(experimentOf(options), process.cwd())
    this.#search = searchOf(this.#problem)
    this.#store = options.store
  }

  /** The feasible trial with the best value. Throws while there is none. */
  get best(): ToldTrial<Values> {
    if (this.#best) return this.#best.told
    throw new Error('the study has no complete trial that keeps its constraints yet')
  }

  /** The trials that have been told, by number. */
  get trials(): ToldTrial<Values>[] {
    return this.#entries.flatMap(({ told }) => told)
  }

  /** The feasible trials that no other beats in every objective. */
  get front(): ToldTrial<Values>[] {
    const feasible = this.#entries.filter(({ told }) => told.feasible)
    const ranks = paretoRanks(feasible.map(({ losses }) => losses))
    return feasible.filter((_, at) => ranks[at] === 0).map(({ told }) => told)
  }

  /** Each parameter's share in the differences of the first objective, largest first. */
  importance(): Importance[] {
    const feasible = this.#entries.filter(({ told }) => told.feasible)
    const scored = feasible.map(({ params, losses: [loss] }) => ({ params, loss }))
    return parameterImportance(this.#problem.space, scored)
  }

  /** The next parameters to try. With a store, they are committed before you get them. */
  async ask(): Promise<StudyTrial<Values>> {
    const journal = await this.#connect()
    return this.#begin(this.#next(journal), journal)
  }

  /** Ends a trial. An error, or a value that is not finite, fails it. */
  async tell({ number }: StudyTrial<Values>, scores: Scores | Error): Promise<ToldTrial<Values>> {
    const { told, saved } = await this.#end(number, scores)
    await saved
    return told
  }

  /**
   * Runs `objective` until the study has `trials` in all, `parallel` of them at once, and gives the
   * best. A trial that throws is recorded as failed.
   */
  async optimize(
    objective: (params: Values, trial: StudyTrial<Values>) => Scores | Promise<Scores>,
    options: { readonly trials: number },
  ): Promise<ToldTrial<Values>> {
    const { trials } = validate(z.strictObject({ trials: z.int().min(1) }), options ?? {})
    const attempt = async (trial: StudyTrial<Values>): Promise<Scores | Error> => {
      try {
        return await objective(trial.params, trial)
      } catch (error) {
        return error instanceof Error ? error : new Error(String(error))
      }
    }
    const running = new Set<Promise<unknown>>()
    const { parallel } = this.#problem.experiment.search
    try {
      const journal = await this.#connect()
      while (this.#orphans.length > 0 || this.#count < trials) {
        // Waiting for the search keeps the result the same, whichever trial ends first.
        const waiting = (): boolean => this.#orphans.length === 0 && !this.#search.ready()
        while (running.size >= parallel || (running.size > 0 && waiting()))
          await Promise.race(running)
        const told: Promise<unknown> = this.#begin(this.#next(journal), journal)
          .then(async (trial) => this.#end(trial.number, await attempt(trial)))
          .then(() => running.delete(told))
        running.add(told)
      }
    } catch (error) {
      if (!(error instanceof StudyEnded)) throw error
    } finally {
      await Promise.allSettled(running)
      await Promise.all(running).finally(() => this.close())
    }
    const failure = this.#best ? undefined : this.trials.findLast((trial) => trial.failure)?.failure
    if (failure) throw new Error(`no trial succeeded; the last one failed with: ${failure}`)
    return this.best
  }

  /** Lets go of the store. A later `ask` takes the study up again. */
  async close(): Promise<void> {
    const journal = this.#journal
    this.#journal = undefined
    if (!journal) return
    process.off('beforeExit', this.#closeAtExit)
    this.#open.clear()
    await (await journal.catch(() => undefined))?.close(this.#count)
  }

  #next(journal?: Journal): Trial {
    journal?.tenure.signal.throwIfAborted()
    const orphan = this.#orphans.shift()
    if (orphan) return orphan
    const proposal = this.#search.propose()
    if (typeof proposal === 'string') throw new StudyEnded(proposal)
    return { number: this.#count++, params: proposal.params }
  }

  /** An orphan is saved again, which changes nothing but waits for the results before it. */
  async #begin(trial: Trial, journal?: Journal): Promise<StudyTrial<Values>> {
    await journal?.save({ proposals: [trial] })
    journal?.tenure.signal.throwIfAborted()
    this.#open.set(trial.number, { ...trial, startedAt: Date.now(), journal })
    return this.#shown(trial)
  }

  /** The search learns of the result at once, so that the next proposal can share its commit. */
  async #end(
    number: number,
    scores: Scores | Error,
  ): Promise<{ told: ToldTrial<Values>; saved?: Promise<void> }> {
    const trial = this.#open.get(number)
    if (!trial) throw new Error(`trial ${number} was not asked for, or has been told already`)
    this.#open.delete(number)
    const fold = (): { metrics: Metrics } => {
      if (scores instanceof Error) throw scores
      return { metrics: metricsFrom(scores, this.#problem.objectives[0].name) }
    }
    const { result } = await runTrial(this.#problem, trial, fold, trial.startedAt)
    const saved = trial.journal?.save({ results: [{ number, result }] })
    return { told: this.#record(trial, result), saved }
  }

  /** No result is at stake by then: `tell` has either committed it or thrown. */
  readonly #closeAtExit = (): void => void this.close().catch(() => {})

  #connect(): Promise<Journal> | undefined {
    if (this.#store === undefined || this.#journal) return this.#journal
    process.once('beforeExit', this.#closeAtExit)
    this.#journal = Journal.open(this.#store, this.#problem, (trials) => this.#replay(trials))
    // Whoever asked is told of the fault, and the next `ask` tries again.
    this.#journal.catch(() => this.close())
    return this.#journal
  }

  /** Another process may have added trials, so the store's record replaces ours. */
  async #replay(trials: AsyncIterable<StoredTrial>): Promise<void> {
    this.#search = searchOf(this.#problem)
    this.#entries = []
    this.#orphans = []
    this.#best = undefined
    this.#count = 0
    for await (const { result, ...trial } of trials) {
      this.#search.restore(trial.params)
      this.#count++
      if (result) this.#record(trial, result)
      else this.#orphans.push(trial)
    }
  }

  #record(trial: Trial, result: TrialResult): ToldTrial<Values> {
    const { state, values, metrics, failure } = result
    const outcome = outcomeOf(result, this.#problem.objectives)
    this.#search.record(trial.number, outcome)
    const feasible = canWin(result)
    const value = values[0] ?? Number.NaN
    const told = { ...this.#shown(trial), state, value, metrics, feasible, failure: failure?.cause }
    const entry = { told, params: trial.params, losses: outcome.losses }
    this.#entries[trial.number] = entry
    const best = this.#best
    const ahead = best
      ? compareLexically(best.losses, entry.losses) || best.told.number - trial.number
      : 1
    if (feasible && ahead > 0) this.#best = entry
    return told
  }

  #shown({ number, params }: Trial): StudyTrial<Values> {
    return { number, params: fill(this.#problem.experiment.params, '', params) as Values }
  }
}
