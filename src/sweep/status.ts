import { sum } from '../base/moments.ts'
import type { Connection } from '../queue/redis/connection.ts'
import type { Depth } from '../queue/redis/exchange.ts'
import type { Store } from '../store/store.ts'
import { listSweeps } from '../store/sweeps/read.ts'
import { listWorkers } from '../store/workers.ts'
import { entryOf, type SweepEntry } from './summary.ts'
import { exchangeOf, type QueueOptions, withQueue } from './with-queue.ts'
import { withStore } from './with-store.ts'

export interface Status {
  /** Those that are running, and the few that ran last. */
  readonly sweeps: readonly SweepStatus[]
  /** The jobs of all sweeps. Null if no queue was named. */
  readonly queue: Depth | null
  readonly workers: readonly WorkerEntry[]
}

export interface SweepStatus extends SweepEntry {
  /** Trials that were proposed and have no result. */
  readonly pending: number
  /** The process that runs it, as `host:pid`. */
  readonly coordinator: string | null
  /** Null unless it is on the queue. */
  readonly queue: Depth | null
}

export interface WorkerEntry {
  readonly host: string
  readonly pid: number
  /** A worker that leaves in good order is not listed. One that does not stays for a day. */
  readonly state: 'alive' | 'silent'
  readonly threads: number
  readonly busy: number
  /** Its machine's load average over a minute. */
  readonly load: number
  readonly version: string
  /** The sweeps that it declines, and why. */
  readonly note?: string
  readonly started_at: string
  readonly seen_at: string
  /** Since its last sign of life, by the store's clock. */
  readonly silent_seconds: number
}

const RECENT = 5

/** What is going on in a store and its queue. */
export function status(options: QueueOptions = {}): Promise<Status> {
  return withQueue(options, (connection) =>
    withStore(options, async (store) => {
      const [sweeps, workers, depths] = await Promise.all([
        listSweeps(store),
        workerEntries(store),
        connection && depthsOf(connection, store),
      ])
      return {
        sweeps: sweeps
          .filter(({ state }, place) => state === 'running' || place < RECENT)
          .map((sweep) => ({
            ...entryOf(sweep),
            pending: sweep.counts.pending,
            coordinator: sweep.holder ? `${sweep.holder.host}:${sweep.holder.pid}` : null,
            queue: depths?.get(sweep.id) ?? null,
          })),
        queue: depths ? totalOf([...depths.values()]) : null,
        workers,
      }
    }),
  )
}

export async function workerEntries(store: Store): Promise<WorkerEntry[]> {
  return (await listWorkers(store)).map(
    ({ host, pid, threads, busy, load, version, note, ...seen }) => ({
      host,
      pid,
      state: seen.silent ? 'silent' : 'alive',
      threads,
      busy,
      load,
      version,
      note,
      started_at: seen.startedAt.toISOString(),
      seen_at: seen.seenAt.toISOString(),
      silent_seconds: seen.silentSeconds,
    }),
  )
}

/** By the sweep's id. */
async function depthsOf(connection: Connection, store: Store): Promise<Map<number, Depth>> {
  const exchange = await exchangeOf(connection, store)
  const depths = new Map<number, Depth>()
  try {
    for (const run of await exchange.survey()) depths.set(run.sweepId, await exchange.depth(run))
  } catch (error) {
    throw connection.fault(error)
  }
  return depths
}

function totalOf(depths: readonly Depth[]): Depth {
  return {
    waiting: sum(depths.map(({ waiting }) => waiting)),
    running: sum(depths.map(({ running }) => running)),
  }
}
