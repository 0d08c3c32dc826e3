import { mean, sum } from '../../src/base/moments.ts'
import { shouldPrune } from '../../src/search/pruning.ts'
import type { Outcome, PruningReference } from '../../src/search/search.ts'
import type { SearchSettings } from '../../src/search/settings.ts'
import type { Params } from '../../src/search/space.ts'
import { drive } from './drive.ts'
import type { Tuning } from './tuning.ts'

export const FOLDS = 10

export type Pruner = SearchSettings['pruner']

/** Whether a trial stops after these folds. `whole` is the same trial unpruned. */
export type Rule = (reference: PruningReference, folds: readonly number[], whole: Trial) => boolean

export interface Trial {
  /** The losses of the folds that ran. */
  readonly folds: readonly number[]
  /** For each of all folds, the model's estimate of its time. */
  readonly costs: readonly number[]
}

/** A real sweep with the default settings, but for the pruner. */
export function realSweep(
  tuning: Tuning,
  seed: number,
  pruner: Pruner,
  foldsInTime: boolean,
): Trial[] {
  const { space, cost } = tuning
  const shares = tuning.folds.map(({ train }) => train.length / tuning.data.target.values.length)
  const costs: number[][] = []
  const sweep = { space, cost, seed, folds: FOLDS, foldsInTime, settings: { pruner } }
  return drive(sweep, ({ params, reference }) => {
    costs.push(shares.map((share) => share * cost(params)))
    return runFolds(
      (fold) => tuning.foldLoss(params, fold),
      (folds) => reference !== undefined && shouldPrune(reference, folds),
    )
  }).map(({ folds }, number) => ({ folds, costs: costs[number] }))
}

/** The trials of an unpruned sweep under a rule. `seed` draws those that are exempt from it. */
export function replay(trials: readonly Trial[], seed: number, rule: Rule): Trial[] {
  const space = [{ name: 'number', distribution: { int: [0, trials.length - 1] as const } }]
  const first = trials.map((_, number) => ({ number }))
  const settings = { sampler: 'random' as const, trials: trials.length, first }
  const cost = ({ number }: Params): number => sum(trials[Number(number)].costs)
  return drive({ space, cost, seed, folds: FOLDS, settings }, ({ params, reference }) => {
    const whole = trials[Number(params.number)]
    return runFolds(
      (fold) => whole.folds[fold],
      (folds) => reference !== undefined && rule(reference, folds, whole),
    )
  }).map(({ folds }, number) => ({ folds, costs: trials[number].costs }))
}

export function work(trials: readonly Trial[]): number {
  return sum(trials.map(({ folds, costs }) => sum(costs.slice(0, folds.length))))
}

export function bestLoss(trials: readonly Trial[]): number {
  return Math.min(...trials.map(({ folds }) => (folds.length === FOLDS ? mean(folds) : Infinity)))
}

function runFolds(lossOf: (fold: number) => number, stops: (folds: number[]) => boolean): Outcome {
  const folds: number[] = []
  do folds.push(lossOf(folds.length))
  while (folds.length < FOLDS && !stops(folds))
  const state = folds.length < FOLDS ? 'pruned' : 'complete'
  return { state, losses: [mean(folds)], folds, violation: 0 }
}
