import { sha256 } from '../../src/base/hash.ts'
import { putArtifacts } from '../../src/store/blobs/artifacts.ts'
import { putDataset } from '../../src/store/blobs/datasets.ts'
import { recordLook } from '../../src/store/looks.ts'
import type { Store } from '../../src/store/store.ts'
import { saveTrials } from '../../src/store/trials/save.ts'
import { sameHoldout } from '../../src/verdict/looks.ts'
import { AWKWARD, result, runningSweep } from './samples.ts'

export const TRIALS = 250
export const PARAMS = { model: 'random_forest', 'odd name': `${AWKWARD}\u2028\n` }
/** Two chunks' worth. */
export const DATA = Buffer.alloc(5_000_000, 'generated')

/** Writes a running sweep named "kept", with something in every table that is dumped. */
export async function fillStore(store: Store) {
  const { lease } = await runningSweep(
    store,
    Array.from({ length: TRIALS }, (_, number) => [PARAMS, result(number / 3)]),
    { name: 'kept', dataHash: sha256(DATA), tags: ['a,b'], experiment: PARAMS },
  )
  const pending = { number: TRIALS, params: PARAMS, reference: { leaders: [[1]], margin: 2 } }
  await saveTrials(store, lease, { proposals: [pending] })
  await putDataset(store, DATA)
  await putArtifacts(store, lease, [
    {
      trial: 2,
      name: 'model',
      mediaType: 'application/octet-stream',
      bytes: Uint8Array.of(0, 255),
    },
  ])
  await recordLook(store, { holdout: [7], identity: 'first', trial: 2 }, sameHoldout)
  return lease
}
