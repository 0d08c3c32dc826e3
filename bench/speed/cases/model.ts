import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Case } from '../case.ts'
import { SWEEP, sweep } from '../foldwise.ts'
import { table } from '../generate.ts'
import { type Operation, timeOperations } from '../operation.ts'
import { counted } from '../rows.ts'

export const modelCases: Record<string, Case> = {
  'model-small': onModel(1000),
  'model-large': onModel(500_000),
}

const TRAINING_ROWS = 20_000
/** Records take a kilobyte each. */
const MOST_RECORDS = 100_000
const MOST_SINGLY = 5000
const EXPORTS = {
  model: 'model.foldwise',
  xgboost: 'model.json',
  experiment: 'winner.yaml',
  artifacts: 'artifacts',
} as const

/** What is done with a winner of 300 trees of depth 6. XGBoost is given the very same trees. */
function onModel(fullRows: number): Case {
  return async (bench) => {
    const { folder, seed } = bench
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
      ...Object.keys(EXPORTS).map((format) => exporting(folder, format as keyof typeof EXPORTS)),
      {
        work: `predicting ${counted(rows)} rows from CSV, with the stored winner`,
        command: ['predict', SWEEP, '--data', all],
        call: ['onStore', 'predict', SWEEP, { data: all }],
      },
      { work: 'loading the exported model', call: ['openModel'], peers },
      {
        work: `predicting ${counted(rows)} rows of 30 features from CSV`,
        command: ['predict', EXPORTS.model, '--data', all],
        call: ['predictFile', all],
        peers,
      },
      { work: `predicting a table of ${counted(rows)} rows`, call: ['predictTable', all], peers },
      { work: `predicting ${counted(records)} records`, call: ['predictRecords', some], peers },
      { work: `predicting ${counted(singly)} records singly`, call: ['predictSingly', few], peers },
    ])
  }
}

function exporting(folder: string, format: keyof typeof EXPORTS): Operation {
  const out = EXPORTS[format]
  return {
    work: `exporting as \`${format}\``,
    command: ['export', SWEEP, '--format', format, '--out', out],
    call: ['onStore', 'exportTrial', SWEEP, { format, out }],
    reset: () => rmSync(join(folder, out), { recursive: true, force: true }),
  }
}
