import { type Spread, spreadOverRepeats } from '../evaluate/metrics/spread.ts'
import type { Baselines, Holdout } from '../evaluate/winner.ts'
import type { Objective } from '../experiment/experiment.ts'
import type { Store } from '../store/store.ts'
import type { Sweep, SweepState } from '../store/sweeps/sweep.ts'
import { referenceOf } from '../store/sweeps/sweep.ts'
import { getTrial } from '../store/trials/read.ts'
import type { Verdict } from '../verdict/verdict.ts'
import { type RankedTrial, rankedTrial, rankTrials } from './ranking.ts'

/** A sweep as `run --json` prints it. */
export interface SweepSummary {
  readonly experiment: string
  /** NAME@N, which names this sweep even after an edit has started another. */
  readonly sweep: string
  readonly state: SweepState
  readonly reason?: string
  /** The first objective, by which the winner is chosen. */
  readonly objective: string
  readonly objectives: readonly Objective[]
  readonly trials: { readonly complete: number; readonly pruned: number; readonly failed: number }
  /** Null while no complete trial keeps the constraints. */
  readonly best: RankedTrial | null
  /** The first rows of the leaderboard. */
  readonly top: readonly RankedTrial[]
  /** How the winner's metrics vary over repeats, if there are several. */
  readonly spread?: Readonly<Record<string, Spread>>
  readonly baselines: Baselines
  /** Null without a holdout, and until a run has come to its end. */
  readonly holdout: Holdout | null
  /** Null for the user's own code, and until a run has come to its end. */
  readonly verdict: Verdict | null
  readonly cautions: readonly string[]
}

/** A sweep as `list` shows it. */
export interface SweepEntry
  extends Pick<SweepSummary, 'experiment' | 'sweep' | 'state' | 'reason' | 'objective' | 'trials'> {
  /** The number of trials that was last asked for. */
  readonly wanted: number
  readonly best_value: number | null
  readonly outcome: Verdict['outcome'] | null
  readonly tags: readonly string[]
  readonly note?: string
  /** Of the git checkout that held the experiment. */
  readonly commit?: string
  readonly data_hash?: string
  /** Of the Foldwise that last ran it. */
  readonly version: string
  readonly created_at: string
  readonly last_run_at: string
}

/** A sweep as `show` prints it: with where it came from, and the text of its experiment. */
export type SweepDetails = SweepSummary & SweepEntry & { readonly source: string }

const TOP = 5

export function entryOf(sweep: Sweep): SweepEntry {
  return {
    ...headingOf(sweep),
    wanted: sweep.wanted,
    best_value: sweep.best?.value ?? null,
    outcome: sweep.conclusion?.verdict.outcome ?? null,
    tags: sweep.tags,
    note: sweep.note,
    commit: sweep.commit,
    data_hash: sweep.dataHash,
    version: sweep.version,
    created_at: sweep.createdAt.toISOString(),
    last_run_at: sweep.lastRunAt.toISOString(),
  }
}

export async function summaryOf(store: Store, sweep: Sweep): Promise<SweepSummary> {
  const { baselines, cautions, repeats } = sweep.setup
  const { conclusion } = sweep
  const top = await rankTrials(store, [sweep], { top: TOP })
  const winner = sweep.best && (await getTrial(store, sweep.id, sweep.best.number))
  const result = winner?.result
  return {
    ...headingOf(sweep),
    objectives: sweep.objectives,
    best: result ? await rankedTrial(store, sweep, winner, result) : null,
    top,
    spread: result && repeats > 1 ? spreadOverRepeats(result, repeats) : undefined,
    baselines,
    holdout: conclusion?.holdout ?? null,
    verdict: conclusion?.verdict ?? null,
    cautions: conclusion?.verdict.cautions ?? cautions,
  }
}

export async function detailsOf(store: Store, sweep: Sweep): Promise<SweepDetails> {
  return { ...entryOf(sweep), ...(await summaryOf(store, sweep)), source: sweep.source }
}

function headingOf(sweep: Sweep): Pick<SweepSummary, keyof SweepEntry & keyof SweepSummary> {
  const { complete, pruned, failed } = sweep.counts
  return {
    experiment: sweep.name,
    sweep: referenceOf(sweep),
    state: sweep.state,
    reason: sweep.reason,
    objective: sweep.objectives[0].name,
    trials: { complete, pruned, failed },
  }
}
