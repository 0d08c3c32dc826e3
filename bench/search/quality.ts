/**
 * The best loss that each sampler finds. Prints the tables of docs/search.md and draws its figure:
 *
 *     npx tsx bench/search/quality.ts DATA_FOLDER KEPT_FOLDER
 */
import { writeFileSync } from 'node:fs'
import { mean } from '../../src/base/moments.ts'
import { markdownRow } from '../markdown.ts'
import { type Curves, foldwiseCurves, optunaCurves, TRIALS } from './curves.ts'
import { drawCurves, type Panel } from './figure.ts'
import { FUNCTIONS } from './functions.ts'
import { foldersFromArguments } from './kept.ts'
import { modelTasks } from './model-tasks.ts'

const SEEDS = 20
/** Mann and Whitney's one-sided test at 5%, as a chance of winning. */
const CLEAR = (1.645 * Math.sqrt((2 * SEEDS + 1) / 12)) / SEEDS

function median(curves: Curves, trials: number): number {
  const sorted = curves.map((curve) => curve[trials - 1]).sort((a, b) => a - b)
  return (sorted[(SEEDS - 1) >> 1] + sorted[SEEDS >> 1]) / 2
}

/** The chance that a sweep of ours ends lower than one of theirs. */
function winChance(ours: Curves, theirs: Curves): number {
  const signs = ours.flatMap((a) => theirs.map((b) => Math.sign(b[TRIALS - 1] - a[TRIALS - 1])))
  return (mean(signs) + 1) / 2
}

function medianCurve(curves: Curves): number[] {
  return Array.from({ length: TRIALS }, (_, trial) => median(curves, trial + 1))
}

function titleOf(task: string, heldOut: boolean): string {
  return heldOut ? `${task} (held out)` : task
}

const folders = foldersFromArguments()
const tasks = [...FUNCTIONS, ...(await modelTasks(folders.data, folders.kept))]
const results = []
const panels: Panel[] = []
for (const task of tasks.toSorted((a, b) => Number(a.heldOut) - Number(b.heldOut))) {
  const curves = {
    random: foldwiseCurves(task, SEEDS, { sampler: 'random' }),
    optunaDefault: await optunaCurves(task, SEEDS, false, folders.kept),
    optunaMultivariate: await optunaCurves(task, SEEDS, true, folders.kept),
    tpe: foldwiseCurves(task, SEEDS, { sampler: 'tpe', parallel: 1 }),
    sequential: foldwiseCurves(task, SEEDS, { parallel: 1 }),
    parallel: foldwiseCurves(task, SEEDS, {}),
  }
  const [optuna] = [curves.optunaDefault, curves.optunaMultivariate].sort(
    (a, b) => median(a, TRIALS) - median(b, TRIALS),
  )
  const summarise = (own: Curves): { at50: number; at100: number; wins: number } => ({
    at50: median(own, 50),
    at100: median(own, TRIALS),
    wins: winChance(own, optuna),
  })
  const entries = Object.entries({ ...curves, optuna }).map(([key, own]) => [key, summarise(own)])
  results.push({ task: task.name, heldOut: task.heldOut, ...Object.fromEntries(entries) })
  panels.push({
    title: titleOf(task.name, task.heldOut),
    curves: [curves.random, optuna, curves.parallel, curves.sequential].map(medianCurve),
  })
}

for (const { task, heldOut, random, optuna, tpe, sequential, parallel } of results) {
  const text = (loss: number): string => String(Number(loss.toPrecision(4)))
  const own = [sequential, parallel].flatMap(({ at50, at100, wins }) => [
    at50 <= optuna.at100 ? `**${text(at50)}**` : text(at50),
    `${text(at100)}${wins > 0.5 + CLEAR ? ' +' : wins < 0.5 - CLEAR ? ' −' : ''}`,
  ])
  const peers = [random, optuna, tpe].map(({ at100 }) => text(at100))
  console.log(markdownRow([titleOf(task, heldOut), ...peers, ...own]))
}
writeFileSync('bench/results/search-quality.json', JSON.stringify(results, null, 1))
writeFileSync('docs/search-curves.svg', drawCurves(panels))
