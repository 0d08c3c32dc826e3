import { mkdtempSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { InputError } from '../../base/input-error.ts'
import { Random } from '../../base/random.ts'
import type { CodeExperiment, Objective } from '../../experiment/experiment.ts'
import { importOwn } from '../../experiment/own-code.ts'
import { dimensionsOf } from '../../experiment/space.ts'
import { fill, type Template } from '../../experiment/template.ts'
import type { Space } from '../../search/space.ts'
import type { Artifact, FoldContext, FoldResult, Problem, Trial } from '../problem.ts'
import type { Metrics } from '../result.ts'
import { runCommand } from './command.ts'
import { checkPlaceholders } from './placeholders.ts'
import { metricsFrom } from './scores.ts'

/** What the user's own code is told besides its parameters. */
export interface TrialContext {
  readonly trial: number
  /** Derived from the experiment's seed and the trial's number. */
  readonly seed: number
  /** An empty folder. Files written there are stored with the trial. */
  readonly artifacts: string
}

/** The default export of `code.module`: it gives the objective's value, or metrics by name. */
export type TrialFunction<Params = Template> = (
  params: Params,
  context: TrialContext,
) => number | Metrics | Promise<number | Metrics>

const MOST_ARTIFACT_BYTES = 256 * 2 ** 20

/** Tunes a module or a command of the user's. A trial is one call, with no data and no folds. */
export class CodeProblem implements Problem {
  readonly objectives: readonly Objective[]
  readonly metricNames: readonly string[]
  readonly space: Space
  readonly folds = 1
  readonly external: boolean
  #function?: Promise<TrialFunction>

  constructor(
    readonly experiment: CodeExperiment,
    readonly folder: string,
  ) {
    const { objective, params, code } = experiment
    if (objective.length === 0 || objective.some(({ direction }) => !direction)) {
      const message = `say which way is better, such as objective: { minimize: ${objective[0]?.name ?? 'loss'} }`
      throw new InputError(message, ['objective'])
    }
    checkPlaceholders(code.command ?? [], params)
    this.objectives = objective as Objective[]
    this.metricNames = objective.map(({ name }) => name)
    this.space = dimensionsOf(params, '')
    this.external = code.command !== undefined
  }

  /** Itself, once it is certain that a module loads. */
  async checked(): Promise<this> {
    if (!this.external) await this.#load()
    return this
  }

  async runFold(trial: Trial, _fold: number, { signal }: FoldContext): Promise<FoldResult> {
    const { params: template, code, seed } = this.experiment
    const params = fill(template, '', trial.params)
    // Making and clearing a folder costs more than a quick trial, so it waits until it is asked for.
    let folder: string | undefined
    const context = {
      trial: trial.number,
      seed: new Random(seed, trial.number).below(2 ** 31),
      get artifacts(): string {
        folder ??= mkdtempSync(join(tmpdir(), 'foldwise-trial-'))
        return folder
      },
    }
    try {
      const scores = code.command
        ? await runCommand(code.command, { params, context, folder: this.folder, signal })
        : await (await this.#load())(params, context)
      const metrics = metricsFrom(scores, this.objectives[0].name)
      return { metrics, artifacts: folder ? await collectArtifacts(folder) : [] }
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true })
    }
  }

  async #load(): Promise<TrialFunction> {
    const module = this.experiment.code.module as string
    this.#function ??= importOwn(resolve(this.folder, module), ['code', 'module'])
    const loaded = await this.#function
    if (typeof loaded === 'function') return loaded
    const message = `the default export of ${module} must be a function of the parameters`
    throw new InputError(message, ['code', 'module'])
  }
}

async function collectArtifacts(folder: string): Promise<Artifact[]> {
  const { glob } = await import('tinyglobby')
  const artifacts: Artifact[] = []
  let total = 0
  for (const name of (await glob('**', { cwd: folder, dot: true })).sort()) {
    const bytes = await readFile(join(folder, name))
    total += bytes.length
    if (total > MOST_ARTIFACT_BYTES) throw new Error("a trial's artifacts may hold at most 256 MB")
    artifacts.push({ name, mediaType: 'application/octet-stream', bytes })
  }
  return artifacts
}
