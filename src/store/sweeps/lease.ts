import { randomUUID } from 'node:crypto'
import { LeaseLostError } from '../errors.ts'
import type { Store } from '../store.ts'
import { jsonOrNull, storable } from '../text.ts'
import { type Holder, isDead, thisProcess } from './holder.ts'
import type { Conclusion, SweepState } from './sweep.ts'

/** The right to coordinate a sweep. A write with any number but the latest is refused. */
export interface Lease {
  readonly sweepId: number
  readonly number: number
  /** How long it lasts after each renewal, by the database's clock. */
  readonly seconds: number
}

export type Acquisition =
  | { readonly lease: Lease }
  | { readonly lease?: undefined; readonly holder: Holder; readonly secondsLeft: number }

export interface LeaseOptions {
  readonly seconds?: number
  /** Give the same text when repeating a call whose answer was lost, to be known as the holder. */
  readonly claim?: string
}

interface LeaseRow {
  readonly number: number
  readonly holder: Holder | null
  readonly secondsLeft: number
}

/** Takes the lease if it is free, expired, or held by a dead process of this machine. */
export async function acquireLease(
  store: Store,
  sweepId: number,
  { seconds = 20, claim = randomUUID() }: LeaseOptions = {},
): Promise<Acquisition> {
  for (;;) {
    const [current] = await store.query<LeaseRow | undefined>(
      `SELECT lease_number AS number, lease_holder AS holder,
         date_part('epoch', lease_expires_at - now()) AS "secondsLeft"
       FROM foldwise.sweep WHERE id = $1`,
      [sweepId],
    )
    if (!current) throw new LeaseLostError()
    const { number, holder, secondsLeft } = current
    if (holder && secondsLeft > 0 && holder.claim !== claim && !isDead(holder)) {
      return { holder, secondsLeft }
    }
    const taken = await store.query(
      `UPDATE foldwise.sweep SET
         lease_number = $2 + 1, lease_holder = $3,
         lease_expires_at = clock_timestamp() + make_interval(secs => $4),
         state = 'running', reason = NULL, last_run_at = clock_timestamp(), ended_at = NULL
       WHERE id = $1 AND lease_number = $2 RETURNING id`,
      [sweepId, number, thisProcess(claim), seconds],
    )
    if (taken.length > 0) return { lease: { sweepId, number: number + 1, seconds } }
  }
}

/** Extends the lease, even one that has expired, as long as nobody else has taken it. */
export async function renewLease(
  store: Store,
  lease: Lease,
): Promise<'held' | 'cancelled' | 'lost'> {
  const [sweep] = await store.query<{ state: SweepState } | undefined>(
    `UPDATE foldwise.sweep SET lease_expires_at = clock_timestamp() + make_interval(secs => $3)
     WHERE id = $1 AND lease_number = $2 AND lease_holder IS NOT NULL RETURNING state`,
    [lease.sweepId, lease.number, lease.seconds],
  )
  if (!sweep) return 'lost'
  return sweep.state === 'cancelled' ? 'cancelled' : 'held'
}

export interface Ending {
  readonly state: Exclude<SweepState, 'running'>
  readonly reason?: string
  /** Left out, an earlier conclusion stays, unless results have come since. */
  readonly conclusion?: Conclusion
}

/** Ends a run: records how, and frees the lease. */
export async function releaseLease(store: Store, lease: Lease, ending: Ending): Promise<void> {
  const { state, reason, conclusion } = ending
  const released = await store.query(
    `WITH released AS (
       UPDATE foldwise.sweep SET
         state = $3, reason = $4, conclusion = coalesce($5, conclusion),
         lease_holder = NULL, lease_expires_at = NULL, ended_at = now()
       WHERE id = $1 AND lease_number = $2 RETURNING id
     ), cleared AS (
       DELETE FROM foldwise.progress WHERE sweep_id IN (SELECT id FROM released)
     )
     SELECT FROM released`,
    [lease.sweepId, lease.number, state, reason && storable(reason), jsonOrNull(conclusion)],
  )
  if (released.length === 0) throw new LeaseLostError()
}
