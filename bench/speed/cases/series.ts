import { withCommas } from '../../markdown.ts'
import type { Case } from '../case.ts'
import { EXPERIMENT, removeStore, SWEEP, writeExperiment } from '../foldwise.ts'
import { exporting, timeOperations } from '../operation.ts'
import { market } from '../sources.ts'

export const seriesCases: Record<string, Case> = {
  'series-daily': onSeries('daily', 2500),
  'series-ticks': onSeries('ticks', 300_000),
}

const LAGS = 40
const STEPS = 20
const TRIALS = 10

const moves = { of: 'close', transform: 'log_return' }

/** peers/call_pandas.py builds the same. */
const FEATURES = {
  moves: { type: 'lags', ...moves, count: 5 },
  swings: { type: 'rolling', ...moves, stat: ['mean', 'std', 'min', 'max'], window: 20 },
  trend: { type: 'indicators', of: 'close', indicator: ['ema', 'rsi', 'macd', 'bollinger', 'atr'] },
}

/** What is done with prices: from their features to the verdict on trading them, and a forecast. */
function onSeries(pace: 'daily' | 'ticks', rows: number): Case {
  return async (bench) => {
    const { folder, seed } = bench
    const size = `${withCommas(bench.rows(rows))} ${pace === 'daily' ? 'days' : 'ticks'}`
    writeExperiment(folder, {
      ...(await market(pace, rows)(bench)),
      features: FEATURES,
      models: { ridge: { alpha: { float: [0.1, 1e5], log: true } } },
      backtest: { cost_bps: 0.01 },
      objective: 'sharpe',
      search: { trials: TRIALS },
      seed,
    })
    const reset = (): Promise<void> => removeStore(folder)
    return timeOperations(bench, [
      {
        work: `16 lags, rolling statistics and indicators of ${size}, from CSV`,
        command: ['features', EXPERIMENT],
        call: ['features', EXPERIMENT],
        peers: ['pandas'],
      },
      {
        work: `${LAGS} partial autocorrelations of ${size}`,
        call: ['autocorrelation', 'data.csv', LAGS],
        peers: ['NumPy'],
      },
      {
        work: `the refits, verdict and artifacts after trading ${size}`,
        call: ['conclude', EXPERIMENT],
        reset,
      },
      {
        work: `a whole run of ${TRIALS} such trials, in a new store`,
        command: ['run', EXPERIMENT],
        call: ['run', EXPERIMENT, {}],
        reset,
      },
      {
        work: `a forecast of ${STEPS} steps with bounds`,
        command: ['predict', SWEEP, '--steps', String(STEPS)],
        call: ['onStore', 'predict', SWEEP, { steps: STEPS }],
      },
      {
        work: 'a report with its charts',
        command: ['report', SWEEP, '--out', 'report.html', '--steps', '0'],
        call: ['onStore', 'report', SWEEP, { steps: 0 }],
      },
      exporting(bench, 'artifacts', 'artifacts'),
      exporting(bench, 'experiment', 'winner.yaml'),
    ])
  }
}
