import { InputError } from '../base/input-error.ts'
import type { Params } from '../search/space.ts'
import { leaderboard } from '../store/leaderboard/leaderboard.ts'
import type { Store } from '../store/store.ts'
import { findSweep, listSweeps } from '../store/sweeps/read.ts'
import type { Sweep, SweepDefinition } from '../store/sweeps/sweep.ts'

const STARTING_TRIALS = 5

/**
 * The best trials of the sweep that `search.start_from` names. They are settled once: a continued
 * sweep goes on as if undisturbed, though its source may have grown or been deleted since.
 */
export async function startingTrialsOf(
  store: Store,
  { name, identity, experiment }: SweepDefinition,
): Promise<readonly Params[] | undefined> {
  const reference = experiment.search.start_from
  if (reference === undefined) return undefined
  const own = (await listSweeps(store, { name })).find((sweep) => sweep.identity === identity)
  if (own?.experiment.search.start_from === reference) return own.startingTrials
  const best = await leaderboard(store, [await sourceOf(store, reference, own)], {
    top: STARTING_TRIALS,
  })
  return best.filter(({ state }) => state === 'complete').map(({ params }) => params)
}

async function sourceOf(store: Store, reference: string, own?: Sweep): Promise<Sweep> {
  // Once a sweep has run it is the last of its name, and the one before it is meant.
  const namesakes = await listSweeps(store, { name: reference })
  try {
    return namesakes.find(({ id }) => id !== own?.id) ?? (await findSweep(store, reference))
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(error.message, ['search', 'start_from'])
      : error
  }
}
