import { InputError } from '../base/input-error.ts'
import { pack } from '../base/pack.ts'
import { isLaterRelease, version } from '../base/package.ts'
import { openProblem } from '../evaluate/problem.ts'
import { resultsVersionOf } from '../experiment/identity.ts'
import { checkSources } from '../experiment/own-code.ts'
import type { Opened } from '../queue/threads.ts'
import { getDataset } from '../store/blobs/datasets.ts'
import type { Store } from '../store/store.ts'
import { referenceOf, type Sweep } from '../store/sweeps/sweep.ts'

/** A stored sweep, ready to run trials again. `folder` is where its own code is on this machine. */
export async function reopen(
  store: Store,
  sweep: Sweep,
  folder: string = sweep.folder,
  fetchDataset: typeof getDataset = getDataset,
): Promise<Opened> {
  if (sweep.resultsVersion !== resultsVersionOf(sweep.experiment)) {
    throw new InputError(
      `${referenceOf(sweep)} was run by Foldwise ${sweep.version}, whose results this version would not reproduce`,
    )
  }
  // Its experiment may have keys that this version would pass over, and so score otherwise.
  if (isLaterRelease(sweep.version)) {
    throw new InputError(
      `${referenceOf(sweep)} was run by Foldwise ${sweep.version}, and this is ${version}; upgrade to run its trials`,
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
  const problem = await openProblem(workload)
  return { workload: { ...workload, plans: problem.plans }, problem }
}
