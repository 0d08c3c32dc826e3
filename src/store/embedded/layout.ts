import { type BigIntStats, existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { newerStore, StoreError } from '../errors.ts'

/** In the store's folder: the file whose lock makes a process the owner. */
export const LOCK_FILE = 'owner.lock'
/** In the store's folder: Postgres's data directory. It appears whole or not at all. */
export const DATA_FOLDER = 'pglite'

/** In the store's folder: the number of its format, which can be read without starting Postgres. */
export const FORMAT_FILE = 'store.format'
/** Raise this with any change to the folder's layout, or to a PGlite that stores data otherwise. */
export const FOLDER_FORMAT = 1

/** An older Postgres must not recover a newer one's log, or put an empty store beside its data. */
export function refuseNewerFolder(folder: string): void {
  const file = join(folder, FORMAT_FILE)
  if (existsSync(file) && Number(readFileSync(file, 'utf8')) > FOLDER_FORMAT) throw newerStore()
}

/** What the owner exits with when another process has the lock. */
export const ALREADY_OWNED = 3

/** The SQLSTATE for what an owner died of: a full disk, or some other error of input or output. */
export function faultCode(cause: string): string {
  return /No space left|quota exceeded/i.test(cause) ? '53100' : '58030'
}

/**
 * Where the owner of a lock file listens. The name comes from the file's inode, so it is short
 * whatever the folder's path, follows a folder that is moved, and differs for a copy or for a new
 * folder of the same name. It ignores TMPDIR, which two terminals may disagree on.
 */
export function ownerAddress(lock: BigIntStats): string {
  const name = `${lock.dev}-${lock.ino}`
  if (process.getuid === undefined) return `\\\\.\\pipe\\foldwise-${name}`
  const user = process.getuid()
  const folder = `/tmp/foldwise-${user}`
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const found = lstatSync(folder)
  if (!found.isDirectory() || found.uid !== user || (found.mode & 0o077) !== 0) {
    throw new StoreError(`${folder} must be a folder that only you can open; remove it`, false)
  }
  return `${folder}/${name}`
}
