import type { Curves, Training } from '../../model.ts'
import { type Bins, binsOf, type Cuts } from '../bins.ts'
import type { Ensemble } from '../ensemble.ts'
import { prepareGrower } from '../grower.ts'
import { treeKernel } from '../tree-kernel.ts'
import { setExamples } from './examples.ts'
import { rowSetsOf } from './row-sets.ts'
import type { BoostingParams } from './schema.ts'
import { settingsOf } from './settings.ts'

export interface BoostingState {
  /** 0 for regression. */
  readonly classes: number
  /** The margin to which the leaves are added. */
  readonly base: number
  /** With more than two classes, each round has a tree for each. */
  readonly ensemble: Ensemble
  readonly curves?: Curves
  /** Kept if coding a fold's test rows is likely to pay. */
  readonly cuts?: Cuts
}

interface Booster {
  prepare(top: number): void
  growTree(output: number): number
  predict(): void
  meanLoss(rowSet: number): number
}

const boostingKernel = treeKernel<Booster>('boosting')

/** A fit has diverged if it ends with this many times the training loss that it began with. */
const DIVERGED = 100

/** On fewer training rows, turning thresholds into codes costs what the codes save. */
const FEWEST_CODED = 2 ** 15

export function treesPerRound(classes: number): number {
  return classes > 2 ? classes : 1
}

export function fitBoosting(training: Training, params: BoostingParams): BoostingState {
  const classes = training.target.classes.length
  const outputs = treesPerRound(classes)
  const bins = binsOf(training, params.max_bin)
  const cuts = cutsOf(training, bins, params.max_bin)
  const rowSets = rowSetsOf(training, params, bins.stride)
  const kernel = boostingKernel()
  const base = setExamples(kernel, training, params, rowSets.kept)
  const trees = prepareGrower(kernel, bins, training.random, {
    ...settingsOf(params, training.features.names),
    ...rowSets,
    outputs,
  })
  const { growTree, predict, meanLoss } = kernel.run
  const lossOf = (rows: keyof typeof rowSets): number => meanLoss(kernel.address(rows))
  const boost = (round: number): void => {
    for (let output = 0; output < outputs; output++) {
      const nodeCount = growTree(output)
      if (nodeCount === 0) throw divergence(round)
      trees.add(nodeCount)
    }
    predict()
  }

  if (!rowSets.heldBack) {
    const firstLoss = lossOf('kept')
    for (let round = 1; round <= params.n_estimators; round++) boost(round)
    if (!(lossOf('kept') <= DIVERGED * firstLoss)) throw divergence(params.n_estimators)
    return { classes, base, ...cuts, ensemble: trees.build() }
  }
  const shown = classes > 0 ? (loss: number): number => loss : Math.sqrt
  const { curves, bestRound } = stopEarly(training, params, (round) => {
    boost(round)
    return [shown(lossOf('kept')), shown(lossOf('heldBack'))]
  })
  return { classes, base, ...cuts, ensemble: trees.build(bestRound * outputs), curves }
}

function cutsOf(training: Training, { features, lows }: Bins, maxBin: number): { cuts?: Cuts } {
  const isSparse = training.features.blocks.some((block) => block.kind === 'sparse')
  return isSparse || training.rows.length < FEWEST_CODED ? {} : { cuts: { features, lows, maxBin } }
}

/** Runs rounds, each of which gives its training and validation loss, until the latter stalls. */
function stopEarly(
  training: Training,
  { n_estimators: rounds, early_stopping_rounds: patience }: BoostingParams,
  runRound: (round: number) => [number, number],
): { curves: Curves; bestRound: number } {
  const curves = { training: [] as number[], validation: [] as number[] }
  let bestRound = 1
  for (let round = 1; round <= Math.min(rounds, bestRound + (patience ?? rounds)); round++) {
    const [learned, validation] = runRound(round)
    curves.training.push(learned)
    curves.validation.push(validation)
    training.report(curves)
    if (validation < curves.validation[bestRound - 1]) bestRound = round
  }
  return { curves, bestRound }
}

function divergence(round: number): Error {
  return new Error(`boosting diverged by round ${round}; lower learning_rate`)
}
