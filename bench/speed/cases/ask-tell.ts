import { withCommas } from '../../markdown.ts'
import type { StudyPlan } from '../calls/study.ts'
import type { Bench, Case } from '../case.ts'
import { removeStore } from '../foldwise.ts'
import { type Operation, type Peer, timeOperations } from '../operation.ts'

const STORED: readonly Peer[] = ['Optuna on SQLite', 'Optuna on a journal file', 'MLflow']

export const askTellCases: Record<string, Case> = {
  'ask-tell-small': studies(
    [{ trials: 100, sampler: 'auto' }, 'Optuna'],
    [{ trials: 100, sampler: 'random' }, 'Optuna'],
    [{ trials: 100, sampler: 'random', stored: true }, ...STORED],
  ),
  'ask-tell-large': studies(
    [{ trials: 1000, sampler: 'auto' }, 'Optuna'],
    [{ trials: 10_000, sampler: 'random' }, 'Optuna'],
  ),
  // The peers on SQLite take several times as long as the journal.
  'store-writes': studies(
    [{ trials: 2000, sampler: 'random', stored: true }, 'Optuna on a journal file'],
    [{ trials: 2000, sampler: 'random', stored: true, parallel: 1 }, 'Optuna on a journal file'],
    [{ trials: 2000, sampler: 'random', stored: true, parallel: 8 }],
  ),
}

function studies(...plans: [StudyPlan, ...Peer[]][]): Case {
  return (bench) =>
    timeOperations(
      bench,
      plans.map(([plan, ...peers]) => ({ ...studying(bench, plan), peers })),
    )
}

function studying(bench: Bench, plan: StudyPlan): Operation {
  const trials = bench.trials(plan.trials)
  const how = plan.parallel ? `\`optimize\`, ${plan.parallel} at once` : 'ask and tell'
  const where = plan.stored ? 'in a new store' : 'in memory'
  return {
    work: `${how}: ${withCommas(trials)} trials of 5 parameters by \`${plan.sampler}\`, ${where}`,
    call: ['study', { ...plan, trials }],
    reset: plan.stored ? () => removeStore(bench.folder) : undefined,
  }
}
