import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { PoolConfig } from 'pg'
import { ownerSocket, prepareFolder, reachOwner } from './embedded/client.ts'
import { NoStoreError } from './errors.ts'
import { isServer, serverLabel } from './location.ts'
import { knownMigrations, migrate, pendingMigrations } from './migrate.ts'
import type { Store } from './store.ts'

export interface OpenOptions {
  /** With false, a location that holds no store is left alone and `NoStoreError` is thrown. */
  readonly create?: boolean
}

/** An owner that has not answered by then is still starting. */
const ANSWER_MS = 20

/** Opens the store in a folder or at a `postgres://` URL, and brings its schema up to date. */
export async function openStore(
  location: string,
  { create = true }: OpenOptions = {},
): Promise<Store> {
  const store = isServer(location)
    ? await openServer(location)
    : await openFolder(resolve(location), create)
  try {
    const pending = await pendingMigrations(store.prepared)
    if (!create && pending.length === knownMigrations().length) throw new NoStoreError(store.label)
    if (pending.length > 0) await store.transaction(migrate)
    return store
  } catch (error) {
    await store.close()
    throw error
  }
}

/** Gives an embedded store a head start. Whatever is wrong with it is for `openStore` to report. */
export async function wakeStore(location: string): Promise<void> {
  if (isServer(location)) return
  try {
    prepareFolder(resolve(location), true)
    await reachOwner(resolve(location))
  } catch {}
}

async function openServer(url: string): Promise<Store> {
  const label = serverLabel(url)
  const { PooledStore } = await import('./pooled-store.ts')
  return new PooledStore(label, false, {
    connectionString: url,
    application_name: 'foldwise',
    max: 4,
    connectionTimeoutMillis: 5000,
    // A server that freezes or vanishes closes no connection, and would be waited for for ever.
    query_timeout: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  })
}

async function openFolder(folder: string, create: boolean): Promise<Store> {
  prepareFolder(folder, create)
  const reaching = reachOwner(folder)
  // A later connection follows a broken one, and may have to start another owner.
  const unused = [reaching]
  // Every setting is spelled out, so that the user's PG* variables have no say.
  const config: PoolConfig = {
    stream: () => ownerSocket(unused.pop() ?? reachOwner(folder)),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    // The owner has one session. This connection stays open, which keeps the owner alive.
    max: 1,
    idleTimeoutMillis: 0,
  }
  const [store] = await Promise.all([
    import('./pooled-store.ts').then(async ({ PooledStore }) => {
      const store = new PooledStore(folder, true, config)
      const starting = await Promise.race([
        reaching.then(() => false),
        sleep(ANSWER_MS, true, { ref: false }),
      ])
      if (starting) await store.warmUp()
      return store
    }),
    reaching,
  ])
  return store
}
