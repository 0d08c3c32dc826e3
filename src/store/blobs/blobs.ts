import { createHash } from 'node:crypto'
import { promisify } from 'node:util'
import { type BrotliOptions, brotliCompress, brotliDecompress, constants } from 'node:zlib'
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
  const fresh = added.map(
    ({ hash }): Chunk => ({ hash, start: 0, bytes: blobs.get(hash) as Uint8Array }),
  )
  let ready: Chunk[] = []
  for (const batch of batchesOf(fresh)) {
    // The next chunks are compressed while Postgres writes the last.
    const [next] = await Promise.all([
      Promise.all(batch.map(compressed)),
      insertChunks(query, ready),
    ])
    ready = next
  }
  await insertChunks(query, ready)
}

/** Cuts whole blobs into chunks. Those of small ones share a statement. */
function* batchesOf(blobs: readonly Chunk[]): Generator<Chunk[]> {
  let batch: Chunk[] = []
  let size = 0
  for (const { hash, bytes: whole } of blobs) {
    for (let start = 0; start < whole.length; start += CHUNK_BYTES) {
      const bytes = whole.subarray(start, start + CHUNK_BYTES)
      if (size + bytes.length > CHUNK_BYTES) {
        yield batch
        batch = []
        size = 0
      }
      batch.push({ hash, start, bytes })
      size += bytes.length
    }
  }
  yield batch
}

/** The quickest Brotli halves a table of prices in less time than Postgres takes to write the other half. */
async function compressed(chunk: Chunk): Promise<Chunk> {
  const options = {
    ...roomFor(chunk.bytes.length),
    params: { [constants.BROTLI_PARAM_QUALITY]: 0 },
  }
  return { ...chunk, bytes: await promisify(brotliCompress)(chunk.bytes, options) }
}

/** Each time that its output is full, zlib waits for this thread. */
function roomFor(bytes: number): BrotliOptions {
  return { chunkSize: Math.min(bytes, CHUNK_BYTES) + constants.Z_MIN_CHUNK }
}

/** The bytes travel end to end, since `pg` would send an array of them in hexadecimal. */
async function insertChunks(query: Query, chunks: readonly Chunk[]): Promise<void> {
  if (chunks.length === 0) return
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
    const room = { ...roomFor(bytes.length - start), maxOutputLength: bytes.length - start }
    const piece = chunk && (await promisify(brotliDecompress)(chunk.bytes, room).catch(() => {}))
    if (!piece?.length) break
    bytes.set(piece, start)
    digest.update(piece)
    start += piece.length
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
