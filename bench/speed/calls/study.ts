/** A study of a bowl, whose trials cost nothing. peers/call_optuna.py and call_mlflow.py have its like. */
import { sum } from '../../../src/base/moments.ts'
import { createStudy } from '../../../src/index.ts'
import type { Clock } from './call.ts'

export interface StudyPlan {
  readonly trials: number
  readonly sampler: 'auto' | 'random'
  /** Whether each trial is kept in a new store, whose start counts. */
  readonly stored?: boolean
  /** With it `optimize` runs the trials, in place of a loop of `ask` and `tell`. */
  readonly parallel?: number
}

const RANGE = { float: [-5, 5] } as const
const SPACE = { a: RANGE, b: RANGE, c: RANGE, d: RANGE, e: RANGE }

function bowl(params: Readonly<Record<string, number>>): number {
  return sum(Object.values(params).map((value) => (value - 1) ** 2))
}

/** Gives the number of trials that were told. */
export function study(clock: Clock, plan: StudyPlan): Promise<number> {
  const { trials, sampler, stored, parallel } = plan
  return clock(async () => {
    const study = createStudy({
      space: SPACE,
      direction: 'minimize',
      sampler,
      parallel: parallel ?? 1,
      store: stored ? '.foldwise' : undefined,
    })
    if (parallel) await study.optimize(bowl, { trials })
    else {
      for (let count = 0; count < trials; count++) {
        const trial = await study.ask()
        await study.tell(trial, bowl(trial.params))
      }
      await study.close()
    }
    return study.trials.length
  })
}
