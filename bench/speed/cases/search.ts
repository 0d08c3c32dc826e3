import { mean } from '../../../src/base/moments.ts'
import type { Params } from '../../../src/search/space.ts'
import type { RankedTrial } from '../../../src/sweep/ranking.ts'
import { withError } from '../../markdown.ts'
import type { Bench, Case, Row } from '../case.ts'
import { sweep } from '../foldwise.ts'
import { problemOf, writeJob } from '../job.ts'
import { runPeer } from '../peer.ts'
import type { Replayed } from '../replay.ts'
import { inSeconds, versus } from '../rows.ts'
import { STUDY_SIZE } from '../sources.ts'
import { STUDY_SPACE } from './boosting.ts'

export const searchCases: Record<string, Case> = { optuna: againstOptuna }

const TRIALS = 100
const SEEDS = 3
/** Added to a sweep's seed, it draws folds that no search has seen. */
const NEW_FOLDS = 1000
const PRUNERS = ['none', 'folds', 'eager'] as const
const SEARCHES = [...PRUNERS, 'Optuna'] as const

type Search = (typeof SEARCHES)[number]
type Score = Replayed['scores'][number]

/** One search on one seed, with XGBoost's scores of its winner. */
interface Found {
  readonly seconds: number
  /** Here a winner keeps the luck that it was picked for. */
  readonly sameFolds: Score
  readonly newFolds: Score
}

type Round = Record<Search, Found>

/** Each side chooses its own trials. */
async function againstOptuna(bench: Bench): Promise<Row[]> {
  const rounds: Round[] = []
  for (let seed = bench.seed; seed < bench.seed + SEEDS; seed++) {
    rounds.push(await round({ ...bench, seed }))
  }
  const compared = (ours: Search, other: Search, target: number): Row => {
    const [own, theirs] = [ours, other].map((search) => rounds.map((each) => each[search].seconds))
    const lead = (folds: 'sameFolds' | 'newFolds'): string =>
      withError(
        rounds.map((each) => each[ours][folds].mean - each[other][folds].mean),
        4,
      )
    const error = mean(rounds.map((each) => each[other].newFolds.standard_error))
    return {
      work: `the study's sweep of ${bench.trials(TRIALS)} trials with pruner ${ours}; mean of ${SEEDS} seeds`,
      ...versus(mean(own), [{ name: other, seconds: mean(theirs) }], target),
      check: [
        `by seed ${own.map(inSeconds).join(', ')} against ${theirs.map(inSeconds).join(', ')}`,
        `our winners' accuracy in XGBoost less theirs: ${lead('newFolds')} on new folds, ${lead('sameFolds')} on the search's`,
        `a score's standard error is ${error.toFixed(4)}`,
      ].join('; '),
    }
  }
  return [
    compared('folds', 'Optuna', 25),
    compared('eager', 'Optuna', 25),
    compared('folds', 'none', 3),
    compared('eager', 'none', 3),
  ]
}

async function round(bench: Bench): Promise<Round> {
  const { seed } = bench
  const trials = bench.trials(TRIALS)
  const sections = {
    ...(await STUDY_SIZE(bench)),
    seed,
    models: { gradient_boosting: STUDY_SPACE },
    validation: { folds: 10, holdout: 0 },
    objective: 'accuracy',
  }
  const searched: { seconds: number; answer: Params }[] = []
  for (const pruner of PRUNERS) {
    const { seconds, best } = await sweep(bench, { ...sections, search: { trials, pruner } })
    searched.push({ seconds, answer: (best as RankedTrial).params })
  }
  const job = writeJob(bench, await problemOf(bench), [], { space: STUDY_SPACE, budget: trials })
  searched.push(await bench.timePeer<Params>(`Optuna on seed ${seed}`, 'search_optuna', job))

  const winners = searched.map(({ answer }) => answer)
  const sameFolds = await rescored(bench, winners, seed)
  const newFolds = await rescored(bench, winners, seed + NEW_FOLDS)
  const found = searched.map(({ seconds }, at) => [
    SEARCHES[at],
    { seconds, sameFolds: sameFolds[at], newFolds: newFolds[at] },
  ])
  return Object.fromEntries(found)
}

async function rescored(bench: Bench, winners: Params[], seed: number): Promise<readonly Score[]> {
  const job = writeJob(bench, await problemOf(bench, [`seed=${seed}`]), winners)
  return (await runPeer<Replayed>('replay_xgboost', job)).answer.scores
}
