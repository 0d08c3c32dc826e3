/**
 * What pruning saves and how often it loses the winner, on real fold scores of the study's space:
 *
 *     npx tsx bench/search/pruning.ts DATA_FOLDER KEPT_FOLDER
 */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { mean, variance } from '../../src/base/moments.ts'
import { Random } from '../../src/base/random.ts'
import { shouldPrune } from '../../src/search/pruning.ts'
import { type DataName, loadData } from './datasets.ts'
import { shuffledFolds, walkForwardFolds } from './folds.ts'
import { foldersFromArguments, kept } from './kept.ts'
import {
  bestLoss,
  FOLDS,
  type Pruner,
  type Rule,
  realSweep,
  replay,
  type Trial,
  work,
} from './pruned-sweeps.ts'
import { type Metric, STUDY, Tuning } from './tuning.ts'

/** The rule was designed on other seeds. A seed draws the rows. */
const SEEDS = [21, 22, 23]
const ORDERS = 50
const WINNERS = 8

const METHODS = {
  shuffled: { foldsOf: shuffledFolds, variantsOf: inOtherOrders },
  'walk-forward': { foldsOf: walkForwardFolds, variantsOf: withOtherWinners },
}

const PROBLEMS: [keyof typeof METHODS, DataName, rows: number, Metric][] = [
  ['shuffled', 'generated', 1500, 'error rate'],
  ['shuffled', 'credit', 500, 'error rate'],
  ['shuffled', 'spambase', 500, 'error rate'],
  ['shuffled', 'adult', 500, 'error rate'],
  ['shuffled', 'generated', 500, 'log loss'],
  ['shuffled', 'credit', 500, 'log loss'],
  ['shuffled', 'cancer', 500, 'log loss'],
  ['shuffled', 'housing', 500, 'rmse'],
  ['walk-forward', 'drifting', 800, 'error rate'],
  ['walk-forward', 'credit', 800, 'error rate'],
  ['walk-forward', 'adult', 800, 'log loss'],
  ['walk-forward', 'housing', 800, 'rmse'],
]

const RULES: Record<string, Rule> = {
  ...Object.fromEntries([1.25, 1, 0.75, 0.5, 0.25, 0].map((by) => [`margin × ${by}`, scaled(by)])),
  foresight: ({ leaders }, _, whole) => mean(whole.folds) > mean(leaders[0]),
}

interface Comparison {
  /** Folds that ran, each weighted by its estimated cost, as a share of the unpruned sweep's. */
  readonly work: number
  /** The share of sweeps whose winner is worse than the unpruned one. */
  readonly worse: number
  /** By how much it is worse, in standard errors of the unpruned winner's score. */
  readonly shortfall: number
}

interface Measured extends Comparison {
  readonly problem: string
  readonly group: string
}

function scaled(by: number): Rule {
  return ({ leaders, margin }, folds) => shouldPrune({ leaders, margin: by * margin }, folds)
}

/** Shuffled folds could have come in any order. */
function inOtherOrders(trials: readonly Trial[]): Trial[][] {
  return Array.from({ length: ORDERS }, (_, seed) => {
    const order = new Random(seed, 'order').shuffle([...Array(FOLDS).keys()])
    return trials.map(({ folds, costs }) => ({ folds: order.map((fold) => folds[fold]), costs }))
  })
}

/** Folds in time have one order, so the best trials are left out one after the other instead. */
function withOtherWinners(trials: readonly Trial[]): Trial[][] {
  const ranked = trials.toSorted((a, b) => mean(a.folds) - mean(b.folds))
  return Array.from({ length: WINNERS }, (_, place) =>
    trials.filter((trial) => ranked.indexOf(trial) >= place),
  )
}

function compare(pruned: readonly Trial[], unpruned: readonly Trial[]): Comparison {
  const best = bestLoss(unpruned)
  const winner = unpruned.find(({ folds }) => mean(folds) === best) as Trial
  const shortfall = (bestLoss(pruned) - best) / Math.sqrt(variance(winner.folds) / FOLDS)
  // Equal error rates may differ in their last bits.
  return { work: work(pruned) / work(unpruned), worse: Number(shortfall > 1e-9), shortfall }
}

function average(comparisons: readonly Comparison[]): Comparison {
  const of = (key: keyof Comparison): number => mean(comparisons.map((each) => each[key]))
  return { work: of('work'), worse: of('worse'), shortfall: of('shortfall') }
}

const folders = foldersFromArguments()
const sweeps: Measured[] = []
for (const seed of SEEDS) {
  for (const [method, data, rows, metric] of PROBLEMS) {
    const { foldsOf, variantsOf } = METHODS[method]
    const table = loadData(data, folders.data, seed, rows)
    const tuning = new Tuning(table, { gradientBoosting: STUDY }, metric, foldsOf(rows, FOLDS))
    const problem = [method, data, metric.replace(' ', '-'), seed].join('.')
    const sweep = (pruner: Pruner): Promise<Trial[]> =>
      kept(join(folders.kept, `${problem}.${pruner}.json`), () =>
        realSweep(tuning, seed, pruner, method === 'walk-forward'),
      )
    const unpruned = await sweep('none')
    const variants = variantsOf(unpruned)
    for (const [name, rule] of Object.entries(RULES)) {
      const replays = variants.map((trials, at) => compare(replay(trials, at, rule), trials))
      sweeps.push({ problem, group: `${method}, replayed, ${name}`, ...average(replays) })
    }
    for (const pruner of ['folds', 'eager'] as const) {
      const live = compare(await sweep(pruner), unpruned)
      sweeps.push({ problem, group: `${method}, live, ${pruner}`, ...live })
    }
  }
}

const summary: Record<string, Comparison & { shortfallError: number }> = {}
for (const group of new Set(sweeps.map((each) => each.group))) {
  const own = sweeps.filter((each) => each.group === group)
  const shortfallError = Math.sqrt(variance(own.map(({ shortfall }) => shortfall)) / own.length)
  summary[group] = { ...average(own), shortfallError }
}
console.table(summary)
writeFileSync('bench/results/search-pruning.json', JSON.stringify({ summary, sweeps }, null, 1))
