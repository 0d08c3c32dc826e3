import * as z from 'zod'
import { findMetric } from '../evaluate/metrics/registry.ts'
import { foldScores, type Metrics, type TrialResult } from '../evaluate/result.ts'
import { tiesWithBest } from '../evaluate/standard-error.ts'
import { validate } from '../experiment/validate.ts'
import type { Direction, Params } from '../search/space.ts'
import { leaderboard } from '../store/leaderboard/leaderboard.ts'
import type { Store } from '../store/store.ts'
import { referenceOf, type Sweep } from '../store/sweeps/sweep.ts'
import { getTrial } from '../store/trials/read.ts'
import { canWin, type EndedTrial, type StoredTrial } from '../store/trials/trial.ts'
import { byFront, type Fronts, frontsOf } from './fronts.ts'

/** A row of a leaderboard. It holds nothing that differs between two runs of one sweep. */
export interface RankedTrial {
  /** NAME@N, when several sweeps are ranked together. */
  readonly sweep?: string
  readonly number: number
  readonly state: TrialResult['state']
  /** The first objective's; null for a failed trial. */
  readonly value: number | null
  /** One for each objective, if there are several. */
  readonly values?: readonly number[]
  /** With several objectives: 1 on the Pareto front, 2 on the front of the rest, and so on. */
  readonly pareto_rank?: number
  readonly standard_error?: number
  /** Whether the folds fail to tell this trial from its sweep's best. */
  readonly ties_with_best?: boolean
  /** Present if the trial breaks a constraint, and so cannot win. */
  readonly violation?: number
  readonly params: Params
  readonly metrics: Metrics
  readonly failure?: TrialResult['failure']
  /** Present if the experiment flatters this score. */
  readonly cautions?: readonly string[]
}

export interface RankingQuery {
  /** Left out, all trials are given. */
  readonly top?: number
  readonly offset?: number
  /** A metric or parameter to order by, in the place of the objective. */
  readonly by?: string
  /** With `by`. By default, the way in which that gets better. */
  readonly direction?: Direction
  /** A filter, such as `model = 'random_forest' and accuracy > 0.52`. */
  readonly where?: string
  /** Keeps the best trial for each combination of these parameters. */
  readonly per?: readonly string[]
}

const pageSchema = z.object({ top: z.int().min(1).optional(), offset: z.int().min(0).optional() })

/** The ended trials of some sweeps, best first. */
export async function rankTrials(
  store: Store,
  sweeps: readonly Sweep[],
  query: RankingQuery = {},
): Promise<RankedTrial[]> {
  const [first] = sweeps
  validate(pageSchema, query)
  const { by: name } = query
  const by =
    name === undefined
      ? undefined
      : { name, direction: query.direction ?? directionOf(name, first) }
  const fronts = sweeps.length === 1 ? await frontsIfAny(store, first) : undefined
  const trials =
    fronts && !by
      ? await byFront(store, first, fronts, { ...query, by })
      : await leaderboard(store, sweeps, { ...query, by, folds: true })

  const views = new Map<number, (trial: EndedTrial) => RankedTrial>()
  for (const sweep of sweeps) {
    const bestFolds = await bestFoldsOf(store, sweep)
    const label = sweeps.length > 1 ? referenceOf(sweep) : undefined
    views.set(sweep.id, (trial) => ({
      sweep: label,
      ...viewOf(trial, sweep, bestFolds),
      pareto_rank: fronts?.ranks.get(trial.number),
    }))
  }
  return trials.map((trial) => views.get(trial.sweepId)?.(trial) as RankedTrial)
}

/** The leaderboard's row for a trial that has ended. */
export async function rankedTrial(
  store: Store,
  sweep: Sweep,
  { number, params }: StoredTrial,
  result: TrialResult,
): Promise<RankedTrial> {
  const ended = { sweepId: sweep.id, number, params, value: result.values[0] ?? null, ...result }
  return {
    ...viewOf(ended, sweep, await bestFoldsOf(store, sweep)),
    pareto_rank: (await frontsIfAny(store, sweep))?.ranks.get(number),
  }
}

/** Why the scores of these sweeps do not compare, if they do not. */
export function incomparability(sweeps: readonly Sweep[]): string | undefined {
  const facets: Record<string, (sweep: Sweep) => unknown> = {
    objectives: (sweep) => sweep.objectives,
    'data or targets': (sweep) => sweep.dataHash,
    // The baselines are scored on the very rows of each fold, so any other rows or costs show in them.
    'rows, folds or costs': (sweep) => sweep.setup,
  }
  const differing = Object.keys(facets).find(
    (facet) => new Set(sweeps.map((sweep) => JSON.stringify(facets[facet](sweep)))).size > 1,
  )
  return differing && `these sweeps have different ${differing}, so their scores do not compare`
}

async function frontsIfAny(store: Store, sweep: Sweep): Promise<Fronts | undefined> {
  return sweep.objectives.length > 1 ? frontsOf(store, sweep) : undefined
}

/** What other trials may tie with, in a sweep whose folds allow that test. */
async function bestFoldsOf(
  store: Store,
  { id, best, setup }: Sweep,
): Promise<readonly Metrics[] | undefined> {
  return best && setup.overlap ? (await getTrial(store, id, best.number))?.result?.folds : undefined
}

function viewOf(trial: EndedTrial, sweep: Sweep, bestFolds?: readonly Metrics[]): RankedTrial {
  const { overlap, cautions } = sweep.setup
  const { number, state, value, values, violation, params, metrics, failure, folds = [] } = trial
  const [{ name }] = sweep.objectives
  const comparable = overlap && bestFolds && canWin(trial)
  return {
    number,
    state,
    value,
    values: values.length > 1 ? values : undefined,
    standard_error: trial.standardError,
    ties_with_best: comparable
      ? tiesWithBest(foldScores(folds, name), foldScores(bestFolds, name), overlap)
      : undefined,
    violation: violation || undefined,
    params,
    metrics,
    failure,
    cautions: cautions.length > 0 ? cautions : undefined,
  }
}

/** The way in which a metric gets better. A parameter is listed from its lowest value. */
export function directionOf(name: string, { objectives, metricNames }: Sweep): Direction {
  const metric = metricNames.includes(name) ? name : name.replace(/^metrics\./, '')
  const objective =
    name === 'value' ? objectives[0] : objectives.find((other) => other.name === metric)
  if (objective) return objective.direction
  if (!metricNames.includes(metric)) return 'minimize'
  return findMetric(metric)?.direction ?? objectives[0].direction
}
