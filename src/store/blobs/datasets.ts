import { sha256 } from '../../base/hash.ts'
import type { Store } from '../store.ts'
import { readBlob, writeBlobs } from './blobs.ts'

/**
 * Stores a packed data set unless it is there, and gives its SHA-256. Create the sweep first: from
 * then on, deleting other sweeps leaves the data alone.
 */
export async function putDataset(
  store: Store,
  packed: Uint8Array,
  hash: string = sha256(packed),
): Promise<string> {
  await store.transaction((query) => writeBlobs(query, new Map([[hash, packed]])))
  return hash
}

/** The packed data set in shared memory, verified; undefined if the store lacks it. */
export const getDataset: (store: Store, hash: string) => Promise<Uint8Array | undefined> = readBlob
