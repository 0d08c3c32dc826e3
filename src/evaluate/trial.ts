import { hostname } from 'node:os'
import type { Experiment, Objective } from '../experiment/experiment.ts'
import { shouldPrune } from '../search/pruning.ts'
import type { Outcome, PruningReference } from '../search/search.ts'
import { lossOf } from '../search/space.ts'
import type { Artifact, FoldResult, Problem, Trial } from './problem.ts'
import { foldScores, type Metrics, meanMetrics, type TrialResult } from './result.ts'
import { standardError } from './standard-error.ts'

/** A trial, and what a worker needs to prune it alone. */
export interface PrunableTrial extends Trial {
  readonly reference?: PruningReference
}

export interface Finished {
  readonly result: TrialResult
  /** Of the folds that sent them. They are not kept, but spare the coordinator from computing a winner's again. */
  readonly predictions?: readonly Float64Array[]
  /** Files from the user's own code. */
  readonly artifacts?: readonly Artifact[]
}

type Scores = Omit<TrialResult, 'worker' | 'startedAt' | 'finishedAt'>

export const WORKER_NAME = `${hostname()}:${process.pid}`

/**
 * Runs a trial to its end. It never throws: whatever goes wrong in a fold is the trial's failure.
 * Folds are read in order, so it does not matter where, or how early, `fold` computes them.
 */
export async function runTrial(
  problem: Problem,
  trial: PrunableTrial,
  fold: (index: number) => FoldResult | Promise<FoldResult>,
  startedAt: number = Date.now(),
): Promise<Finished> {
  const folds: FoldResult[] = []
  let scores: Scores
  try {
    do folds.push(await fold(folds.length))
    while (folds.length < problem.folds && !isHopeless(problem, trial, folds))
    scores = scoresOf(problem, trial, folds)
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    const where = problem.overlap && folds.length < problem.folds && { fold: folds.length }
    scores = failedScores({ cause, ...where }, folds)
  }
  return {
    result: { ...scores, worker: WORKER_NAME, startedAt, finishedAt: Date.now() },
    predictions: folds.flatMap(({ predictions }) => (predictions ? [predictions] : [])),
    artifacts: folds.flatMap(({ artifacts }) => artifacts ?? []),
  }
}

export function failedScores(
  failure: NonNullable<TrialResult['failure']>,
  folds: readonly FoldResult[] = [],
): Scores {
  const scored = folds.map(({ metrics }) => metrics)
  return { state: 'failed', values: [], violation: 0, metrics: {}, folds: scored, failure }
}

/** A result as the search sees it. */
export function outcomeOf(
  result: Pick<TrialResult, 'state' | 'values' | 'violation' | 'folds'>,
  objectives: readonly Objective[],
): Outcome {
  return {
    state: result.state,
    losses: result.values.map((value, at) => lossOf(objectives[at].direction, value)),
    folds: foldLosses(objectives[0], result.folds),
    violation: result.violation,
  }
}

function foldLosses({ name, direction }: Objective, folds: readonly Metrics[]): number[] {
  return foldScores(folds, name).map((score) => lossOf(direction, score))
}

function isHopeless(problem: Problem, { reference }: PrunableTrial, folds: FoldResult[]): boolean {
  if (!reference) return false
  const scored = folds.map(({ metrics }) => metrics)
  return shouldPrune(reference, foldLosses(problem.objectives[0], scored))
}

function scoresOf(problem: Problem, trial: Trial, results: readonly FoldResult[]): Scores {
  const { objectives, overlap, experiment } = problem
  const folds = results.map(({ metrics }) => metrics)
  const complete = folds.length === problem.folds
  const pooled = complete ? problem.pool?.(trial.params, results) : undefined
  const metrics = { ...meanMetrics(folds), ...pooled?.metrics }
  const values = objectives.map(({ name: metric }) => {
    if (Object.hasOwn(metrics, metric)) return metrics[metric]
    const others = Object.keys(metrics).join(', ') || 'no metric'
    throw new Error(`the objective ${metric} has no finite value; the trial has ${others}`)
  })
  const [{ name }] = objectives
  const error = overlap && standardError(foldScores(folds, name), overlap)
  return {
    state: complete ? 'complete' : 'pruned',
    values,
    standardError: error && error * (pooled?.errorScales[name] ?? 1),
    violation: (pooled?.violation ?? 0) + violationOf(experiment.constraints, metrics),
    metrics,
    folds,
    simulation: pooled?.simulation,
  }
}

/** Each excess counts as a share of its bound, so that metrics of any scale can be added. */
function violationOf(constraints: Experiment['constraints'], metrics: Metrics): number {
  let violation = 0
  for (const [name, { min, max }] of Object.entries(constraints)) {
    const value = metrics[name]
    if (value === undefined) violation += 1
    else if (min !== undefined && value < min) violation += (min - value) / (Math.abs(min) || 1)
    else if (max !== undefined && value > max) violation += (value - max) / (Math.abs(max) || 1)
  }
  return violation
}
