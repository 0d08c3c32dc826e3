import type { Direction, Value } from '../../search/space.ts'
import type { Store } from '../store.ts'
import { type EndedRow, type EndedTrial, toEndedTrial } from '../trials/trial.ts'
import { compileWhere } from './compile-where.ts'
import { Fields, Parameters, type RankedSweep } from './fields.ts'

export interface LeaderboardQuery {
  /** Left out, all trials are given. */
  readonly top?: number
  readonly offset?: number
  /** A metric, a parameter, `value` or `number` to order by, in place of the first objective. */
  readonly by?: { readonly name: string; readonly direction: Direction }
  /** A filter, such as `model = 'random_forest' and accuracy > 0.52`. */
  readonly where?: string
  /** Keeps the best trial for each combination of these parameters. */
  readonly per?: readonly string[]
  /** Adds each trial's folds. */
  readonly folds?: boolean
}

export interface Statement {
  readonly text: string
  readonly values: unknown[]
}

/** How many of each sweep's leaders a filter is tried on before the whole sweep is scanned. */
const LEADERS = 5000
/** The order of the indexes on `score`. */
const RANKED = 'ORDER BY tier, loss, number'

/**
 * The ended trials of some sweeps, best first: complete ones that break no constraint, then those
 * that do, then pruned and failed ones. Ties go to the earlier sweep and the lower number.
 */
export async function leaderboard(
  store: Store,
  sweeps: readonly RankedSweep[],
  { by, ...rest }: LeaderboardQuery = {},
): Promise<EndedTrial[]> {
  if (sweeps.length === 0) return []
  const isObjective = sweeps.every(
    ({ objectives: [first] }) => first.name === by?.name && first.direction === by.direction,
  )
  const query: LeaderboardQuery = isObjective ? rest : { ...rest, by }
  const isPlain = sweeps.length === 1 && !query.where && !query.by && !query.per?.length
  const execute = isPlain ? store.prepared : store.query
  const run = async ({ text, values }: Statement): Promise<EndedTrial[]> =>
    (await execute<EndedRow>(text, values)).map(toEndedTrial)
  // Postgres cannot guess how many trials a filter on JSON keeps. Walking the index is best when
  // it keeps many and several times slower than a scan when it keeps few, so we try a short walk.
  if (query.where && query.top && !query.by && !query.per?.length && sweeps.length === 1) {
    const found = await run(leaderboardStatement(sweeps, query, LEADERS))
    if (found.length === query.top) return found
  }
  return run(leaderboardStatement(sweeps, query))
}

/** How many ended trials pass a filter. */
export async function countTrials(
  store: Store,
  sweeps: readonly RankedSweep[],
  where?: string,
): Promise<number> {
  if (sweeps.length === 0) return 0
  const parameters = new Parameters()
  const ids = parameters.add(
    sweeps.map(({ id }) => id),
    'integer[]',
  )
  const filter = where?.trim() ? compileWhere(where, new Fields(sweeps, parameters)) : 'true'
  const [{ count }] = await store.query<{ count: number }>(
    `SELECT count(*)::integer FROM foldwise.score WHERE sweep_id = ANY (${ids}) AND ${filter}`,
    parameters.values,
  )
  return count
}

/** The SQL of a leaderboard; with `leaders`, of one that looks only at so many of the best trials. */
export function leaderboardStatement(
  sweeps: readonly RankedSweep[],
  query: LeaderboardQuery,
  leaders?: number,
): Statement {
  const { top, offset = 0, by, where, per = [], folds } = query
  const parameters = new Parameters()
  const fields = new Fields(sweeps, parameters)
  const filters = where?.trim() ? [compileWhere(where, fields)] : []
  const groups = per.map((name) => fields.get(name).sql)
  if (groups.length > 0) filters.push(`num_nonnulls(${groups}) > 0`)
  // Adding 0 keeps a scan of the whole sweep off the index, which would visit pages at random.
  const tier = (by || filters.length > 0) && !leaders ? 'tier + 0' : 'tier'
  const key = by ? fields.get(by.name).sql : 'loss'
  const order = `tier, key ${by?.direction === 'maximize' ? 'DESC' : 'ASC'} NULLS LAST, sweep_id, number`
  const limit = (rows?: number): string => `LIMIT ${parameters.add(rows, 'bigint')}`
  const names = groups.map((_, index) => `group_${index}`)
  const columns = [
    `${tier} AS tier`,
    `${key} AS key`,
    ...groups.map((sql, i) => `${sql} AS ${names[i]}`),
  ]

  // Each sweep is ranked apart, which its stretch of the index can do without sorting.
  const ranked = sweeps.map((sweep) => {
    const rows = contendersOf(sweep, query, parameters, leaders)
    const kept = `SELECT sweep_id, number, ${columns} FROM (${rows}) s WHERE ${filters.join(' AND ') || 'true'}`
    if (groups.length > 0 || top === undefined) return kept
    return `(${kept} ORDER BY ${order} ${limit(offset + top)})`
  })
  const merged = `(${ranked.join(' UNION ALL ')}) merged`
  const candidates =
    groups.length > 0
      ? `(SELECT DISTINCT ON (${names}) * FROM ${merged} ORDER BY ${names}, ${order}) best`
      : merged
  const text = `
    SELECT sweep_id AS "sweepId", number,
      ${lookUp('trial', 'params')}, ${lookUp('result', 'outcome')}
      ${folds ? `, ${lookUp('result', 'folds')}` : ''}
    FROM (
      SELECT * FROM ${candidates} ORDER BY ${order} ${limit(top)} OFFSET ${parameters.add(offset, 'bigint')}
    ) shown
    ORDER BY ${order}`
  return { text, values: parameters.values }
}

/** The SQL for those of a sweep's scores that could be shown, as few as an index can tell. */
function contendersOf(
  sweep: RankedSweep,
  { by, where, per = [] }: LeaderboardQuery,
  parameters: Parameters,
  leaders?: number,
): string {
  const all = `SELECT * FROM foldwise.score WHERE sweep_id = ${parameters.add(sweep.id, 'integer')}`
  if (leaders) return `${all} ${RANKED} LIMIT ${leaders}`
  const models = per.length === 1 && per[0] === 'model' && !by && !where && modelsOf(sweep)
  if (!models) return all
  return `SELECT best.* FROM unnest(${parameters.add(models, 'text[]')}) model,
    LATERAL (${all} AND params ->> 'model' = model ${RANKED} LIMIT 1) best`
}

/** The values of `model`, unless the user's own code has made it something other than plain names. */
function modelsOf({ space }: RankedSweep): readonly Value[] | undefined {
  const { distribution } = space.find(({ name }) => name === 'model') ?? {}
  const choices = distribution && 'choice' in distribution ? distribution.choice : undefined
  const isName = (choice: Value): boolean => typeof choice === 'string' && /^\w+$/.test(choice)
  return choices?.every(isName) ? choices : undefined
}

/** Unlike a join, this is always one probe of an index for each trial that is shown. */
function lookUp(table: string, column: string): string {
  return `(SELECT ${column} FROM foldwise.${table} WHERE (sweep_id, number) = (shown.sweep_id, shown.number))`
}
