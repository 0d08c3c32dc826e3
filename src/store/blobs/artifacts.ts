import { sha256 } from '../../base/hash.ts'
import { LeaseLostError } from '../errors.ts'
import type { Query, Store } from '../store.ts'
import type { Lease } from '../sweeps/lease.ts'
import { storable } from '../text.ts'
import { dropUnusedBlobs, readBlob, writeBlobs } from './blobs.ts'

export interface Artifact {
  readonly trial: number
  readonly name: string
  readonly mediaType: string
  readonly bytes: Uint8Array
}

export type ArtifactEntry = Omit<Artifact, 'bytes'> & { readonly size: number }

/** Gives the hashes that were replaced. The LIMIT forces a look-up by key, whatever the statistics. */
const PUT = `
  WITH given AS (
    SELECT * FROM unnest($2::integer[], $3::text[], $4::text[], $5::text[]) t (trial, name, media_type, hash)
  ), written AS (
    INSERT INTO foldwise.artifact (sweep_id, trial, name, media_type, hash) SELECT $1, * FROM given
    ON CONFLICT (sweep_id, trial, name) DO UPDATE SET media_type = excluded.media_type, hash = excluded.hash
  )
  SELECT earlier.hash FROM given, LATERAL (
    SELECT hash FROM foldwise.artifact WHERE (sweep_id, trial, name) = ($1, given.trial, given.name) LIMIT 1
  ) earlier
  WHERE earlier.hash <> given.hash`

/** Stores all of the artifacts or none, replacing those of the same trial and name. */
export async function putArtifacts(
  store: Store,
  lease: Lease,
  artifacts: readonly Artifact[],
): Promise<void> {
  // One statement may not write a row twice, so of two namesakes only the later goes in.
  const byKey = new Map(artifacts.map((each) => [`${each.trial} ${storable(each.name)}`, each]))
  const rows = [...byKey.values()].map((each) => ({ ...each, hash: sha256(each.bytes) }))
  await store.transaction(async (query) => {
    await holdSweep(query, lease)
    await writeBlobs(query, new Map(rows.map(({ hash, bytes }) => [hash, bytes])))
    const replaced = await query<{ hash: string }>(PUT, [
      lease.sweepId,
      rows.map(({ trial }) => trial),
      rows.map(({ name }) => storable(name)),
      rows.map(({ mediaType }) => mediaType),
      rows.map(({ hash }) => hash),
    ])
    await dropUnusedBlobs(query, replaced)
  })
}

/** Removes the artifacts of all trials but these, as when there are new leaders. */
export async function keepArtifacts(
  store: Store,
  lease: Lease,
  trials: readonly number[],
): Promise<void> {
  await store.transaction(async (query) => {
    await holdSweep(query, lease)
    const removed = await query<{ hash: string }>(
      'DELETE FROM foldwise.artifact WHERE sweep_id = $1 AND trial <> ALL ($2) RETURNING hash',
      [lease.sweepId, trials],
    )
    await dropUnusedBlobs(query, removed)
  })
}

/** The artifacts of a sweep, or of one of its trials. */
export function listArtifacts(
  store: Store,
  sweepId: number,
  trial?: number,
): Promise<ArtifactEntry[]> {
  return store.prepared<ArtifactEntry>(
    `SELECT trial, name, media_type AS "mediaType",
       (SELECT size::float8 FROM foldwise.blob WHERE hash = artifact.hash) AS size
     FROM foldwise.artifact WHERE sweep_id = $1 ${trial === undefined ? '' : 'AND trial = $2'}
     ORDER BY trial, name`,
    trial === undefined ? [sweepId] : [sweepId, trial],
  )
}

export async function getArtifact(
  store: Store,
  sweepId: number,
  trial: number,
  name: string,
): Promise<Artifact | undefined> {
  const row = await store.prisma(({ artifact }) =>
    artifact.findFirst({ where: { sweepId, trial, name: storable(name) } }),
  )
  if (!row) return undefined
  const bytes = await readBlob(store, row.hash)
  return bytes && { trial, name, mediaType: row.mediaType, bytes }
}

export async function getArtifacts(
  store: Store,
  sweepId: number,
  trial: number,
): Promise<Artifact[]> {
  const entries = await listArtifacts(store, sweepId, trial)
  const found = await Promise.all(
    entries.map(({ name }) => getArtifact(store, sweepId, trial, name)),
  )
  // A run may remove them meanwhile.
  return found.filter((artifact) => artifact !== undefined)
}

/** Keeps the sweep and its lease as they are until the transaction ends. */
async function holdSweep(query: Query, { sweepId, number }: Lease): Promise<void> {
  const held = await query(
    'SELECT FROM foldwise.sweep WHERE id = $1 AND lease_number = $2 FOR SHARE',
    [sweepId, number],
  )
  if (held.length === 0) throw new LeaseLostError()
}
