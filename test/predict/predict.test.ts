import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import {
  dump,
  exportTrial,
  InputError,
  loadModel,
  predict,
  recordsOf,
  run,
} from '../../src/index.ts'
import { pricesCsv, project, tableCsv } from '../project.ts'

const { write, store, folder, foldwise } = project({
  'table.csv': tableCsv(400),
  'prices.csv': pricesCsv(500, 0.5),
})

const rowsOf = async (name, data, options = {}) =>
  recordsOf((await predict(name, { store, data, ...options })).table)
const lines = (csv) => csv.trim().split('\n')

let table = {}
beforeAll(async () => {
  const models = { gradient_boosting: { n_estimators: 30, max_depth: { int: [1, 4] } } }
  const search = { trials: 3 }
  table = await run(
    write('table.yaml', {
      data: { path: 'table.csv' },
      target: { class: 'label' },
      models,
      search,
    }),
    { store },
  )
  const prices = {
    data: { path: 'prices.csv', time: 'date' },
    target: { direction: 'close' },
    features: { moves: { type: 'lags', of: 'close', transform: 'log_return', count: 3 } },
    models: { logistic_regression: null },
  }
  await run(write('prices.yaml', prices), { store })
})

test('new rows get the labels as they were written, with probabilities', async () => {
  const fresh = tableCsv(300, 9)
  const rows = await rowsOf('table', write('fresh.csv', fresh))
  expect(Object.keys(rows[0])).toEqual(['line', 'prediction', 'probability_no', 'probability_yes'])
  const right = rows.filter(({ line, prediction }) => lines(fresh)[line - 1].endsWith(prediction))
  expect(right.length / 300).toBeGreaterThan(0.8)
  for (const row of rows) expect(row.probability_no + row.probability_yes).toBeCloseTo(1, 6)
})

test('reordered columns, no label and records in memory give the same; an unseen category works', async () => {
  const [usual] = await rowsOf(
    'table',
    write('usual.csv', 'a,b,noise,colour,label\n1.5,0.2,0,red,no\n'),
  )
  const [reordered, unseen] = await rowsOf(
    'table',
    write('odd.csv', 'Colour,noise,b,a\nred,0,0.2,1.5\nmauve,0,0.2,\n'),
  )
  const [record] = await rowsOf('table', [{ a: 1.5, b: 0.2, noise: 0, colour: 'red' }])
  expect([reordered.probability_yes, record.probability_yes]).toEqual([
    usual.probability_yes,
    usual.probability_yes,
  ])
  expect(unseen.probability_yes).toBeGreaterThan(0)
})

test('a missing column is an error that names it', async () => {
  await expect(rowsOf('table', write('short.csv', 'a,noise,colour\n1,2,red\n'))).rejects.toThrow(
    /no column "b" in short.csv/,
  )
})

test('on a time series the newest row is predicted, the same from any length of history', async () => {
  const [header, ...days] = lines(pricesCsv(520, 0.5))
  const whole = await rowsOf('prices', write('whole.csv', [header, ...days].join('\n')))
  const tail = await rowsOf(
    'prices',
    write('tail.csv', [header, ...days.slice(-4).reverse()].join('\n')),
  )
  expect(whole.at(-1).date).toBe(days.at(-1).split(',')[0])
  expect(tail).toEqual([whole.at(-1)])
  await expect(
    rowsOf('prices', write('stub.csv', [header, ...days.slice(-3)].join('\n'))),
  ).rejects.toThrow(/too short/)
})

test('an exported model predicts the same without a store, and any trial can be chosen', async () => {
  const data = join(folder, 'table.csv')
  const trial = (table.best.number + 1) % 3
  const [out] = await exportTrial('table', {
    store,
    trial,
    out: join(folder, 'out/other.foldwise'),
  })
  const alone = recordsOf((await (await loadModel(out)).predict(data)).table)
  expect(alone).toEqual(await rowsOf('table', data, { trial }))
  expect(alone).not.toEqual(await rowsOf('table', data))
  await expect(loadModel(data)).rejects.toThrow(/not a whole Foldwise model/)
})

test("a loser's out-of-fold predictions are computed again, and give its stored score", async () => {
  const loser = table.top.find(
    ({ number, state }) => number !== table.best.number && state === 'complete',
  )
  await exportTrial('table', {
    store,
    trial: loser.number,
    format: 'artifacts',
    out: join(folder, 'files'),
  })
  const [, ...rows] = lines(readFileSync(join(folder, 'files/predictions.csv'), 'utf8')).map(
    (row) => row.split(','),
  )
  const right = rows.filter(([, actual, prediction]) => actual === prediction)
  expect(right.length / rows.length).toBeCloseTo(loser.metrics.accuracy, 9)
})

test('an experiment with the winning values runs from another folder, to the same score', async () => {
  const [file] = await exportTrial('table', {
    store,
    format: 'experiment',
    out: join(folder, 'deep/er/fixed.yaml'),
  })
  expect(readFileSync(file, 'utf8')).toContain(
    `max_depth: ${table.best.params['gradient_boosting.max_depth']}`,
  )
  expect((await run(file, { store })).best.value).toBe(table.best.value)
  await expect(exportTrial('table', { store, format: 'experiment', out: file })).rejects.toThrow(
    /exists already/,
  )
})

test("only boosting has XGBoost's format", async () => {
  const out = join(folder, 'model.json')
  await exportTrial('table', { store, format: 'xgboost', out })
  expect(JSON.parse(readFileSync(out, 'utf8')).learner.gradient_booster.model.trees).toHaveLength(
    30,
  )
  await expect(exportTrial('prices', { store, format: 'xgboost', out })).rejects.toThrow(
    /only gradient_boosting/,
  )
})

test.each(['model', 'xgboost'])(
  'a %s replaces an earlier one, and no other file',
  async (format) => {
    const data = write(`${format}-data.csv`, 'a,b\n1,2\n')
    await expect(exportTrial('table', { store, format, out: data })).rejects.toThrow(
      /exists already/,
    )
    expect(readFileSync(data, 'utf8')).toBe('a,b\n1,2\n')
    const out = join(folder, `twice-${format}`)
    await exportTrial('table', { store, format, out })
    expect(await exportTrial('table', { store, format, out })).toEqual([out])
  },
)

test('a path that cannot be written is bad input', async () => {
  for (const out of [folder, join(write('plain.txt', 'a'), 'model')]) {
    await expect(exportTrial('table', { store, out })).rejects.toThrow(InputError)
  }
})

test('a model file is known under any name', async () => {
  const [out] = await exportTrial('table', { store, out: join(folder, 'best.bin') })
  const data = write('again.csv', tableCsv())
  expect(await rowsOf(out, data)).toEqual(await rowsOf('table', data))
  await expect(rowsOf('absent.foldwise', data)).rejects.toThrow(/cannot read the model/)
})

test('events that share a date are told apart by their lines, and a moved join is found by its folder', async () => {
  const [header, ...rows] = lines(tableCsv(200))
  const dated = rows.map((row, at) => `2020-01-${String(1 + (at % 28)).padStart(2, 0)},${row}`)
  write('old/events.csv', [`date,${header}`, ...dated].join('\n'))
  write('old/colours.csv', 'colour,warmth\nred,2\ngreen,1\nblue,0\n')
  const data = { path: 'events.csv', time: 'date', join: [{ path: 'colours.csv', on: 'colour' }] }
  const experiment = { data, target: { class: 'label' }, models: { logistic_regression: null } }
  await run(write('old/events.yaml', experiment), { store, workers: 1 })
  renameSync(join(folder, 'old'), join(folder, 'new'))
  const fresh = write(
    'applicants.csv',
    'date,a,b,noise,colour\n2021-01-01,3,0,0,red\n2021-01-02,3,0,0,red\n2021-01-01,-3,0,0,blue\n',
  )
  await expect(rowsOf('events', fresh)).rejects.toThrow(/colours.csv.*--join.*--folder/)
  expect(await rowsOf('events', fresh, { folder: join(folder, 'new') })).toMatchObject([
    { line: 2, prediction: 'yes' },
    { line: 4, prediction: 'no' },
    { line: 3, prediction: 'yes' },
  ])
})

test('neither a report nor a dump replaces a file of another kind', async () => {
  const data = write('precious.csv', 'a,b\n1,2\n')
  expect((await foldwise('report', 'table', '--out', data)).stderr).toMatch(/exists already/)
  await expect(dump(data, { store })).rejects.toThrow(/exists already/)
  expect(readFileSync(data, 'utf8')).toBe('a,b\n1,2\n')
  for (const _ of ['first', 'again']) await dump(join(folder, 'all.gz'), { store })
})

test('a row is predicted only once its indicators have forgotten where the file begins', async () => {
  const experiment = {
    data: { path: 'prices.csv', time: 'date' },
    target: { direction: 'close' },
    features: { trend: { type: 'indicators', of: 'close', indicator: 'rsi', window: 10 } },
    models: { logistic_regression: null },
  }
  await run(write('trend.yaml', experiment), { store })
  const [header, ...bars] = lines(pricesCsv(500, 0.5))
  const ofLast = (count) =>
    rowsOf('trend', write('last.csv', [header, ...bars.slice(-count)].join('\n')))
  const [whole, part] = [await ofLast(500), await ofLast(80)]
  // Ten bars to start the average, and forty for that start to fade.
  expect(part).toHaveLength(30)
  for (const [at, row] of whole.slice(-30).entries()) {
    expect(part[at].probability_up).toBeCloseTo(row.probability_up, 2)
  }
})
