import { randomUUID } from 'node:crypto'
import { type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises'
import type { Readable, Writable } from 'node:stream'
import { InputError } from '../base/input-error.ts'
import { dumpStore } from '../store/dump/dump.ts'
import type { DumpCounts } from '../store/dump/format.ts'
import { isDump, restoreStore } from '../store/dump/restore.ts'
import type { Store } from '../store/store.ts'
import { type StoreOptions, withOpeningStore, withStore } from './with-store.ts'
import { keepOtherFiles } from './writing.ts'

export type { DumpCounts }

/** Writes the whole store to a file or a stream, and gives the number of rows of each table. */
export function dump(target: string | Writable, options: StoreOptions = {}): Promise<DumpCounts> {
  return withStore(options, (store) =>
    typeof target === 'string' ? dumpToFile(store, target) : dumpStore(store, target),
  )
}

/** Loads a dump into a store that has no sweeps: all of it, or nothing. */
export async function restore(
  source: string | Readable,
  options: StoreOptions = {},
): Promise<DumpCounts> {
  if (typeof source !== 'string') {
    return withOpeningStore(options, async (store) => restoreStore(await store, source))
  }
  const file = await openFile(source, 'r')
  try {
    if ((await file.stat()).isDirectory()) throw new InputError(`${source} is a folder, not a dump`)
    return await restore(file.createReadStream(), options)
  } finally {
    await file.close()
  }
}

/** An earlier dump at `path` is replaced only by a whole new one. */
async function dumpToFile(store: Store, path: string): Promise<DumpCounts> {
  await keepOtherFiles(path, 'dump', isDump)
  const existing = await stat(path).catch(() => undefined)
  if (existing && !existing.isFile()) {
    return dumpStore(store, (await openFile(path, 'w')).createWriteStream())
  }
  const target = existing ? await realpath(path) : path
  const draft = `${target}.${randomUUID().slice(0, 8)}.part`
  const file = await openFile(draft, 'w', path)
  try {
    if (existing) await file.chmod(existing.mode)
    const counts = await dumpStore(store, file.createWriteStream({ flush: true }))
    await rename(draft, target)
    return counts
  } finally {
    await file.close()
    await rm(draft, { force: true })
  }
}

function openFile(path: string, mode: 'r' | 'w', shown = path): Promise<FileHandle> {
  return open(path, mode).catch(({ message }) => {
    throw new InputError(
      `cannot ${mode === 'r' ? 'read' : 'write'} ${shown}: ${message.split(',')[0]}`,
    )
  })
}
