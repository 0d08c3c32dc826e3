import type { TrialResult } from '../../evaluate/result.ts'
import type { Store } from '../store.ts'
import { type EndedRow, type EndedTrial, type StoredTrial, toEndedTrial } from './trial.ts'

const PAGE = 2000
const LARGEST_INTEGER = 2 ** 31 - 1

/**
 * Each result is looked up by its key. Given a plain join, a planner without statistics on a new
 * sweep would pass over all of a page's results for every trial.
 */
const RANGE = `
  FROM foldwise.trial t
  LEFT JOIN LATERAL (
    SELECT * FROM foldwise.result WHERE sweep_id = $1 AND number = t.number LIMIT 1
  ) r ON true
  WHERE t.sweep_id = $1 AND t.number >= $2 AND t.number < $3::bigint
  ORDER BY t.number`

const WHOLE = `
  SELECT t.number, params, reference IS NOT NULL AS prunable, outcome, folds, simulation,
    CASE WHEN outcome IS NULL THEN reference END AS reference ${RANGE}`

const LIGHT = `SELECT t.sweep_id AS "sweepId", t.number, params, outcome ${RANGE}`

const SIMULATED = `SELECT t.number, outcome, simulation ${RANGE}`

type Simulated = Pick<TrialResult, 'state' | 'simulation'> & { readonly number: number }

interface WholeRow {
  readonly number: number
  readonly params: string
  readonly prunable: boolean
  readonly reference: string | null
  readonly outcome: string | null
  readonly folds: string
  readonly simulation: string | null
}

/** Every trial of a sweep from number `from` on, in order, read a page at a time. */
export async function* readTrials(
  store: Store,
  sweepId: number,
  from = 0,
): AsyncGenerator<StoredTrial> {
  for await (const page of pages<WholeRow>(store, WHOLE, sweepId, from)) yield* page.map(toTrial)
}

export async function getTrial(
  store: Store,
  sweepId: number,
  number: number,
): Promise<StoredTrial | undefined> {
  if (!Number.isInteger(number) || number < 0 || number > LARGEST_INTEGER) return undefined
  const rows = await store.prepared<WholeRow>(WHOLE, [sweepId, number, number + 1])
  return rows.map(toTrial)[0]
}

/** The ended trials from number `from` on, in order and without their folds: enough for charts. */
export async function listEndedTrials(
  store: Store,
  sweepId: number,
  from = 0,
): Promise<EndedTrial[]> {
  const trials: EndedTrial[] = []
  for await (const page of pages<EndedRow>(store, LIGHT, sweepId, from)) {
    for (const row of page) if (row.outcome !== null) trials.push(toEndedTrial(row))
  }
  return trials
}

/** The state and the simulation of each ended trial, in order: what a verdict needs of the losers. */
export async function listSimulations(store: Store, sweepId: number): Promise<Simulated[]> {
  const trials: Simulated[] = []
  for await (const page of pages<WholeRow>(store, SIMULATED, sweepId, 0)) {
    for (const { number, outcome, simulation } of page) {
      if (outcome === null) continue
      const { state } = JSON.parse(outcome)
      trials.push({ number, state, simulation: simulation ? JSON.parse(simulation) : undefined })
    }
  }
  return trials
}

async function* pages<Row>(
  store: Store,
  sql: string,
  sweepId: number,
  from: number,
): AsyncGenerator<Row[]> {
  for (let start = from; ; start += PAGE) {
    const page = await store.query<Row>(sql, [sweepId, start, start + PAGE])
    yield page
    if (page.length < PAGE) return
  }
}

function toTrial(row: WholeRow): StoredTrial {
  const { number, prunable, reference, outcome, simulation } = row
  const trial = { number, params: JSON.parse(row.params), prunable }
  if (outcome === null) return reference ? { ...trial, reference: JSON.parse(reference) } : trial
  const result = { ...JSON.parse(outcome), folds: JSON.parse(row.folds) }
  if (simulation !== null) result.simulation = JSON.parse(simulation)
  return { ...trial, result }
}
