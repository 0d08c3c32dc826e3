import { setImmediate } from 'node:timers/promises'
import { stringify } from 'yaml'
import { version } from '../../base/package.ts'
import type { CodeProblem } from '../../evaluate/code/problem.ts'
import { identityOf, resultsVersionOf } from '../../experiment/identity.ts'
import { openStore } from '../../store/open.ts'
import { findOrCreateSweep, reviseSweep } from '../../store/sweeps/create.ts'
import type { SweepDefinition } from '../../store/sweeps/sweep.ts'
import { readTrials } from '../../store/trials/read.ts'
import { saveTrials, type TrialBatch } from '../../store/trials/save.ts'
import type { StoredTrial } from '../../store/trials/trial.ts'
import { NO_SETUP } from '../definition.ts'
import { Tenure } from '../tenure.ts'

/** A study's sweep in a store, for as long as this process holds it. */
export class Journal {
  readonly #waiting: TrialBatch[] = []
  #saved = Promise.resolve()

  private constructor(
    readonly tenure: Tenure,
    readonly definition: SweepDefinition,
  ) {}

  /** `replay` is given the trials that the store has already. */
  static async open(
    location: string,
    problem: CodeProblem,
    replay: (trials: AsyncIterable<StoredTrial>) => Promise<void>,
  ): Promise<Journal> {
    const definition = definitionOf(problem)
    const store = await openStore(location)
    try {
      const { sweep } = await findOrCreateSweep(store, definition)
      const tenure = await Tenure.begin(store, sweep, {})
      await replay(readTrials(store, sweep.id))
      return new Journal(tenure, definition)
    } catch (error) {
      await store.close()
      throw error
    }
  }

  /**
   * Whatever is saved in one turn of the event loop, or during a commit, shares the next commit. The
   * order is kept, so that trial numbers never have a gap. After a fault, every call repeats it.
   */
  save(batch: TrialBatch): Promise<void> {
    if (this.#waiting.push(batch) === 1) {
      this.#saved = this.#saved.then(() => setImmediate()).then(() => this.#commit())
      // A caller need not wait: the next call, or `close`, tells of the fault.
      this.#saved.catch(() => {})
    }
    return this.#saved
  }

  /** `trials` is how many the study has asked for by now. */
  async close(trials: number): Promise<void> {
    const { tenure, definition } = this
    try {
      // A result that is being told has been handed over by the next turn.
      await setImmediate()
      await this.#saved
      await tenure.persist((store, lease) =>
        reviseSweep(store, lease, { ...definition, wanted: trials }),
      )
      await tenure.release({ state: tenure.signal.aborted ? 'cancelled' : 'finished' })
    } finally {
      await tenure.store.close()
    }
  }

  async #commit(): Promise<void> {
    const { tenure } = this
    const batches = this.#waiting.splice(0)
    const batch = {
      proposals: batches.flatMap(({ proposals = [] }) => proposals),
      results: batches.flatMap(({ results = [] }) => results),
    }
    tenure.heed(await tenure.persist((store, lease) => saveTrials(store, lease, batch)))
  }
}

function definitionOf({
  experiment,
  folder,
  objectives,
  space,
  metricNames,
}: CodeProblem): SweepDefinition {
  const { name, seed, params, tags, note } = experiment
  const resultsVersion = resultsVersionOf(experiment)
  return {
    name,
    identity: identityOf({ experiment, dataset: null, resultsVersion }),
    source: stringify({ name, seed, space: params }),
    experiment,
    folder,
    version,
    resultsVersion,
    objectives,
    space,
    metricNames,
    setup: NO_SETUP,
    wanted: 0,
    tags,
    note,
  }
}
