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
import { judge, predictHoldout, refit, tabulate } from '../evaluate/winner.ts'
import type { Curves } from '../models/model.ts'
import { stepErrors } from '../predict/step-errors.ts'
import { BATCH_MS, type PackedBatch, packBatch } from './batch.ts'
import type { TrialProgress } from './queue.ts'
import type { Answer, Order, Outcome } from './thread.ts'

interface FoldTask {
  readonly trial: Trial
  readonly folds: readonly number[]
  readonly withPredictions: boolean
}

type OnProgress = (progress: TrialProgress) => void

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
  predictHoldout,
  judge,
  refit,
  stepErrors,
}

/** A worker serves several sweeps in turn. They share one budget for cached work. */
const problems = new LRUCache<string, Problem>({ max: 16, ttl: 600_000, updateAgeOnGet: true })
const cache = new Cache()

/** It stops early if the inputs turn out slow, so that no result waits long for the others. */
export async function perform(
  { workload, name, inputs }: Order,
  report: (answer: Answer) => void,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  const deadline = performance.now() + 2 * BATCH_MS
  let problem: TableProblem | undefined
  for (const [at, input] of inputs.entries()) {
    try {
      problem ??= (await problemOf(workload)) as TableProblem
      const onProgress: OnProgress = (progress) => report({ at, progress })
      outcomes.push({ result: await OPERATIONS[name](problem, input as never, onProgress) })
    } catch (error) {
      outcomes.push({ error: error as Error })
    }
    if (performance.now() > deadline) break
  }
  return outcomes
}

async function problemOf(workload: Workload): Promise<Problem> {
  const key = `${workload.key} ${workload.folder}`
  const problem = problems.get(key) ?? (await openProblem(workload, cache.within()))
  problems.set(key, problem)
  problems.purgeStale()
  return problem
}

async function runFolds(
  problem: Problem,
  { trial, folds, withPredictions }: FoldTask,
  onProgress: OnProgress,
): Promise<PackedBatch> {
  const results: FoldResult[] = []
  let reportedAt = performance.now()
  const report = (curves: Curves): void => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return
    reportedAt = performance.now()
    onProgress({ fold: folds[results.length], curves })
  }
  try {
    for (const fold of folds) results.push(await problem.runFold(trial, fold, { report }))
    return packBatch(results, withPredictions)
  } catch (error) {
    const cause = new Error(error instanceof Error ? error.message : String(error))
    return packBatch(results, withPredictions, cause)
  }
}
