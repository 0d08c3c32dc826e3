import { expect, test } from 'vitest'
import { predict, recordsOf, run } from '../../src/index.ts'
import { nextTimes } from '../../src/predict/next-times.ts'
import { pricesCsv, project } from '../project.ts'

const { write, store } = project()

const day = (index) => new Date(Date.UTC(2000, 0, 1 + index)).toISOString().slice(0, 10)

async function forecast(name, csv, experiment, steps) {
  write(`${name}.csv`, csv)
  const data = { path: `${name}.csv`, time: 'date', ...experiment.data }
  await run(write(`${name}.yaml`, { models: { linear: null }, ...experiment, data }), {
    store,
    workers: 1,
  })
  return recordsOf((await predict(name, { store, steps })).table)
}

test.each([1, 3])(
  'a wave, which follows from its last two values, is continued exactly: horizon %i',
  async (horizon) => {
    const wave = (index) => 100 + 10 * Math.sin(index / 3)
    const csv = `date,bid,ask\n${Array.from({ length: 300 }, (_, at) => `${day(at)},${wave(at) - 1},${wave(at) + 1}`).join('\n')}`
    const rows = await forecast(
      `wave${horizon}`,
      csv,
      {
        data: { derive: { mid: '(bid + ask) / 2', twice: '2 * mid' } },
        target: { level: 'mid', horizon },
        features: { past: { type: 'lags', of: 'twice', count: 2 } },
      },
      7,
    )
    expect(rows.map(({ date }) => date)).toEqual(
      Array.from({ length: 7 }, (_, step) => day(300 + step)),
    )
    for (const { step, prediction, error, no_change_error } of rows) {
      expect(prediction).toBeCloseTo(wave(299 + step), 2)
      expect(error).toBeLessThan(no_change_error / 100)
    }
  },
)

test("a random walk's error grows with the square root of the step", async () => {
  const features = { moves: { type: 'lags', of: 'close', transform: 'log_return', count: 1 } }
  const rows = await forecast('walk', pricesCsv(3000), { target: { return: 'close' }, features }, 9)
  for (const { step, prediction, low, high, error } of rows) {
    const expected = 0.01 * Math.sqrt(step)
    expect(Math.abs(error / prediction / expected - 1)).toBeLessThan(0.25)
    expect(Math.abs(Math.log(high / low) / (2 * 1.96 * expected) - 1)).toBeLessThan(0.25)
  }
})

test.each([
  [
    'weekdays',
    [
      '2024-01-02',
      '2024-01-03',
      '2024-01-04',
      '2024-01-05',
      '2024-01-08',
      '2024-01-09',
      '2024-01-10',
      '2024-01-11',
    ],
    ['2024-01-12', '2024-01-15'],
  ],
  [
    'month ends',
    ['2023-09-30', '2023-10-31', '2023-11-30', '2023-12-31'],
    ['2024-01-31', '2024-02-29'],
  ],
  ['quarters', ['2023-04-01', '2023-07-01', '2023-10-01'], ['2024-01-01', '2024-04-01']],
])('later bars keep to the calendar of %s', (_, dates, expected) => {
  expect(nextTimes(Float64Array.from(dates, Date.parse), 'date', 2)).toEqual(
    expected.map(Date.parse),
  )
})

test('a forecast whose bounds come from shuffled folds says so', async () => {
  const validation = { method: 'kfold', shuffle: true }
  await forecast('shuffled', pricesCsv(), { target: { level: 'close' }, validation }, 1)
  const { notes } = await predict('shuffled', { store, steps: 1 })
  expect(notes.join()).toMatch(/shuffl/i)
})

test('intraday forecasts pass over the night and the weekend', () => {
  // Five-minute bars from 09:30 to 15:55, on the weekdays up to Friday 12 January.
  const days = [1, 2, 3, 4, 5, 8, 9, 10, 11, 12]
  const times = days.flatMap((day) =>
    Array.from({ length: 78 }, (_, bar) => Date.UTC(2024, 0, day, 9, 30 + 5 * bar)),
  )
  expect(nextTimes(Float64Array.from(times.slice(0, -1)), 'local', 3)).toEqual([
    Date.UTC(2024, 0, 12, 15, 55),
    Date.UTC(2024, 0, 15, 9, 30),
    Date.UTC(2024, 0, 15, 9, 35),
  ])
})

test('a number of steps that is none is refused', async () => {
  await expect(predict('any', { store, steps: 1.5 })).rejects.toThrow(
    'steps must be a whole number',
  )
})

test('ARIMA predicts no row before which it has seen too little of the series', async () => {
  const csv = pricesCsv(200)
  const models = { arima: { p: 2, d: 1 } }
  await forecast('arima', csv, { target: { level: 'close' }, models }, 1)
  const [header, ...days] = csv.trim().split('\n')
  const lastDays = (count) => write('few.csv', [header, ...days.slice(-count)].join('\n'))
  await expect(predict('arima', { store, data: lastDays(3) })).rejects.toThrow('3 earlier labels')
  await expect(predict('arima', { store, data: lastDays(3), steps: 1 })).rejects.toThrow('4 bars')
  // Three prices give the two moves that an AR(2) reads, so more history changes nothing.
  const newest = async (count) =>
    recordsOf((await predict('arima', { store, data: lastDays(count) })).table).at(-1).prediction
  expect(await newest(4)).toBeCloseTo(await newest(200), 6)
})
