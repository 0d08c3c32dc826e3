import type { Case } from '../case.ts'
import { replayed, SAME_STOP } from '../replay.ts'
import { generated, market } from '../sources.ts'

/** Sweeps of models so cheap that most of the work is in scoring them. */
export const scoringCases: Record<string, Case> = {
  'metrics-small': metrics(1500, 500),
  'metrics-large': metrics(300_000, 40),
  'backtest-daily': backtest('daily', 2500, 1000),
  'backtest-ticks': backtest('ticks', 500_000, 50),
}

function metrics(rows: number, trials: number): Case {
  const params = { C: { float: [1e-4, 100], log: true }, ...SAME_STOP }
  return replayed({
    work: 'all 11 metrics of logistic regression, 8 features',
    source: generated(rows, 8),
    sections: { models: { logistic_regression: params }, objective: 'average_precision' },
    validation: { folds: 5 },
    extras: () => ({ every_metric: true }),
    trials,
    peers: ['scikit-learn'],
    target: 2,
  })
}

function backtest(pace: 'daily' | 'ticks', rows: number, trials: number): Case {
  const backtest = { cost_bps: 0.01, periods_per_year: 252 }
  return replayed({
    work: `backtests of ridge on 5 lags, ${pace}`,
    source: market(pace, rows),
    sections: {
      features: { moves: { type: 'lags', of: 'close', transform: 'log_return', count: 5 } },
      models: { ridge: { alpha: { float: [0.1, 1e5], log: true } } },
      backtest,
      objective: 'sharpe',
    },
    validation: { folds: 5 },
    extras: () => ({ backtest }),
    trials,
    peers: ['NumPy'],
    target: 2,
  })
}
