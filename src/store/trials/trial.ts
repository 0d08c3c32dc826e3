import type { TrialResult } from '../../evaluate/result.ts'
import type { PruningReference } from '../../search/search.ts'
import type { Params } from '../../search/space.ts'

/** All that is kept of a trial. */
export interface StoredTrial {
  readonly number: number
  readonly params: Params
  /** Whether it was proposed with a pruning reference. */
  readonly prunable: boolean
  /** Given only while there is no result, for running the trial again. */
  readonly reference?: PruningReference
  readonly result?: TrialResult
}

/** A trial that has ended, without its simulation. */
export interface EndedTrial extends Omit<TrialResult, 'folds' | 'simulation'> {
  readonly sweepId: number
  readonly number: number
  /** The first objective's; null for a failed trial. */
  readonly value: number | null
  readonly params: Params
  /** Only where they were asked for. */
  readonly folds?: TrialResult['folds']
}

/** A trial's JSON texts, as the tables hold them. */
export interface EndedRow {
  readonly sweepId: number
  readonly number: number
  readonly params: string
  readonly outcome: string
  readonly folds?: string
}

type Standing = Pick<TrialResult, 'state'> & { readonly violation?: number }

/** The leaderboard's first key: a trial of a lower tier ranks above any of a higher one. */
export function tierOf({ state, violation }: Standing): number {
  return { complete: violation ? 1 : 0, pruned: 2, failed: 3 }[state]
}

/** Whether a trial is complete and keeps the constraints. */
export function canWin(trial: Standing): boolean {
  return tierOf(trial) === 0
}

export function toEndedTrial({ sweepId, number, params, outcome, folds }: EndedRow): EndedTrial {
  const result = JSON.parse(outcome)
  if (folds !== undefined) result.folds = JSON.parse(folds)
  return { sweepId, number, value: result.values[0] ?? null, params: JSON.parse(params), ...result }
}
