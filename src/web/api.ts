// What the pages may ask for. The dashboard answers over HTTP, and a report from its inlined data.

import type { Metrics } from '../evaluate/result.ts'
import type { Objective } from '../experiment/experiment.ts'
import type { Importance } from '../search/importance.ts'
import type { Direction, Params, Space } from '../search/space.ts'
import type { RankedTrial } from '../sweep/ranking.ts'
import type { WorkerEntry } from '../sweep/status.ts'
import type { SweepDetails, SweepEntry } from '../sweep/summary.ts'
import type { PendingTrial, TrialDetails } from '../sweep/trial-details.ts'
import type { Diagnostics, Forecast, Series } from './diagnostics.ts'

export interface Views {
  sweeps: { query: object; answer: readonly SweepEntry[] }
  workers: { query: object; answer: readonly WorkerEntry[] }
  sweep: { query: OfSweep; answer: SweepView }
  leaderboard: { query: LeaderboardQuery; answer: LeaderboardPage }
  history: { query: OfSweep & { readonly from?: number }; answer: History }
  running: { query: OfSweep; answer: readonly RunningTrial[] }
  trial: { query: OfTrial; answer: TrialView }
  /** Null until it has been computed, unless the trial's artifacts are stored. */
  diagnostics: { query: OfTrial; answer: Diagnostics | null }
  /** Null until it has been computed. */
  forecast: { query: OfTrial & { readonly steps: number }; answer: readonly Forecast[] | null }
}

export type ViewName = keyof Views
export type Query<Name extends ViewName> = Views[Name]['query']
export type Answer<Name extends ViewName> = Views[Name]['answer']

/** The views that fit models, and so wait to be asked for. */
export type Computed = 'diagnostics' | 'forecast'

export interface OfSweep {
  /** NAME or NAME@N. */
  readonly sweep: string
}

export interface OfTrial extends OfSweep {
  readonly trial: number
}

export interface SweepView extends SweepDetails {
  readonly space: Space
  /** Every metric that trials can be sorted by, with the way in which it gets better. */
  readonly metrics: readonly Objective[]
  /** False for the user's own objective, which has no folds, baselines or verdict. */
  readonly has_data: boolean
  /** Whether computing a trial again would run code of the user's. */
  readonly own_code: boolean
  readonly can_forecast: boolean
}

export interface LeaderboardQuery extends OfSweep {
  readonly where?: string
  readonly by?: string
  readonly direction?: Direction
  readonly offset?: number
  readonly top: number
}

export interface LeaderboardPage {
  /** How many trials pass the filter. */
  readonly total: number
  readonly trials: readonly RankedTrial[]
}

/** A trial as the charts draw it. */
export interface Point {
  readonly number: number
  readonly state: RankedTrial['state'] | 'infeasible'
  readonly values: readonly number[]
  readonly params: Params
  readonly worker: string
  /** Milliseconds since 1970. */
  readonly start: number
  readonly end: number
}

export interface History {
  /** From the trial that was asked for on: about one in `stride`, and the remarkable ones. */
  readonly points: readonly Point[]
  /** When this changes, earlier points belong to another sample and should be fetched again. */
  readonly stride: number
  /** The first trial that has not ended, which is where to ask from next time. */
  readonly next: number
  /** The numbers of the trials on the Pareto front; empty with one objective. */
  readonly front: readonly number[]
  readonly importance: readonly Importance[]
}

export interface RunningTrial {
  readonly number: number
  readonly fold: number
  readonly curves: readonly Series[]
}

export interface EndedTrialView extends TrialDetails {
  /** The trading metrics of each repeat. */
  readonly repeats: readonly Metrics[]
}

export type TrialView = EndedTrialView | Omit<PendingTrial, 'progress'>

/** All that a report's file holds. Trials are keyed by number. */
export interface Snapshot {
  readonly written_at: string
  readonly sweep: SweepView
  readonly leaders: readonly RankedTrial[]
  readonly history: History
  readonly trials: Readonly<Record<number, TrialView>>
  /** Of the best trial, as are `forecast` and `downloads`. */
  readonly diagnostics: Diagnostics | null
  readonly forecast: readonly Forecast[] | null
  /** CSV, by the artifact's name. */
  readonly downloads: readonly { readonly name: string; readonly text: string }[]
}
