import { mean } from '../../src/base/moments.ts'
import type { TableProblem } from '../../src/evaluate/table-problem.ts'
import { withCommas } from '../markdown.ts'
import type { Case } from './case.ts'
import { type Sections, sweep, trialsOf } from './foldwise.ts'
import { problemOf, writeJob } from './job.ts'
import { versus } from './rows.ts'
import type { Source } from './sources.ts'

const SCRIPTS = {
  XGBoost: 'replay_xgboost',
  LightGBM: 'replay_lightgbm',
  'scikit-learn': 'replay_sklearn',
  NumPy: 'replay_numpy',
  statsmodels: 'replay_statsmodels',
}

/** Makes both sides of a logistic regression stop at scikit-learn's tolerance. */
export const SAME_STOP = { tol: 1e-4, max_iter: 1000 }

/** A sweep of random trials that peers then repeat. */
export interface Replay {
  readonly work: string
  readonly source: Source
  /** The other sections of the experiment, with one model. */
  readonly sections: Sections
  readonly validation: Sections
  readonly trials: number
  readonly peers: readonly (keyof typeof SCRIPTS)[]
  /** How many times as fast as the fastest peer Foldwise should be. */
  readonly target: number
  /** What else the peers' job holds. */
  extras?(problem: TableProblem): object
}

/** What a replay script prints. */
export interface Replayed {
  /** The objective's mean over all trials and folds. */
  readonly mean: number
  /** For each trial. */
  readonly scores: readonly { readonly mean: number; readonly standard_error: number }[]
}

export function replayed(replay: Replay): Case {
  return async (bench) => {
    const ours = await sweep(bench, {
      ...(await replay.source(bench)),
      ...replay.sections,
      seed: bench.seed,
      validation: { ...replay.validation, holdout: 0 },
      search: { sampler: 'random', pruner: 'none', trials: bench.trials(replay.trials) },
    })
    const trials = await trialsOf(bench.folder)
    const problem = await problemOf(bench)
    const params = trials.map((trial) => trial.params)
    const job = writeJob(bench, problem, params, replay.extras?.(problem))
    const peers = []
    for (const name of replay.peers) {
      peers.push(await bench.timePeer<Pick<Replayed, 'mean'>>(name, SCRIPTS[name], job))
    }

    const score = mean(trials.map(({ value }) => value as number))
    const scores = peers.map(({ name, answer }) => {
      const difference = (100 * (score - answer.mean)) / answer.mean
      const signed = `${difference < 0 ? '' : '+'}${difference.toFixed(2)}%`
      return `${name} ${answer.mean.toPrecision(5)} (ours ${signed})`
    })
    const size = `${withCommas(problem.plan.rows.length)} rows, ${problem.folds} folds, ${trials.length} trials`
    return [
      {
        work: `${replay.work}; ${size}`,
        ...versus(ours.seconds, peers, replay.target),
        check: `mean ${ours.objective} ${score.toPrecision(5)}, ${scores.join(', ')}`,
      },
    ]
  }
}
