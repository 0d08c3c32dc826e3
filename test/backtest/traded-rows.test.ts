import { expect, test } from 'vitest'
import { unpack } from '../../src/base/pack.ts'
import { Random } from '../../src/base/random.ts'
import { recordsOf } from '../../src/data/write-csv.ts'
import { judge, searchBaselines, tabulate } from '../../src/evaluate/winner.ts'
import { loadExperiment } from '../../src/experiment/load.ts'
import { prepare } from '../../src/sweep/prepare.ts'
import { project } from '../project.ts'

const { write } = project()
const DAYS = 200
const dateOf = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10)

async function problemOf(lines, experiment) {
  write('data.csv', lines.join('\n'))
  const file = write('e.yaml', { ...experiment, models: { ridge: null } })
  return (await prepare(await loadExperiment(file))).problem
}

function scoredOf(problem) {
  const trial = { number: 0, params: { model: 'ridge' } }
  const outOfFold = problem.plan.folds.map(
    (_, fold) => problem.runFold(trial, fold, { report() {} }).predictions,
  )
  return { trial, outOfFold }
}

const tableOf = (artifacts, name) =>
  recordsOf(unpack(artifacts.find((artifact) => artifact.name === name).bytes))

/** Five random walks, of which the first has no bar after `lastDay`. */
function panel(lastDay) {
  const random = new Random(1)
  const prices = [100, 100, 100, 100, 100]
  const lines = ['date,ticker,close']
  for (let day = 0; day < DAYS; day++) {
    for (const stock of prices.keys()) {
      prices[stock] *= Math.exp(0.02 * random.normal())
      if (stock > 0 || day <= lastDay) lines.push(`${dateOf(day)},S${stock},${prices[stock]}`)
    }
  }
  return problemOf(lines, {
    data: { path: 'data.csv', time: 'date', entity: 'ticker' },
    target: { return: 'close', horizon: 5 },
    features: { moves: { type: 'lags', of: 'close', transform: 'log_return', count: 2 } },
    backtest: { cost_bps: 0, quantile: 0.4 },
  })
}

test("a portfolio's holdings do not show that a ticker is about to end", async () => {
  const equityUntilDay185 = async (lastDay) => {
    const problem = await panel(lastDay)
    const { artifacts } = judge(problem, { ...scoredOf(problem), looks: 1, trials: [] })
    return tableOf(artifacts, 'holdout_equity').filter(({ time }) => time <= dateOf(185))
  }
  const equity = await equityUntilDay185(185)
  expect(equity.length).toBeGreaterThan(20)
  expect(equity).toEqual(await equityUntilDay185(187))
})

test('days whose label was left empty because nothing much followed are traded too', async () => {
  // The price rises by 2% after each even day, which alone has a label, and falls back after the next.
  const lines = Array.from({ length: DAYS }, (_, day) =>
    [dateOf(day), day % 2 ? 102 : 100, day % 3, day % 2 ? '' : 0.02 + day / 1e6].join(),
  )
  const problem = await problemOf(['date,close,x,gain', ...lines], {
    data: { path: 'data.csv', time: 'date' },
    target: { value: 'gain' },
    features: { x: { type: 'columns', of: 'x' } },
    backtest: { price: 'close', cost_bps: 0 },
  })
  expect(searchBaselines(problem).always_buy.total_return).toBeCloseTo(0.02)
  const artifacts = tabulate(problem, scoredOf(problem))
  expect(tableOf(artifacts, 'equity').at(-1).equity).toBeCloseTo(1.02)
  expect(tableOf(artifacts, 'predictions').every(({ actual }) => actual > 0)).toBe(true)
})
