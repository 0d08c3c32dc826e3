import { sha256 } from '../base/hash.ts'
import { pack, unpack } from '../base/pack.ts'
import type { Dataset } from '../data/dataset.ts'
import { loadDataset } from '../data/load.ts'
import { checkedProblem } from '../evaluate/check-problem.ts'
import { CodeProblem } from '../evaluate/code/problem.ts'
import type { Problem } from '../evaluate/problem.ts'
import { loadCatalog } from '../experiment/catalog.ts'
import { withPositions } from '../experiment/document.ts'
import { datasetSpecOf, type TableExperiment } from '../experiment/experiment.ts'
import { identityOf, type Provenance, resultsVersionOf } from '../experiment/identity.ts'
import type { LoadedExperiment } from '../experiment/load.ts'
import type { Opened } from '../queue/threads.ts'
import { createSearch } from '../search/create-search.ts'
import type { Search } from '../search/search.ts'
import type { Params } from '../search/space.ts'

/** An experiment whose data is read and whose every key has been checked against it. */
export interface Prepared extends Opened, LoadedExperiment {
  readonly provenance: Provenance
  /** What was skipped, dropped or left out of the data. */
  readonly notes: readonly string[]
}

interface Posed {
  readonly problem: Problem
  readonly dataset?: Uint8Array
  readonly notes: readonly string[]
}

/** Any fault in the experiment is thrown here, with its place in the file, before a trial runs. */
export function prepare(loaded: LoadedExperiment): Promise<Prepared> {
  const { experiment, document, folder } = loaded
  return withPositions(document, async () => {
    const { problem, dataset, notes }: Posed =
      'code' in experiment
        ? { problem: await new CodeProblem(experiment, folder).checked(), notes: [] }
        : await poseTable(experiment, folder)
    searchOf(problem)
    const provenance = {
      experiment,
      dataset: dataset ? sha256(dataset) : null,
      resultsVersion: resultsVersionOf(experiment),
    }
    const key = identityOf(provenance)
    const workload = { key, experiment: pack(experiment), dataset, plans: problem.plans, folder }
    return { ...loaded, problem, workload, provenance, notes }
  })
}

/** `first` are parameter sets to try before the sampler's own. */
export function searchOf(problem: Problem, first?: readonly Params[]): Search {
  const { experiment, space, objectives, folds } = problem
  return createSearch({
    space,
    settings: experiment.search,
    seed: experiment.seed,
    directions: objectives.map(({ direction }) => direction),
    folds,
    foldsInTime: problem.foldsInTime,
    fairSample: 'backtest' in experiment && experiment.backtest !== undefined,
    first,
    cost: problem.cost?.bind(problem),
    settle: problem.settle?.bind(problem),
  })
}

async function poseTable(experiment: TableExperiment, folder: string): Promise<Posed> {
  const loaded = await loadDataset(datasetSpecOf(experiment), folder)
  // This thread reads the shared copy too, so that the one just loaded can be freed.
  const dataset = pack(loaded.dataset)
  const catalog = await loadCatalog(experiment.plugins, folder)
  return {
    problem: checkedProblem(experiment, unpack<Dataset>(dataset), catalog),
    dataset,
    notes: loaded.notes,
  }
}
