import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '../../src/base/rows.ts'
import { exportTrial, loadModel, run } from '../../src/index.ts'
import { rollOut, rollOutFrom } from '../../src/predict/roll-out.ts'
import { sufficientTail } from '../../src/predict/tail.ts'
import { pricesCsv, project } from '../project.ts'

const BARS = 4000
const [header, ...bars] = pricesCsv(BARS, 0.5).trim().split('\n')
const withRare = bars.map((bar, at) => `${bar},${at % 50 === 49 ? 2 + Math.sin(at) : ''}`)
const { folder, write, store } = project({
  'prices.csv': [`${header},rare`, ...withRare].join('\n'),
})

test.each([
  ['close', true],
  // An indicator steps over gaps, so it reaches fifty times as far back as it says.
  ['rare', false],
])('a forecast from indicators of %s is that from the whole history', async (of, isShortened) => {
  const experiment = {
    data: { path: 'prices.csv', time: 'date' },
    target: { return: 'close', horizon: 2 },
    features: { set: { type: 'indicators', of, indicator: ['rsi', 'ema'], window: 10 } },
    models: { linear: null },
    validation: { folds: 2 },
  }
  await run(write(`${of}.yaml`, experiment), { store, workers: 1 })
  const [file] = await exportTrial(of, { store, out: join(folder, `${of}.foldwise`) })
  const predictor = await loadModel(file)
  const { dataset } = await predictor.load(join(folder, 'prices.csv'))
  const rolled = await rollOut(predictor, dataset, 5)
  const history = range(0, BARS)
  expect(rolled).toEqual(await rollOutFrom(predictor, dataset, { ...rolled, history }))
  expect((await sufficientTail(predictor, dataset, rolled.from)).length < BARS).toBe(isShortened)
})
