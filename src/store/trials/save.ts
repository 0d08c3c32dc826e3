import type { TrialResult } from '../../evaluate/result.ts'
import type { Proposal } from '../../search/search.ts'
import { LeaseLostError } from '../errors.ts'
import type { Store } from '../store.ts'
import type { Lease } from '../sweeps/lease.ts'
import type { SweepState } from '../sweeps/sweep.ts'
import { jsonOrNull, storable } from '../text.ts'
import { tierOf } from './trial.ts'

export interface TrialBatch {
  /** Trials are numbered from 0, without gaps. */
  readonly proposals?: readonly (Proposal & { readonly number: number })[]
  /** Of trials proposed earlier or in this batch. */
  readonly results?: readonly { readonly number: number; readonly result: TrialResult }[]
}

/** JSON has no line breaks, and lines need neither the escaping nor the slow parsing of an array. */
const lines = (parameter: string): string => `string_to_array(${parameter}, chr(10), '')`

/**
 * Every part depends on `held`, whose row lock keeps the lease from changing hands meanwhile. A row
 * of `given` has a trial's proposal, its result or both. With nothing to join but the one row of
 * `held`, one plan suits a batch of any size. The SELECT around $3 hides that size, since Postgres
 * would otherwise think it worth planning every small batch anew.
 */
const SAVE = `
  WITH held AS (
    SELECT id, CASE directions[1] WHEN 'maximize' THEN -1 ELSE 1 END AS sign
    FROM foldwise.sweep WHERE id = $1 AND lease_number = $2 FOR NO KEY UPDATE
  ), given AS (
    SELECT * FROM held, unnest(
      (SELECT $3::integer[]), $4::text[], $5::text[], $6::text[], $7::smallint[], $8::float8[],
      $9::jsonb[], ${lines('$10')}, ${lines('$11')}, ${lines('$12')}, ${lines('$13')}
    ) batch (number, params, reference, state, tier, value, objective_values, metrics, outcome, folds, simulation)
  ), new_trial AS (
    INSERT INTO foldwise.trial (sweep_id, number, params, reference)
    SELECT id, number, params, reference FROM given WHERE params IS NOT NULL
    ON CONFLICT DO NOTHING RETURNING number
  ), new_result AS (
    INSERT INTO foldwise.result (sweep_id, number, outcome, folds, simulation)
    SELECT id, number, outcome, folds, simulation FROM given WHERE state IS NOT NULL
    ON CONFLICT DO NOTHING
  ), scored AS MATERIALIZED (
    SELECT id, number, state, tier, value, 0 + sign * value AS loss, objective_values, metrics, coalesce(
      (SELECT params FROM foldwise.trial WHERE sweep_id = $1 AND number = given.number), params
    ) AS params
    FROM given WHERE state IS NOT NULL
  ), new_score AS (
    INSERT INTO foldwise.score
      (sweep_id, number, state, tier, value, loss, objective_values, params, metrics)
    SELECT id, number, state, tier, value, loss, objective_values,
      foldwise.queryable(params), jsonb_strip_nulls(foldwise.queryable(metrics))
    FROM scored
    ON CONFLICT DO NOTHING RETURNING state
  ), cleared AS (
    DELETE FROM foldwise.progress WHERE sweep_id IN (SELECT id FROM held)
      AND number = ANY (ARRAY(SELECT number FROM scored))
  )
  UPDATE foldwise.sweep s SET
    proposed = s.proposed + (SELECT count(*) FROM new_trial),
    complete = s.complete + added.complete,
    pruned = s.pruned + added.pruned,
    failed = s.failed + added.failed,
    conclusion = CASE WHEN added.total = 0 THEN conclusion END,
    metric_names = metric_names || ARRAY(SELECT n FROM unnest($14::text[]) n WHERE n <> ALL (metric_names))
  FROM held, (
    SELECT count(*) AS total,
      count(*) FILTER (WHERE state = 'complete') AS complete,
      count(*) FILTER (WHERE state = 'pruned') AS pruned,
      count(*) FILTER (WHERE state = 'failed') AS failed
    FROM new_score
  ) added
  WHERE s.id = held.id RETURNING s.state`

/**
 * Commits proposals and results together, in one round trip. The first proposal and the first
 * result of a number stand, so a batch is safe to repeat. Tells whether the sweep was cancelled.
 */
export async function saveTrials(
  store: Store,
  lease: Lease,
  { proposals = [], results = [] }: TrialBatch,
): Promise<'held' | 'cancelled'> {
  const proposed = new Map(proposals.toReversed().map((proposal) => [proposal.number, proposal]))
  const firsts = new Map<number, TrialResult>()
  for (const { number, result } of results) if (!firsts.has(number)) firsts.set(number, result)
  const ended = [...firsts.values()]
  // Those that have ended come first, since `unnest` pads the shorter arrays with nulls.
  const numbers = [...new Set([...firsts.keys(), ...proposals.map(({ number }) => number)])]
  const [sweep] = await store.prepared<{ state: SweepState } | undefined>(SAVE, [
    lease.sweepId,
    lease.number,
    numbers,
    numbers.map((number) => jsonOrNull(proposed.get(number)?.params)),
    numbers.map((number) => jsonOrNull(proposed.get(number)?.reference)),
    ended.map(({ state }) => state),
    ended.map(tierOf),
    ended.map(({ values }) => (Number.isFinite(values[0]) ? values[0] : null)),
    ended.map(({ values }) => JSON.stringify(values)),
    ended.map(({ metrics }) => JSON.stringify(metrics)).join('\n'),
    ended.map(({ folds, simulation, ...outcome }) => JSON.stringify(outcome)).join('\n'),
    ended.map(({ folds }) => JSON.stringify(folds)).join('\n'),
    ended.map(({ simulation }) => jsonOrNull(simulation)).join('\n'),
    [...new Set(ended.flatMap(({ metrics }) => Object.keys(metrics)))].map(storable),
  ])
  if (!sweep) throw new LeaseLostError()
  return sweep.state === 'cancelled' ? 'cancelled' : 'held'
}
