import { bowl } from '../../bowl.ts'
import { withCommas } from '../../markdown.ts'
import type { Bench, Case, Row } from '../case.ts'
import { type Sections, type Swept, sweep } from '../foldwise.ts'
import { peakAt, type Watched, watchMemory } from '../memory.ts'
import { inSeconds } from '../rows.ts'
import { generated } from '../sources.ts'
import { USUAL_SPACE } from './boosting.ts'

export const memoryCases: Record<string, Case> = {
  'memory-rows': manyRows,
  'memory-trials': manyTrials,
}

const MORE_THREADS = [4, 8]

/** With the default folds and holdout, so that the refit and the verdict count. */
async function manyRows(bench: Bench): Promise<Row[]> {
  const rows = 1_000_000
  const sections = {
    ...(await generated(rows, 50)(bench)),
    models: { gradient_boosting: { ...USUAL_SPACE, n_estimators: 20 } },
    search: { sampler: 'random', pruner: 'none', trials: bench.trials(4) },
  }
  const { outcome, peaks, storePeaks } = await watchSweep(bench, sections, 2)
  const more = []
  for (const workers of MORE_THREADS) {
    more.push(peakAt((await watchSweep(bench, sections, workers)).peaks))
  }
  return [
    {
      work: `peak memory of boosting on ${withCommas(bench.rows(rows))} rows of 50 features, on two threads`,
      ours: `${peakAt(peaks)} MB; the store ${peakAt(storePeaks)} MB`,
      target: 'under 2,000 MB',
      met: peakAt(peaks) < 2000,
      check: done(outcome),
    },
    { work: `the same on ${MORE_THREADS.join(', ')} threads`, ours: `${more.join(', ')} MB` },
  ]
}

async function manyTrials(bench: Bench): Promise<Row[]> {
  const sections = bowl(bench.folder, { trials: bench.trials(50_000) })
  const { outcome, peaks, storePeaks } = await watchSweep(bench, sections)
  const quarters = (series: readonly number[]): string =>
    `${[0.25, 0.5, 0.75, 1].map((share) => peakAt(series, share)).join(', ')} MB`
  return [
    {
      work: 'peak memory after each quarter of a sweep of near-empty trials',
      ours: `${quarters(peaks)}; the store ${quarters(storePeaks)}`,
      target: 'at most 10% more after the first quarter',
      met: peakAt(peaks) <= 1.1 * peakAt(peaks, 0.25),
      check: done(outcome),
    },
  ]
}

function watchSweep(bench: Bench, sections: Sections, workers?: number): Promise<Watched<Swept>> {
  const { folder, seed } = bench
  return watchMemory(folder, (onStart) => sweep(bench, { ...sections, seed }, { onStart, workers }))
}

function done({ trials, seconds }: Swept): string {
  return `${withCommas(trials.complete)} trials in ${inSeconds(seconds)}`
}
