import { LRUCache } from 'lru-cache'
import { Cache, type Parcels } from '../base/cache.ts'
import {
  type FoldResult,
  openProblem,
  type Problem,
  type Trial,
  type Workload,
} from '../evaluate/problem.ts'
import type { TableProblem } from '../evaluate/table-problem.ts'
import { parcelsOf } from '../evaluate/widest.ts'
import { judge, refit, tabulate } from '../evaluate/winner.ts'
import type { Curves } from '../models/model.ts'
import { stepErrors } from '../predict/forecast.ts'
import type { TrialProgress } from './queue.ts'

interface FoldTask {
  readonly trial: Trial
  readonly folds: readonly number[]
  readonly withPredictions: boolean
}

/** The results of several folds. An error ends it. */
export type Batch = readonly (FoldResult | Error)[]

type OnProgress = (progress: TrialProgress) => void

export interface ThreadTask {
  readonly workload: Workload
  readonly name: keyof Operations
  readonly input: unknown
}

export type Operations = typeof OPERATIONS
export type Input<Name extends keyof Operations> = Parameters<Operations[Name]>[1]
export type Output<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>

const REPORT_EVERY_MS = 500

/** What a thread can be asked to do. */
const OPERATIONS = {
  open: (): void => {},
  parcels: parcelsOf,
  adopt: (problem: TableProblem, parcels: Parcels): void => problem.adopt(parcels),
  folds: runFolds,
  tabulate,
  judge,
  refit,
  stepErrors,
}

/** A worker serves several sweeps in turn. They share one budget for cached work. */
const problems = new LRUCache<string, Problem>({ max: 16, ttl: 600_000, updateAgeOnGet: true })
const cache = new Cache()

export async function perform(
  { workload, name, input }: ThreadTask,
  onProgress: OnProgress,
): Promise<unknown> {
  const key = `${workload.key} ${workload.folder}`
  const problem = problems.get(key) ?? (await openProblem(workload, cache.within(workload.key)))
  problems.set(key, problem)
  problems.purgeStale()
  return OPERATIONS[name](problem as TableProblem, input as never, onProgress)
}

async function runFolds(
  problem: Problem,
  { trial, folds, withPredictions }: FoldTask,
  onProgress: OnProgress,
): Promise<Batch> {
  const results: (FoldResult | Error)[] = []
  let reportedAt = performance.now()
  const report = (curves: Curves): void => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return
    reportedAt = performance.now()
    onProgress({ fold: folds[results.length], curves })
  }
  try {
    for (const fold of folds) {
      const result = await problem.runFold(trial, fold, { report })
      results.push(withPredictions ? result : { metrics: result.metrics })
    }
  } catch (error) {
    results.push(new Error(error instanceof Error ? error.message : String(error)))
  }
  return results
}
