import type { Worker } from './generated/client.ts'
import type { Store } from './store.ts'
import { storable } from './text.ts'

export interface Heartbeat {
  /** Chosen by the worker, and unique to its process. */
  readonly id: string
  readonly host: string
  readonly pid: number
  readonly threads: number
  readonly busy: number
  /** The machine's load average. */
  readonly load: number
  readonly version: string
  /** Something to show beside it, such as why it declines jobs. */
  readonly note?: string
}

export interface WorkerStatus extends Heartbeat {
  readonly startedAt: Date
  readonly seenAt: Date
  /** Since its last sign of life, by the database's clock. */
  readonly silentSeconds: number
  /** Whether that is so long that it has probably died. */
  readonly silent: boolean
}

const SILENT_SECONDS = 15

/** Records a sign of life, and forgets workers that have given none for a day. */
export async function recordHeartbeat(store: Store, heartbeat: Heartbeat): Promise<void> {
  const { id, host, pid, threads, busy, load, version, note } = heartbeat
  await store.query(
    `WITH forgotten AS (
       DELETE FROM foldwise.worker WHERE seen_at < now() - interval '1 day' AND id <> $1
     )
     INSERT INTO foldwise.worker (id, host, pid, threads, busy, load, version, note)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
     ON CONFLICT (id) DO UPDATE SET
       threads = $4, busy = $5, load = $6, version = $7, note = $8, seen_at = now()`,
    [id, host, pid, threads, busy, load, version, note && storable(note)],
  )
}

export async function listWorkers(store: Store): Promise<WorkerStatus[]> {
  const rows = await store.prepared<Worker & { now: Date }>(
    `SELECT id, host, pid, threads, busy, load, version, note,
       started_at AS "startedAt", seen_at AS "seenAt", now()
     FROM foldwise.worker ORDER BY host, pid`,
  )
  return rows.map(({ now, ...row }) => {
    const silentSeconds = Math.max(0, now.getTime() - row.seenAt.getTime()) / 1000
    return {
      ...row,
      note: row.note ?? undefined,
      silentSeconds,
      silent: silentSeconds >= SILENT_SECONDS,
    }
  })
}

export async function removeWorker(store: Store, id: string): Promise<void> {
  await store.prisma(({ worker }) => worker.deleteMany({ where: { id } }))
}
