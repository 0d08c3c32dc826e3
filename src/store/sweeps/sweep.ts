import type { FoldOverlap } from '../../evaluate/standard-error.ts'
import type { Baselines, Holdout } from '../../evaluate/winner.ts'
import type { Experiment, Objective } from '../../experiment/experiment.ts'
import type { Params, Space } from '../../search/space.ts'
import type { Verdict } from '../../verdict/verdict.ts'
import type { Holder } from './holder.ts'

/** What a run knows of its sweep before any trial. */
export interface SweepDefinition {
  readonly name: string
  /** The hash of all that affects scores. */
  readonly identity: string
  /** The experiment file's text. */
  readonly source: string
  readonly experiment: Experiment
  readonly setup: Setup
  /** The parameters that `search.start_from` gave. */
  readonly startingTrials?: readonly Params[]
  readonly folder: string
  /** Absent for a user's own objective. */
  readonly dataHash?: string
  readonly version: string
  readonly resultsVersion: number
  readonly objectives: readonly Objective[]
  readonly space: Space
  /** Any other name that a result reports is added to these. */
  readonly metricNames: readonly string[]
  /** The number of trials that was asked for. */
  readonly wanted: number
  readonly tags?: readonly string[]
  readonly note?: string
  readonly commit?: string
}

/** What is known of a sweep's rows before any trial, and is shown with its leaderboard. */
export interface Setup {
  readonly overlap?: FoldOverlap
  readonly repeats: number
  readonly baselines: Baselines
  /** Choices that flatter every score. */
  readonly cautions: readonly string[]
}

/** What a run stores of its winner at its end. */
export interface Conclusion {
  readonly winner: number
  readonly holdout?: Holdout
  readonly verdict: Verdict
}

export type SweepState = 'running' | 'finished' | 'stopped' | 'cancelled' | 'failed'

export interface TrialCounts {
  readonly complete: number
  readonly pruned: number
  readonly failed: number
  /** Proposed, but without a result. */
  readonly pending: number
}

export interface Sweep extends SweepDefinition {
  readonly id: number
  /** The N of NAME@N, from 1. Deleting other sweeps does not change it. */
  readonly ordinal: number
  readonly tags: readonly string[]
  readonly state: SweepState
  readonly reason?: string
  /** The coordinator, while its lease is live. */
  readonly holder?: Holder
  /** Any later result removes it. */
  readonly conclusion?: Conclusion
  readonly counts: TrialCounts
  /** The best complete trial that breaks no constraint. */
  readonly best?: { readonly number: number; readonly value: number }
  readonly createdAt: Date
  readonly lastRunAt: Date
  readonly endedAt?: Date
}

/** NAME@N, which names a sweep even after an edit has started another. */
export function referenceOf({ name, ordinal }: Pick<Sweep, 'name' | 'ordinal'>): string {
  return `${name}@${ordinal}`
}

export function countEnded({ complete, pruned, failed }: Omit<TrialCounts, 'pending'>): number {
  return complete + pruned + failed
}
