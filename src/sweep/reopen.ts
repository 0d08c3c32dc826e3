import { InputError } from '../base/input-error.ts'
import { pack } from '../base/pack.ts'
import { type Artifact, openProblem } from '../evaluate/problem.ts'
import { RESULTS_VERSION } from '../experiment/identity.ts'
import { checkSources } from '../experiment/own-code.ts'
import type { Opened, Threads } from '../queue/threads.ts'
import { getArtifact, listArtifacts } from '../store/blobs/artifacts.ts'
import { getDataset } from '../store/blobs/datasets.ts'
import type { Store } from '../store/store.ts'
import type { Sweep } from '../store/sweeps/sweep.ts'
import { referenceOf } from '../store/sweeps/sweep.ts'
import { rescore } from './conclude.ts'
import { storedTrial } from './trial-details.ts'

/** A stored sweep, ready to run trials again. `folder` is where its own code is on this machine. */
export async function reopen(
  store: Store,
  sweep: Sweep,
  folder: string = sweep.folder,
  fetchDataset: typeof getDataset = getDataset,
): Promise<Opened> {
  if (sweep.resultsVersion !== RESULTS_VERSION) {
    throw new InputError(
      `${referenceOf(sweep)} was run by Foldwise ${sweep.version}, whose results this version would not reproduce`,
    )
  }
  const { experiment } = sweep
  checkSources(experiment.sources, folder)
  const dataset =
    sweep.dataHash === undefined ? undefined : await fetchDataset(store, sweep.dataHash)
  if (sweep.dataHash && !dataset) {
    throw new InputError(
      `the store lacks the data of ${referenceOf(sweep)}; run the experiment again`,
    )
  }
  const workload = { key: sweep.identity, experiment: pack(experiment), dataset, folder }
  return { workload, problem: await openProblem(workload) }
}

/**
 * A trial's artifacts. A winner's are stored, as are the files of the user's own code. Any other
 * trial's are computed again, on the threads that `threads` gives.
 */
export async function artifactsOf(
  store: Store,
  sweep: Sweep,
  number: number,
  threads: () => Threads,
): Promise<Artifact[]> {
  const { params } = await storedTrial(store, sweep, number)
  const entries = await listArtifacts(store, sweep.id, number)
  // The model is stored last, so without it the others are what an interrupted run left.
  if (entries.some(({ name }) => name === 'model') || sweep.dataHash === undefined) {
    const stored = await Promise.all(
      entries.map(({ name }) => getArtifact(store, sweep.id, number, name)),
    )
    return stored.filter((artifact) => artifact !== undefined)
  }
  const opened = await reopen(store, sweep)
  const scored = await rescore(threads(), opened, { number, params })
  const parts = await Promise.all([
    threads().call(opened.workload, 'refit', scored.trial),
    threads().call(opened.workload, 'tabulate', scored),
  ])
  return parts.flat()
}
