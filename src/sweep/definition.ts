import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { version } from '../base/package.ts'
import type { Problem } from '../evaluate/problem.ts'
import { TableProblem } from '../evaluate/table-problem.ts'
import { searchBaselines } from '../evaluate/winner.ts'
import type { Provenance } from '../experiment/identity.ts'
import type { Setup, Sweep, SweepDefinition } from '../store/sweeps/sweep.ts'
import { cautionsOf } from '../verdict/cautions.ts'
import type { Prepared } from './prepare.ts'

export const NO_SETUP: Setup = { repeats: 1, baselines: {}, cautions: [] }

export async function definitionOf(prepared: Prepared): Promise<SweepDefinition> {
  const { experiment, document, folder, problem, workload, provenance } = prepared
  // While git answers, the threads get their first orders, and so need not wait for the baselines.
  const commit = await commitOf(folder)
  return {
    name: experiment.name,
    identity: workload.key,
    source: document.text,
    experiment,
    folder,
    dataHash: provenance.dataset ?? undefined,
    version,
    resultsVersion: provenance.resultsVersion,
    objectives: problem.objectives,
    space: problem.space,
    metricNames: problem.metricNames,
    setup: setupOf(problem),
    wanted: experiment.search.trials,
    tags: experiment.tags,
    note: experiment.note,
    commit,
  }
}

export function provenanceOf({ experiment, dataHash, resultsVersion }: Sweep): Provenance {
  return { experiment, dataset: dataHash ?? null, resultsVersion }
}

function setupOf(problem: Problem): Setup {
  if (!(problem instanceof TableProblem)) return NO_SETUP
  const { dataset, plan, overlap } = problem
  const baselines = searchBaselines(problem)
  return { overlap, repeats: plan.repeats, baselines, cautions: cautionsOf(dataset, plan) }
}

/** Undefined outside a git checkout, or without git. */
function commitOf(folder: string): Promise<string | undefined> {
  return promisify(execFile)('git', ['rev-parse', '--verify', 'HEAD'], { cwd: folder }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  )
}
