/**
 * What pruning saves and how often it loses the winner, on real fold scores of the study's space:
 *
 *     npx tsx bench/search/pruning.ts DATA_FOLDER KEPT_FOLDER
 *
 * It prints Markdown.
 */
import { join } from 'node:path'
import { mean, variance } from '../../src/base/moments.ts'
import { oncePer } from '../../src/base/once-per.ts'
import { markdownTable, percent, withError } from '../markdown.ts'
import { foldersFromArguments, kept } from './kept.ts'
import { realSweep, type Setup, type Trial, winnerOf, work } from './pruned-sweeps.ts'
import { FOLDS, PROBLEMS, type PruningProblem, tuningOf } from './pruning-problems.ts'
import { leastWork, REPLAYS, type Replay, replayed } from './pruning-replays.ts'

/** The rule was designed on other sweeps. Walk-forward has fewer problems, so it gets more seeds. */
const SEEDS = {
  auto: { shuffled: [41, 42, 43, 44], 'walk-forward': [41, 42, 43, 44, 45, 46] },
  tpe: { shuffled: [31], 'walk-forward': [31] },
  random: { shuffled: [31], 'walk-forward': [31] },
}
/** These are also swept anew with each pruner. */
const LIVE_SEEDS = [31, 41, 42]
/** Added to a sweep's seed, it draws the rows anew. */
const NEW_ROWS = 1000
const RISK = 0.02

type Sampler = keyof typeof SEEDS

/** An unpruned sweep. */
interface Swept extends PruningProblem {
  readonly sampler: Sampler
  readonly seed: number
  readonly trials: readonly Trial[]
}

/** A pruned sweep against the unpruned one. Shortfalls are in standard errors of the latter's score. */
interface Live {
  readonly work: number
  readonly shortfall: number
  readonly onNewRows: number
}

const folders = foldersFromArguments()

function fileOf(
  { method, data, metric, seed, sampler }: Omit<Swept, 'trials'>,
  end: string,
): string {
  const name = [method, data, metric.replace(' ', '-'), seed, sampler, end, 'json']
  return join(folders.kept, name.join('.'))
}

function setupOf(sweep: Omit<Swept, 'trials'>, pruner: Setup['settings']['pruner']): Setup {
  const { method, seed, sampler } = sweep
  return { seed, foldsInTime: method === 'walk-forward', settings: { sampler, pruner } }
}

async function unprunedSweeps(): Promise<Swept[]> {
  const sweeps: Swept[] = []
  for (const sampler of Object.keys(SEEDS) as Sampler[]) {
    for (const problem of PROBLEMS) {
      for (const seed of SEEDS[sampler][problem.method]) {
        const sweep = { ...problem, sampler, seed }
        const trials = await kept(fileOf(sweep, 'none'), () =>
          realSweep(tuningOf(problem, folders.data, seed), setupOf(sweep, 'none')),
        )
        sweeps.push({ ...sweep, trials })
      }
    }
  }
  return sweeps
}

function live(sweep: Swept, pruner: 'folds' | 'eager'): Promise<Live> {
  return kept(fileOf(sweep, pruner), () => {
    const { seed, trials } = sweep
    const pruned = realSweep(tuningOf(sweep, folders.data, seed), setupOf(sweep, pruner), trials)
    const [found, usual] = [pruned, trials].map(winnerOf)
    const error = Math.sqrt(variance(usual.folds) / FOLDS)
    const anew = tuningOf(sweep, folders.data, seed + NEW_ROWS)
    return {
      work: work(pruned) / work(trials),
      shortfall: (mean(found.folds) - mean(usual.folds)) / error,
      onNewRows: (anew.loss(found.params) - anew.loss(usual.params)) / error,
    }
  })
}

function grouped(sweeps: readonly Swept[], ...keys: (keyof Swept)[]): [string[], Swept[]][] {
  const groups = new Map<string, Swept[]>()
  for (const sweep of sweeps) {
    const name = keys.map((key) => sweep[key]).join()
    groups.set(name, [...(groups.get(name) ?? []), sweep])
  }
  return [...groups].map(([name, group]) => [[...name.split(','), String(group.length)], group])
}

const replaysOf = oncePer((sweep: Swept) =>
  oncePer((replay: Replay) =>
    replayed(sweep.trials, sweep.method, setupOf(sweep, 'folds'), replay),
  ),
)

function replayCells(group: readonly Swept[], name: string): string[] {
  const all = group.map((sweep) => replaysOf(sweep)(REPLAYS[name]))
  const lost = all.map((each) => 100 * each.lost)
  return [percent(mean(all.map((each) => each.work))), `${withError(lost, 1)}%`]
}

const sweeps = await unprunedSweeps()
const REPLAYED = ['sweeps', 'work left', 'winner pruned']

for (const key of ['method', 'metric'] as const) {
  const rows = grouped(sweeps, 'sampler', key).map(([names, group]) => [
    ...names,
    ...replayCells(group, 'folds'),
  ])
  console.log(markdownTable(['sampler', key, ...REPLAYED], rows))
}

const byDefault = sweeps.filter(({ sampler }) => sampler === 'auto')
const variations = Object.keys(REPLAYS).flatMap((name) =>
  grouped(byDefault, 'method').map(([names, group]) => [
    name,
    ...names,
    ...replayCells(group, name),
  ]),
)
console.log(markdownTable(['`auto`, replayed', 'method', ...REPLAYED], variations))

const shuffled = byDefault.filter(({ method }) => method === 'shuffled').map(({ trials }) => trials)
const floor = leastWork(shuffled, RISK)
console.log(`Each fold must run for ${floor.map(percent).join(', ')}: ${percent(mean(floor))}.\n`)

const repeated = sweeps.filter(({ seed }) => LIVE_SEEDS.includes(seed))
const rows: string[][] = []
for (const pruner of ['folds', 'eager'] as const) {
  for (const [names, group] of grouped(repeated, 'sampler', 'method')) {
    const all = await Promise.all(group.map((sweep) => live(sweep, pruner)))
    const column = (key: keyof Live): number[] => all.map((each) => each[key])
    const shortfalls = [column('shortfall'), column('onNewRows')].map((of) => withError(of, 2))
    rows.push([pruner, ...names, percent(mean(column('work'))), ...shortfalls])
  }
}
const LIVE = ['pruner', 'sampler', 'method', 'sweeps', 'work left', 'shortfall', 'on new rows']
console.log(markdownTable(LIVE, rows))
