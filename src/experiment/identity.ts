import { sha256 } from '../base/hash.ts'
import { canonical } from '../search/distribution.ts'
import type { Value } from '../search/space.ts'
import type { Experiment } from './experiment.ts'

/**
 * Raise this with any change to Foldwise that changes the scores of its own models. Old sweeps
 * then stay as they are, and workers of another version decline the new ones.
 */
export const RESULTS_VERSION = 1

/**
 * The same for studies and the user's own code, whose scores owe nothing to our models. Raising it
 * starts every one of them afresh, so only a change in what their code is given or gives back does.
 */
const OWN_CODE_VERSION = 1

const MOST_CHANGES_NAMED = 6

/** What a sweep's scores come from. */
export interface Provenance {
  readonly experiment: Experiment
  /** The data set's hash; null for the user's own code. */
  readonly dataset: string | null
  readonly resultsVersion: number
}

/** The version of the results that this Foldwise gives for an experiment. */
export function resultsVersionOf(experiment: Experiment): number {
  return 'code' in experiment ? OWN_CODE_VERSION : RESULTS_VERSION
}

/** Two runs with one identity are one sweep. */
export function identityOf(provenance: Provenance): string {
  const { experiment, dataset, resultsVersion } = provenance
  return sha256(canonical([scoring(experiment), dataset, resultsVersion]))
}

/** Why two identities differ, as phrases such as `validation.folds: 5 → 10`. */
export function changesBetween(before: Provenance, after: Provenance): string[] {
  const edits = differences(scoring(before.experiment), scoring(after.experiment), [])
  const rest = edits.length - MOST_CHANGES_NAMED
  // The data set is built from these sections too, so its hash says nothing more.
  const rebuilt = edits.some((edit) => /^(data|target|validation\.group)\b/.test(edit))
  return [
    ...edits.slice(0, MOST_CHANGES_NAMED),
    ...(rest > 0 ? [`${rest} more keys`] : []),
    ...(before.dataset !== after.dataset && !rebuilt ? ['the data changed'] : []),
    ...(before.resultsVersion !== after.resultsVersion ? ["Foldwise's numerics changed"] : []),
  ]
}

/** All of an experiment that affects scores. */
function scoring(experiment: Experiment): Value {
  const { name: _name, search: _search, tags: _tags, note: _note, ...rest } = experiment
  const order =
    'models' in experiment
      ? { features: Object.keys(experiment.features), models: Object.keys(experiment.models) }
      : {}
  return JSON.parse(JSON.stringify({ ...rest, order }))
}

function differences(
  before: Value | undefined,
  after: Value | undefined,
  path: string[],
): string[] {
  if (canonical(before ?? null) === canonical(after ?? null)) return []
  const [section, ...keys] = path
  if (keys.length > 0 && (section === 'sources' || section === 'files'))
    return [`${keys[0]} changed`]
  if (keys.length > 0 && section === 'order') {
    const sorted = (names?: Value): string => canonical((names as string[])?.toSorted() ?? null)
    return sorted(before) === sorted(after) ? [`the order of ${keys[0]}`] : []
  }
  if (before === undefined) return [`${path.join('.')} added`]
  if (after === undefined) return [`${path.join('.')} removed`]
  if (!isMap(before) || !isMap(after)) {
    return [`${path.join('.')}: ${canonical(before)} → ${canonical(after)}`]
  }
  const names = new Set([...Object.keys(before), ...Object.keys(after)])
  return [...names].flatMap((name) => differences(before[name], after[name], [...path, name]))
}

function isMap(value: Value): value is Record<string, Value> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
