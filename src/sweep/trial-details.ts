import { InputError } from '../base/input-error.ts'
import { type Spread, spreadOverRepeats } from '../evaluate/metrics/spread.ts'
import { foldScores, type Metrics } from '../evaluate/result.ts'
import { pairedDifference } from '../evaluate/standard-error.ts'
import type { TrialProgress } from '../queue/queue.ts'
import type { Params } from '../search/space.ts'
import { listArtifacts } from '../store/blobs/artifacts.ts'
import type { Store } from '../store/store.ts'
import { countEnded, referenceOf, type Sweep } from '../store/sweeps/sweep.ts'
import { readProgress } from '../store/trials/progress.ts'
import { getTrial } from '../store/trials/read.ts'
import type { StoredTrial } from '../store/trials/trial.ts'
import { type RankedTrial, rankedTrial } from './ranking.ts'

/** All that is stored of a trial that has ended. */
export interface TrialDetails extends RankedTrial {
  readonly folds: readonly Metrics[]
  /** How each metric varies over repeats, if there are several. */
  readonly spread?: Readonly<Record<string, Spread>>
  readonly worker: string
  readonly started_at: string
  readonly seconds: number
  readonly artifacts: readonly { readonly name: string; readonly size: number }[]
}

export interface PendingTrial {
  readonly number: number
  readonly state: 'pending'
  readonly params: Params
  /** Its loss curves so far, if its model reports them. */
  readonly progress?: TrialProgress
}

export interface Comparison {
  readonly objective: string
  readonly trials: readonly [TrialDetails, TrialDetails]
  /** The first trial's score minus the second's, fold by fold. Absent with under two shared folds. */
  readonly difference?: {
    readonly mean: number
    readonly standard_error: number
    /** At 95%. */
    readonly interval: { readonly low: number; readonly high: number }
  }
}

export async function storedTrial(
  store: Store,
  sweep: Sweep,
  number: number,
): Promise<StoredTrial> {
  const trial = await getTrial(store, sweep.id, number)
  if (trial) return trial
  const count = countEnded(sweep.counts) + sweep.counts.pending
  const known = count > 0 ? `its trials are 0 to ${count - 1}` : 'it has no trials yet'
  throw new InputError(`${referenceOf(sweep)} has no trial ${number}; ${known}`)
}

export async function trialDetails(
  store: Store,
  sweep: Sweep,
  number: number,
): Promise<TrialDetails | PendingTrial> {
  const trial = await storedTrial(store, sweep, number)
  const { params, result } = trial
  if (!result) {
    const [running] = await readProgress(store, sweep.id, number)
    return { number, state: 'pending', params, progress: running?.curves as TrialProgress }
  }
  const ranked = await rankedTrial(store, sweep, trial, result)
  const { repeats } = sweep.setup
  const artifacts = await listArtifacts(store, sweep.id, number)
  return {
    ...ranked,
    folds: result.folds,
    spread:
      repeats > 1 && result.state === 'complete' ? spreadOverRepeats(result, repeats) : undefined,
    worker: result.worker,
    started_at: new Date(result.startedAt).toISOString(),
    seconds: (result.finishedAt - result.startedAt) / 1000,
    artifacts: artifacts.map(({ name, size }) => ({ name, size })),
  }
}

/** Two trials of a sweep side by side. They met the same folds, so their difference is paired. */
export async function compareTrials(
  store: Store,
  sweep: Sweep,
  numbers: readonly [number, number],
): Promise<Comparison> {
  const ended = async (number: number): Promise<TrialDetails> => {
    const trial = await trialDetails(store, sweep, number)
    if (trial.state === 'pending') throw new InputError(`trial ${number} has not ended yet`)
    return trial
  }
  const trials = [await ended(numbers[0]), await ended(numbers[1])] as const
  const [{ name: objective }] = sweep.objectives
  const { overlap } = sweep.setup
  const [a, b] = trials.map(({ folds }) => foldScores(folds, objective))
  const paired = overlap && pairedDifference(a, b, overlap)
  if (!paired) return { objective, trials }
  const { mean, standardError, margin } = paired
  const interval = { low: mean - margin, high: mean + margin }
  return { objective, trials, difference: { mean, standard_error: standardError, interval } }
}
