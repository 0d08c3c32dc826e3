import { createHash } from 'node:crypto'
import { StoreError } from '../errors.ts'
import type { Query, Store } from '../store.ts'

const CHUNK_BYTES = 4 << 20

/** Writers share this lock and `dropUnusedBlobs` takes it alone, so it sees every new use. */
const LOCK = `hashtext('foldwise.blob')`

interface Chunk {
  readonly hash: string
  readonly start: number
  readonly bytes: Uint8Array
}

/** Stores those of some bytes, given by their SHA-256, that are new. Call it within a transaction. */
export async function writeBlobs(
  query: Query,
  blobs: ReadonlyMap<string, Uint8Array>,
): Promise<void> {
  await query(`SELECT pg_advisory_xact_lock_shared(${LOCK})`)
  // A second writer of the same bytes waits here for the first. In one order, they cannot deadlock.
  const added = await query<{ hash: string }>(
    `INSERT INTO foldwise.blob (hash, size)
     SELECT * FROM unnest($1::text[], $2::bigint[]) ORDER BY 1 ON CONFLICT DO NOTHING RETURNING hash`,
    [[...blobs.keys()], [...blobs.values()].map(({ length }) => length)],
  )
  // The chunks of small blobs share a statement.
  let waiting: Chunk[] = []
  let size = 0
  for (const { hash } of added) {
    const whole = blobs.get(hash) as Uint8Array
    for (let start = 0; start < whole.length; start += CHUNK_BYTES) {
      const bytes = whole.subarray(start, start + CHUNK_BYTES)
      if (size + bytes.length > CHUNK_BYTES) {
        await insertChunks(query, waiting)
        waiting = []
        size = 0
      }
      waiting.push({ hash, start, bytes })
      size += bytes.length
    }
  }
  if (waiting.length > 0) await insertChunks(query, waiting)
}

/** The bytes travel end to end, since `pg` would send an array of them in hexadecimal. */
async function insertChunks(query: Query, chunks: readonly Chunk[]): Promise<void> {
  await query(
    `INSERT INTO foldwise.chunk (hash, start, bytes)
     SELECT hash, start, substr($4::bytea, (sum(size) OVER (ORDER BY place))::integer - size + 1, size)
     FROM unnest($1::text[], $2::bigint[], $3::integer[]) WITH ORDINALITY given (hash, start, size, place)`,
    [
      chunks.map(({ hash }) => hash),
      chunks.map(({ start }) => start),
      chunks.map(({ bytes }) => bytes.length),
      chunks.length === 1 ? chunks[0].bytes : Buffer.concat(chunks.map(({ bytes }) => bytes)),
    ],
  )
}

/** The bytes in shared memory, checked against their hash; undefined if the store lacks them. */
export async function readBlob(store: Store, hash: string): Promise<Uint8Array | undefined> {
  const blob = await store.prisma(({ blob }) => blob.findUnique({ where: { hash } }))
  if (!blob) return undefined
  const bytes = new Uint8Array(new SharedArrayBuffer(Number(blob.size)))
  const digest = createHash('sha256')
  for (let start = 0; start < bytes.length; ) {
    const [chunk] = await store.query<{ bytes: Buffer } | undefined>(
      'SELECT bytes FROM foldwise.chunk WHERE hash = $1 AND start = $2',
      [hash, start],
    )
    if (!chunk?.bytes.length || start + chunk.bytes.length > bytes.length) break
    bytes.set(chunk.bytes, start)
    digest.update(chunk.bytes)
    start += chunk.bytes.length
  }
  if (digest.digest('hex') === hash) return bytes
  const cause = `the bytes stored as ${hash.slice(0, 12)} are damaged, or were deleted meanwhile`
  throw new StoreError(`the store at ${store.label} failed: ${cause}`, false)
}

/** Removes those of the candidates that no sweep or artifact uses. Call it within a transaction. */
export async function dropUnusedBlobs(
  query: Query,
  candidates: readonly { readonly hash: string }[],
): Promise<void> {
  if (candidates.length === 0) return
  await query(`SELECT pg_advisory_xact_lock(${LOCK})`)
  await query(
    `DELETE FROM foldwise.blob b WHERE hash = ANY ($1)
       AND NOT EXISTS (SELECT FROM foldwise.sweep WHERE data_hash = b.hash)
       AND NOT EXISTS (SELECT FROM foldwise.artifact WHERE hash = b.hash)`,
    [candidates.map(({ hash }) => hash)],
  )
}
