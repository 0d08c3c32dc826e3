import { randomBytes } from 'node:crypto'
import { brotliCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { sha256 } from '../../../src/base/hash.ts'
import { pack } from '../../../src/base/pack.ts'
import {
  getArtifact,
  keepArtifacts,
  listArtifacts,
  putArtifacts,
} from '../../../src/store/blobs/artifacts.ts'
import { writeBlobs } from '../../../src/store/blobs/blobs.ts'
import { getDataset, putDataset } from '../../../src/store/blobs/datasets.ts'
import type { Store } from '../../../src/store/store.ts'
import { deleteSweep } from '../../../src/store/sweeps/delete.ts'
import { runningSweep } from '../samples.ts'

const artifact = (trial: number, name: string, text: string) => ({
  trial,
  name,
  mediaType: 'text/plain',
  bytes: new TextEncoder().encode(text),
})

export function blobContract(store: () => Store) {
  const holds = async (text: string) => (await getDataset(store(), sha256(text))) !== undefined

  test('a data set of several chunks, stored twice at once, comes back in shared memory', async () => {
    const packed = pack({ column: new Uint8Array(randomBytes(9_000_000)) })
    const [hash] = await Promise.all([putDataset(store(), packed), putDataset(store(), packed)])
    const fetched = (await getDataset(store(), hash)) as Uint8Array
    expect(fetched.buffer).toBeInstanceOf(SharedArrayBuffer)
    expect(Buffer.compare(fetched, packed)).toBe(0)
  })

  test('a data set is not seen before it is committed', async () => {
    let seen: Promise<boolean> | undefined
    const interrupted = store().transaction(async (query) => {
      await writeBlobs(query, new Map([[sha256('half'), Buffer.from('half')]]))
      seen = holds('half')
      throw new Error('interrupted')
    })
    await expect(interrupted).rejects.toThrow('interrupted')
    expect(await seen).toBe(false)
  })

  test('damaged bytes are never handed out', async () => {
    const hash = await putDataset(store(), Buffer.from('sound'))
    const others = ['found', 'sound and more', ''].map((text) => brotliCompressSync(text))
    for (const bytes of [...others, Buffer.from('sound')]) {
      await store().query('UPDATE foldwise.chunk SET bytes = $2 WHERE hash = $1', [hash, bytes])
      await expect(getDataset(store(), hash)).rejects.toThrow('damaged')
    }
  })

  test('a column of dates takes a small part of its size in the store', async () => {
    const dates = new Float64Array(1_000_000).map((_, row) => Math.floor(row / 500) * 86_400_000)
    const packed = pack({ dates })
    const hash = await putDataset(store(), packed)
    const [{ size }] = await store().query(
      'SELECT sum(length(bytes))::integer AS size FROM foldwise.chunk WHERE hash = $1',
      [hash],
    )
    expect(size).toBeLessThan(packed.length / 20)
    expect(Buffer.compare(await getDataset(store(), hash), packed)).toBe(0)
  })

  test('artifacts are listed, replaced and dropped, and leave no bytes behind', async () => {
    const { sweep, lease } = await runningSweep(store())
    await putArtifacts(store(), lease, [artifact(0, 'model', 'old'), artifact(1, 'model', 'other')])
    await putArtifacts(store(), lease, [artifact(0, 'model', 'newer'), artifact(0, 'empty', '')])
    await keepArtifacts(store(), lease, [0])
    expect(await listArtifacts(store(), sweep.id)).toEqual([
      { trial: 0, name: 'empty', mediaType: 'text/plain', size: 0 },
      { trial: 0, name: 'model', mediaType: 'text/plain', size: 5 },
    ])
    expect(await getArtifact(store(), sweep.id, 0, 'model')).toEqual(artifact(0, 'model', 'newer'))
    expect(await getArtifact(store(), sweep.id, 1, 'model')).toBeUndefined()
    expect([await holds('old'), await holds('other')]).toEqual([false, false])
  })

  test('many artifacts, of any size and with repeats, are stored at once', async () => {
    const { sweep, lease } = await runningSweep(store())
    const large = { ...artifact(1, 'large', ''), bytes: new Uint8Array(randomBytes(5_000_000)) }
    const small = [0, 1, 2, 3].map((trial) => artifact(trial, '{"a", b}', `text ${trial % 3}`))
    const overtaken = artifact(0, '{"a", b}', 'overtaken')
    await putArtifacts(store(), lease, [overtaken, ...small.toSpliced(2, 0, large)])
    for (const { trial, name, bytes } of [...small, large]) {
      const stored = await getArtifact(store(), sweep.id, trial, name)
      expect(Buffer.compare(stored?.bytes as Uint8Array, bytes)).toBe(0)
    }
    expect(await holds('overtaken')).toBe(false)
  })

  test('deleting a sweep removes the data that only it used', async () => {
    const first = await runningSweep(store(), [], { dataHash: sha256('data') })
    const second = await runningSweep(store(), [], { dataHash: sha256('data') })
    await putDataset(store(), Buffer.from('data'))
    await putArtifacts(store(), first.lease, [artifact(0, 'a', 'own'), artifact(0, 'b', 'shared')])
    await putArtifacts(store(), second.lease, [artifact(0, 'b', 'shared')])
    const held = () => Promise.all(['data', 'shared', 'own'].map(holds))
    await deleteSweep(store(), first.sweep.id)
    expect(await held()).toEqual([true, true, false])
    await deleteSweep(store(), second.sweep.id)
    expect(await held()).toEqual([false, false, false])
  })
}
