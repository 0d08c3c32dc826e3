import { withCommas } from '../../markdown.ts'
import type { Case } from '../case.ts'
import { SWEEP, sweep } from '../foldwise.ts'
import { table } from '../generate.ts'
import { exporting, timeOperations } from '../operation.ts'

export const predictCases: Record<string, Case> = {
  'predict-small': onModel(1000),
  'predict-large': onModel(500_000),
}

const TRAINING_ROWS = 20_000
/** Records take a kilobyte each. */
const MOST_RECORDS = 100_000
const MOST_SINGLY = 5000

/** What is done with a winner of 300 trees of depth 6. XGBoost is given the very same trees. */
function onModel(fullRows: number): Case {
  return async (bench) => {
    const { seed } = bench
    const generate = table({ features: 30 })
    await sweep(bench, {
      data: { path: await generate(bench, bench.rows(TRAINING_ROWS)) },
      target: { class: 'y' },
      models: { gradient_boosting: { n_estimators: 300, max_depth: 6, learning_rate: 0.1 } },
      validation: { folds: 2, holdout: 0 },
      search: { trials: 1 },
      seed,
    })
    const rows = bench.rows(fullRows)
    const [records, singly] = [MOST_RECORDS, MOST_SINGLY].map((most) => Math.min(rows, most))
    const [all, some, few] = await Promise.all(
      [rows, records, singly].map((count, at) =>
        generate({ ...bench, seed: seed + 1 }, count, `unseen-${at}.csv`),
      ),
    )
    const peers = ['XGBoost'] as const
    return timeOperations(bench, [
      exporting(bench, 'model', 'model.foldwise'),
      exporting(bench, 'xgboost', 'model.json'),
      {
        work: `predicting ${withCommas(rows)} rows from CSV, with the stored winner`,
        command: ['predict', SWEEP, '--data', all],
        call: ['onStore', 'predict', SWEEP, { data: all }],
      },
      { work: 'loading the exported model', call: ['openModel'], peers },
      {
        work: `predicting ${withCommas(rows)} rows of 30 features from CSV`,
        command: ['predict', 'model.foldwise', '--data', all],
        call: ['predictFile', all],
        peers,
      },
      {
        work: `predicting a table of ${withCommas(rows)} rows`,
        call: ['predictTable', all],
        peers,
      },
      { work: `predicting ${withCommas(records)} records`, call: ['predictRecords', some], peers },
      {
        work: `predicting ${withCommas(singly)} records singly`,
        call: ['predictSingly', few],
        peers,
      },
    ])
  }
}
