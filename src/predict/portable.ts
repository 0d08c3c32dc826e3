import { InputError } from '../base/input-error.ts'
import { unpack } from '../base/pack.ts'
import { isLaterRelease, version } from '../base/package.ts'
import { type Layout, layoutOf } from '../data/new-data.ts'
import { hasMark } from '../data/read/file.ts'
import type { Trial } from '../evaluate/problem.ts'
import type { Fitted, TableProblem } from '../evaluate/table-problem.ts'
import type { TableExperiment } from '../experiment/experiment.ts'

export const MODEL_EXTENSION = '.foldwise'
/** Stands near the start of every model file. */
export const MODEL_MARK = '"format":"foldwise-model"'
export const MODEL_MEDIA_TYPE = 'application/vnd.foldwise.model'

/** A fitted trial with all that it needs to predict. Packed, it is a model file. */
export interface Portable {
  readonly format: 'foldwise-model'
  readonly formatVersion: 1
  /** The version of Foldwise that fitted it. */
  readonly foldwise: string
  readonly experiment: TableExperiment
  readonly trial: Trial
  readonly layout: Layout
  readonly featureNames: readonly string[]
  readonly featureStates: readonly unknown[]
  readonly state: unknown
}

export function portableOf(problem: TableProblem, trial: Trial, fitted: Fitted): Portable {
  return {
    format: 'foldwise-model',
    formatVersion: 1,
    foldwise: version,
    experiment: problem.experiment,
    trial: { number: trial.number, params: trial.params },
    layout: layoutOf(problem.dataset),
    featureNames: fitted.features.names,
    featureStates: fitted.featureStates,
    state: fitted.state,
  }
}

/** Whether a name stands for a model file: by its ending, or else by the file's first bytes. */
export async function isModelFile(name: string): Promise<boolean> {
  return name.endsWith(MODEL_EXTENSION) || (await hasMark(name, MODEL_MARK))
}

/** `source` names the bytes in an error. */
export function unpackPortable(bytes: Uint8Array, source: string): Portable {
  let portable: Partial<Portable> | undefined
  try {
    portable = unpack(bytes)
  } catch {
    // Whatever is not packed is no model either.
  }
  if (portable?.format !== 'foldwise-model') {
    throw new InputError(`${source} is not a whole Foldwise model; \`foldwise export\` writes one`)
  }
  // A later release's experiment may name models and keys that this one does not know.
  if (portable.formatVersion !== 1 || isLaterRelease(String(portable.foldwise))) {
    throw new InputError(
      `${source} was written by Foldwise ${portable.foldwise}; upgrade to read it`,
    )
  }
  return portable as Portable
}
