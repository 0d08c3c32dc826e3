import { join } from 'node:path'
import { mean } from '../../../src/base/moments.ts'
import { withCommas } from '../../markdown.ts'
import type { Bench, Case, Row } from '../case.ts'
import { foldwise, SWEEP, storeClosed, sweep } from '../foldwise.ts'
import { table } from '../generate.ts'
import { versus } from '../rows.ts'

export const predictCases: Record<string, Case> = {
  'predict-small': (bench) => fromFileToFile(bench, 1000),
  'predict-large': (bench) => fromFileToFile(bench, 500_000),
}

/** Each side loads the same exported trees, reads a CSV file and writes its predictions as CSV. */
async function fromFileToFile(bench: Bench, size: number): Promise<Row[]> {
  const { folder, seed } = bench
  const generate = table({ features: 30 })
  await sweep(bench, {
    data: { path: await generate(bench, bench.rows(20_000)) },
    target: { class: 'y' },
    models: { gradient_boosting: { n_estimators: 300, max_depth: 6, learning_rate: 0.1 } },
    validation: { folds: 2, holdout: 0 },
    search: { trials: 1 },
    seed,
  })
  const [own, theirs, out] = ['model.foldwise', 'model.json', 'out.csv'].map((name) =>
    join(folder, name),
  )
  await foldwise(folder, ['export', SWEEP, '--out', own])
  await foldwise(folder, ['export', SWEEP, '--format', 'xgboost', '--out', theirs])
  const rows = bench.rows(size)
  const unseen = await generate({ ...bench, seed: seed + 1 }, rows)
  await storeClosed(folder)

  const { seconds, stdout } = await foldwise(folder, ['predict', own, '--data', unseen])
  const peer = await bench.timePeer<number>('XGBoost', 'apply_xgboost', theirs, unseen, out)
  const lines = stdout.trim().split('\n').slice(1)
  const ours = mean(lines.map((line) => Number(line.slice(line.lastIndexOf(',') + 1))))
  return [
    {
      work: `300 trees of depth 6 predict ${withCommas(rows)} rows of 30 features, from CSV to CSV`,
      ...versus(seconds, [peer], 2),
      check: `mean probability ${ours.toFixed(6)}, XGBoost ${peer.answer.toFixed(6)}`,
    },
  ]
}
