import type { Trial } from '../evaluate/problem.ts'
import { TableProblem } from '../evaluate/table-problem.ts'
import type { Scored } from '../evaluate/winner.ts'
import type { Opened, Threads } from '../queue/threads.ts'
import { exemptFromPruning } from '../search/pruning.ts'
import { keepArtifacts, putArtifacts } from '../store/blobs/artifacts.ts'
import { recordLook } from '../store/looks.ts'
import type { Store } from '../store/store.ts'
import type { Conclusion } from '../store/sweeps/sweep.ts'
import { getTrial, readTrials } from '../store/trials/read.ts'
import { holdoutSignature, sameHoldout } from '../verdict/looks.ts'
import type { TrialRecord } from '../verdict/strategy.ts'
import type { Tally } from './tally.ts'
import type { Tenure } from './tenure.ts'

/** Scores the winner on the holdout, judges it, and stores its artifacts. */
export async function conclude(
  tenure: Tenure,
  threads: Threads,
  opened: Opened,
  { leader }: Tally,
): Promise<Conclusion | undefined> {
  const { workload, problem } = opened
  if (!leader || !(problem instanceof TableProblem)) return undefined
  const { signal, lease } = tenure
  const { number, predictions } = leader
  const stored = await tenure.persist((store) => getTrial(store, lease.sweepId, number))
  const trial = { number, params: (stored as Trial).params }
  const scored = predictions?.length
    ? { trial, outOfFold: predictions }
    : await rescore(threads, opened, trial, signal)

  const judging = async (): ReturnType<typeof threads.call<'judge'>> => {
    const trials = await tenure.persist((store) => recordsOf(store, lease.sweepId, problem))
    // The look is counted before it is taken, so that no crash can hide it.
    const look = {
      holdout: holdoutSignature(problem.dataset, problem.plan),
      identity: workload.key,
      trial: number,
    }
    const looks = problem.plan.holdout
      ? (await tenure.persist((store) => recordLook(store, look, sameHoldout))).total
      : 0
    return threads.call(workload, 'judge', { ...scored, looks, trials }, signal)
  }
  const [judged, inspected] = await Promise.all([
    judging(),
    threads.call(workload, 'inspect', scored, signal),
  ])

  const artifacts = [...inspected, ...judged.artifacts].map((artifact) => ({
    ...artifact,
    trial: number,
  }))
  await tenure.persist((store) => putArtifacts(store, lease, artifacts))
  await tenure.persist((store) => keepArtifacts(store, lease, [number]))
  return { winner: number, holdout: judged.holdout, verdict: judged.verdict }
}

/** Computes a trial's out-of-fold predictions again. A trial is a pure function, so they are the same. */
export async function rescore(
  threads: Threads,
  opened: Opened,
  trial: Trial,
  signal: AbortSignal = new AbortController().signal,
): Promise<Scored> {
  const { result, predictions = [] } = await threads.runTrial(opened, trial, { signal })
  if (result.failure) throw new Error(`trial ${trial.number} fails: ${result.failure.cause}`)
  return { trial, outOfFold: predictions }
}

async function recordsOf(
  store: Store,
  sweepId: number,
  problem: TableProblem,
): Promise<TrialRecord[]> {
  const records: TrialRecord[] = []
  for await (const { number, result } of readTrials(store, sweepId)) {
    if (!result) continue
    const exempt = exemptFromPruning(problem.experiment.seed, number)
    records.push({ state: result.state, blocks: result.simulation?.blocks, exempt })
  }
  return records
}
