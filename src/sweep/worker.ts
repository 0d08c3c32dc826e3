import { statSync } from 'node:fs'
import { hostname, loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../base/input-error.ts'
import { version } from '../base/package.ts'
import { counted } from '../data/names.ts'
import type { Connection } from '../queue/redis/connection.ts'
import { Threads } from '../queue/threads.ts'
import type { Store } from '../store/store.ts'
import { storeId } from '../store/store-id.ts'
import { recordHeartbeat, removeWorker } from '../store/workers.ts'
import { Admission, type AdmissionOptions } from './admission.ts'
import { exchangeOf, type QueueOptions, withQueue } from './with-queue.ts'
import { withOpeningStore } from './with-store.ts'

export interface WorkerOptions extends QueueOptions, AdmissionOptions {
  /** The number of threads. By default, one for each core. */
  readonly workers?: number
  /** How many seconds after this worker's last sign of life its trials go to others. By default 15. */
  readonly lock?: number
  /** How many seconds running trials get to finish once `signal` aborts. By default 20. */
  readonly grace?: number
}

const HEARTBEAT_MS = 2000

/** Runs the trials of all of a store's sweeps that are on the queue, until `signal` aborts. */
export async function worker(options: WorkerOptions = {}): Promise<void> {
  const { allowCode } = options
  if (
    typeof allowCode === 'string' &&
    !statSync(allowCode, { throwIfNoEntry: false })?.isDirectory()
  ) {
    throw new InputError('--allow-code takes the folder of the experiment file, or nothing')
  }
  await withQueue(options, async (connection) => {
    if (!connection) {
      throw new InputError('a worker needs --queue redis://… and --store postgres://…')
    }
    const threads = new Threads(options.workers)
    try {
      await withOpeningStore(options, async (opening) => {
        do await serve(await opening, connection, threads, options)
        while (!options.signal?.aborted)
      })
    } finally {
      await threads.close()
    }
  })
}

/** Until the signal aborts, or the store is dropped and made anew, which gives it other queues. */
async function serve(
  store: Store,
  connection: Connection,
  threads: Threads,
  options: WorkerOptions,
): Promise<void> {
  const { signal, onNotice, grace = 20 } = options
  const { Consumer } = await import('../queue/redis/consumer.ts')
  const exchange = await exchangeOf(connection, store)
  const admission = new Admission(store, options)
  const consumer = await Consumer.open(exchange, {
    capacity: threads,
    lockSeconds: options.lock,
    open: async (listing) => threads.queue(await admission.admit(listing)),
    onNotice,
  })
  let replaced = false
  const beat = async (): Promise<void> => {
    const notes = consumer.listings.flatMap(({ sweepId }) => admission.refusals.get(sweepId) ?? [])
    try {
      await recordHeartbeat(store, {
        id: consumer.id,
        host: hostname(),
        pid: process.pid,
        threads: threads.size,
        busy: threads.busy,
        load: loadavg()[0],
        version,
        note: notes.join('; ') || undefined,
      })
      replaced = (await storeId(store)) !== exchange.storeId
    } catch {
      // A worker needs the store only to open a sweep, so it works on through any outage of it.
    }
  }

  await beat()
  const size = counted(threads.size, 'thread')
  onNotice?.(`listening on ${connection.address.label} for ${store.label}, with ${size}`)
  // The store may hang, and handing trials back must not wait for it.
  let beating: Promise<void> | undefined
  while (!signal?.aborted && !replaced) {
    beating ??= beat().then(() => (beating = undefined))
    await sleep(HEARTBEAT_MS, undefined, { signal }).catch(() => {})
  }
  onNotice?.(
    replaced
      ? 'the store has been made anew; starting over'
      : `leaving; trials that do not end within ${grace} s are handed back`,
  )
  await consumer.close(replaced ? 0 : grace)
  await beating
  await removeWorker(store, consumer.id).catch(() => {})
}
