import { InputError } from '../../base/input-error.ts'
import { suggest } from '../../base/suggest.ts'
import type { Direction } from '../../search/space.ts'
import type { Sweep as SweepRow } from '../generated/client.ts'
import { Parameters } from '../leaderboard/fields.ts'
import type { Store } from '../store.ts'
import { storable } from '../text.ts'
import { type Holder, isDead } from './holder.ts'
import type { Sweep, SweepState } from './sweep.ts'

export interface SweepFilter {
  readonly name?: string
  /** Keeps the sweeps that have all of these. */
  readonly tags?: readonly string[]
  /** Keeps the sweeps whose note holds this text, in any case. */
  readonly note?: string
}

/** The one last run comes first. */
export function listSweeps(store: Store, { name, tags, note }: SweepFilter = {}): Promise<Sweep[]> {
  return readSweeps(store, { name, tags, note })
}

export async function getSweep(store: Store, id: number): Promise<Sweep | undefined> {
  return (await readSweeps(store, { id }))[0]
}

/** The sweep that a user means by NAME (the one last run) or NAME@N (the Nth of that name). */
export async function findSweep(store: Store, reference: string): Promise<Sweep> {
  const [last] = await readSweeps(store, { name: reference }, 1)
  if (last) return last
  const [, name = reference, ordinal] = /^(.+)@(\d+)$/s.exec(reference) ?? []
  const namesakes = await listSweeps(store, { name })
  const found = namesakes.find((sweep) => sweep.ordinal === Number(ordinal))
  if (found) return found
  if (namesakes.length > 0) {
    const ordinals = namesakes.map((sweep) => sweep.ordinal).sort((a, b) => a - b)
    throw new InputError(`there is no sweep ${reference}; "${name}" has @${ordinals.join(', @')}`)
  }
  const rows = await store.prisma(({ sweep }) =>
    sweep.groupBy({ by: 'name', orderBy: { name: 'asc' } }),
  )
  const advice =
    suggest(
      name,
      rows.map((row) => row.name),
    ) || '; the store is empty'
  throw new InputError(`there is no sweep "${name}" in ${store.label}${advice}`)
}

/** A sweep with its best trial, and the database's time. */
interface Row extends Omit<SweepRow, 'leaseNumber'> {
  readonly now: Date
  readonly number: number | null
  readonly value: number | null
}

const COLUMNS = `id, name, ordinal, identity, source, experiment, setup, folder, version, objectives,
  directions, space, wanted, tags, note, state, reason, conclusion, proposed, complete, pruned, failed,
  starting_trials AS "startingTrials", data_hash AS "dataHash", results_version AS "resultsVersion",
  metric_names AS "metricNames", git_commit AS commit, lease_holder AS "leaseHolder",
  lease_expires_at AS "leaseExpiresAt", created_at AS "createdAt", last_run_at AS "lastRunAt",
  ended_at AS "endedAt", now(), best.number, best.value`

const LAST_RUN_FIRST = 'ORDER BY last_run_at DESC, id DESC'

async function readSweeps(
  store: Store,
  { id, name, tags, note }: SweepFilter & { readonly id?: number },
  most: 1 | 'ALL' = 'ALL',
): Promise<Sweep[]> {
  const parameters = new Parameters()
  const conditions = [
    id !== undefined && `id = ${parameters.add(id, 'integer')}`,
    name !== undefined && `name = ${parameters.add(storable(name), 'text')}`,
    tags?.length && `tags @> ${parameters.add(tags.map(storable), 'text[]')}`,
    note && `strpos(lower(note), lower(${parameters.add(storable(note), 'text')})) > 0`,
  ]
  const where = conditions.filter(Boolean).join(' AND ') || 'true'
  const rows = await store.prepared<Row>(
    `SELECT ${COLUMNS}
     FROM (SELECT * FROM foldwise.sweep WHERE ${where} ${LAST_RUN_FIRST} LIMIT ${most}) kept
     LEFT JOIN LATERAL (
       SELECT best_trial AS number, best_value AS value FROM foldwise.sweeps WHERE sweep_id = id LIMIT 1
     ) best ON true
     ${LAST_RUN_FIRST}`,
    parameters.values,
  )
  return rows.map(toSweep)
}

function toSweep(row: Row): Sweep {
  const { complete, pruned, failed, now, number, value } = row
  const holder = row.leaseHolder as Holder | null
  const live = holder && row.leaseExpiresAt && row.leaseExpiresAt > now && !isDead(holder)
  const abandoned = row.state === 'running' && !live
  return {
    id: row.id,
    name: row.name,
    ordinal: row.ordinal,
    identity: row.identity,
    source: row.source,
    experiment: JSON.parse(row.experiment),
    setup: JSON.parse(row.setup),
    startingTrials: row.startingTrials === null ? undefined : JSON.parse(row.startingTrials),
    folder: row.folder,
    dataHash: row.dataHash ?? undefined,
    version: row.version,
    resultsVersion: row.resultsVersion,
    objectives: row.objectives.map((name, index) => ({
      name,
      direction: row.directions[index] as Direction,
    })),
    space: JSON.parse(row.space),
    metricNames: row.metricNames,
    wanted: row.wanted,
    tags: row.tags,
    note: row.note ?? undefined,
    commit: row.commit ?? undefined,
    state: abandoned ? 'stopped' : (row.state as SweepState),
    reason: abandoned ? 'its run ended without notice' : (row.reason ?? undefined),
    holder: live ? holder : undefined,
    conclusion: row.conclusion === null ? undefined : JSON.parse(row.conclusion),
    counts: { complete, pruned, failed, pending: row.proposed - complete - pruned - failed },
    best: number === null || value === null ? undefined : { number, value },
    createdAt: row.createdAt,
    lastRunAt: row.lastRunAt,
    endedAt: row.endedAt ?? undefined,
  }
}
