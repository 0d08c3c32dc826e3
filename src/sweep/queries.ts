import { type Annotation, annotateSweep } from '../store/sweeps/annotate.ts'
import { findSweep, getSweep, listSweeps, type SweepFilter } from '../store/sweeps/read.ts'
import type { Sweep } from '../store/sweeps/sweep.ts'
import { incomparability, type RankedTrial, type RankingQuery, rankTrials } from './ranking.ts'
import {
  detailsOf,
  entryOf,
  type SweepDetails,
  type SweepEntry,
  type SweepSummary,
  summaryOf,
} from './summary.ts'
import {
  type Comparison,
  compareTrials,
  type PendingTrial,
  type TrialDetails,
  trialDetails,
} from './trial-details.ts'
import { type StoreOptions, withStore } from './with-store.ts'

// In all of these, a sweep is NAME for the one last run, or NAME@N for the Nth of that name.

export interface Leaderboard {
  readonly trials: readonly RankedTrial[]
  readonly sweeps: readonly SweepSummary[]
  /** Why the sweeps' scores do not compare, if they do not. */
  readonly notice?: string
}

/** The trials of one sweep, or of several together, best first. */
export function leaderboard(
  names: string | readonly string[],
  options: StoreOptions & RankingQuery = {},
): Promise<Leaderboard> {
  return withStore(options, async (store) => {
    const found = await Promise.all([names].flat().map((name) => findSweep(store, name)))
    const sweeps = [...new Map(found.map((sweep) => [sweep.id, sweep])).values()]
    return {
      trials: await rankTrials(store, sweeps, options),
      sweeps: await Promise.all(sweeps.map((sweep) => summaryOf(store, sweep))),
      notice: incomparability(sweeps),
    }
  })
}

/** The store's sweeps, the one last run first. */
export function list(options: StoreOptions & SweepFilter = {}): Promise<SweepEntry[]> {
  return withStore(options, async (store) => (await listSweeps(store, options)).map(entryOf))
}

/** A sweep's summary, with where it came from and the text of its experiment. */
export function show(name: string, options: StoreOptions = {}): Promise<SweepDetails> {
  return withStore(options, async (store) => detailsOf(store, await findSweep(store, name)))
}

export function showTrial(
  name: string,
  number: number,
  options: StoreOptions = {},
): Promise<TrialDetails | PendingTrial> {
  return withStore(options, async (store) =>
    trialDetails(store, await findSweep(store, name), number),
  )
}

export function compare(
  name: string,
  numbers: readonly [number, number],
  options: StoreOptions = {},
): Promise<Comparison> {
  return withStore(options, async (store) =>
    compareTrials(store, await findSweep(store, name), numbers),
  )
}

/** Changes a sweep's tags or note. */
export function annotate(name: string, options: StoreOptions & Annotation): Promise<SweepEntry> {
  return withStore(options, async (store) => {
    const { id } = await findSweep(store, name)
    await annotateSweep(store, id, options)
    return entryOf((await getSweep(store, id)) as Sweep)
  })
}
