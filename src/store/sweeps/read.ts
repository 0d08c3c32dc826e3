import { InputError } from '../../base/input-error.ts'
import { suggest } from '../../base/suggest.ts'
import type { Direction } from '../../search/space.ts'
import type { Prisma, Sweep as SweepRow } from '../generated/client.ts'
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
  return readSweeps(store, {
    name: name === undefined ? undefined : storable(name),
    tags: tags?.length ? { hasEvery: tags.map(storable) } : undefined,
    // Prisma hands the text to LIKE as it is.
    note: note
      ? { contains: storable(note).replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' }
      : undefined,
  })
}

export async function getSweep(store: Store, id: number): Promise<Sweep | undefined> {
  return (await readSweeps(store, { id }))[0]
}

/** The sweep that a user means by NAME (the one last run) or NAME@N (the Nth of that name). */
export async function findSweep(store: Store, reference: string): Promise<Sweep> {
  const [last] = await readSweeps(store, { name: storable(reference) }, 1)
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

interface Standing {
  readonly id: number
  readonly now: Date
  readonly number: number | null
  readonly value: number | null
}

/** @internal Its filter is a type of Prisma, which users do not have. */
export async function readSweeps(
  store: Store,
  where: Prisma.SweepWhereInput,
  take?: number,
): Promise<Sweep[]> {
  const rows = await store.prisma(({ sweep }) =>
    sweep.findMany({ where, take, orderBy: [{ lastRunAt: 'desc' }, { id: 'desc' }] }),
  )
  if (rows.length === 0) return []
  const standings = await store.query<Standing>(
    `SELECT id, now(), best.number, best.value
     FROM unnest($1::integer[]) WITH ORDINALITY wanted (id, place)
     LEFT JOIN LATERAL (
       SELECT best_trial AS number, best_value AS value FROM foldwise.sweeps WHERE sweep_id = id LIMIT 1
     ) best ON true
     ORDER BY place`,
    [rows.map((row) => row.id)],
  )
  return rows.map((row, index) => toSweep(row, standings[index]))
}

function toSweep(row: SweepRow, { now, number, value }: Standing): Sweep {
  const { complete, pruned, failed } = row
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
