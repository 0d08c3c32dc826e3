import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { Random } from '../../src/base/random.ts'
import { loadDataset } from '../../src/data/load.ts'
import { dataSchema, targetSchema } from '../../src/data/schema.ts'
import { starterExperiment } from '../../src/data/starter.ts'
import { scratchFiles } from './read/files.ts'

const { folder, save } = scratchFiles()
const random = new Random('starter')
const day = (row) => new Date(Date.UTC(2024, 0, 1 + row)).toISOString().slice(0, 10)
const file = (header, row) =>
  [header, ...Array.from({ length: 120 }, (_, at) => row(at))].join('\n')
const drift = (row) => 50 + 20 * Math.sin(row / 15) + random.float()

/** The starter for a file, once its data and target have loaded. */
function starter(text, target?, options?) {
  return starterAt(save(text), target, options)
}

async function starterAt(path, target?, options?) {
  const experiment = parse((await starterExperiment(path, { dir: folder, target, options })).text)
  await loadDataset(
    { data: dataSchema.parse(experiment.data), target: targetSchema.parse(experiment.target) },
    folder,
  )
  return experiment
}

test('predicts the direction of the adjusted close in a price file', async () => {
  const { data, target, features } = await starter(
    file('Date,Open,Close,Adj Close', (row) => [day(row), drift(row), drift(row), drift(row)]),
  )
  expect(data).toEqual({ path: 'data.csv', time: 'Date' })
  expect(target).toEqual({ direction: 'Adj Close', horizon: 1 })
  expect(features.moves).toMatchObject({ of: 'Adj Close', transform: 'log_return' })
})

test('knows a price by how it moves, and takes no logarithm of one below zero', async () => {
  const { target, features } = await starter(
    file('d,noise,"#1: rate, daily"', (row) => [day(row), random.float(), drift(row) - 50]),
  )
  expect(target.direction).toBe('#1: rate, daily')
  expect(features.swings.transform).toBe('difference')
})

test('finds the column that tells tickers apart', async () => {
  const { data } = await starter(
    file('date,ticker,close', (row) => [day(row >> 1), ['A', 'B'][row % 2], drift(row)]),
  )
  expect(data).toMatchObject({ time: 'date', entity: 'ticker' })
})

test('predicts classes or numbers in a plain table, whose dates may repeat', async () => {
  const text = file('joined,true,price,churn', (row) => [
    day(row % 7),
    row % 3,
    random.float(),
    row % 2,
  ])
  expect(await starter(text)).toMatchObject({
    data: { path: 'data.csv' },
    target: { class: 'churn' },
  })
  expect((await starter(text, 'PRICE')).target).toEqual({ value: 'price' })
  expect((await starter(text, 'true')).target).toEqual({ class: 'true' })
  await expect(starter(text, 'joined')).rejects.toThrow(/holds times/)
})

test('writes down the keys that it took to read the file', async () => {
  const text = file('a\ty', (row) => `1,${100 + row}\t${row % 2}`)
  expect((await starter(text, undefined, { decimal: ',' })).data.decimal).toBe(',')
})

const bar = (row) => {
  const [open, close] = [drift(row), drift(row)]
  return { open, close, high: Math.max(open, close) + 1, low: Math.min(open, close) - 1 }
}

test.each([
  ['PX_OPEN,PX_LAST', 'PX_LAST'],
  ['1. open,4. close', '4. close'],
  ['ACME.Close,ACME.Adjusted', 'ACME.Adjusted'],
  ['PREV. CLOSE,ACME.Close', 'ACME.Close'],
  ['Eröffn.,Zuletzt', 'Zuletzt'],
])('finds the close among %s', async (names, close) => {
  const text = file(`date,${names}`, (row) => [day(row), drift(row), drift(row)])
  expect((await starter(text)).target.direction).toBe(close)
})

test.each([
  [['open', 'high', 'low', 'close'], 'column_5'],
  [['open', 'close', 'high', 'low'], 'column_3'],
])('finds the close of bars without a header: %s', async (order, close) => {
  const text = file('', (row) => {
    const prices = bar(row)
    return [day(row), ...order.map((part) => prices[part])]
  })
  expect((await starter(text)).target.direction).toBe(close)
})

test('is not misled by constant columns', async () => {
  const text = file('date,fee,usd,flag', (row) => [day(row), 0.1, drift(row), 'final'])
  expect((await starter(text)).target.direction).toBe('usd')
})

test('takes a numbered security for the entity', async () => {
  const text = file('permno,date,close', (row) => [10001 + (row % 2), day(row >> 1), drift(row)])
  expect((await starter(text)).data).toMatchObject({ time: 'date', entity: 'permno' })
})

test.each([
  ['x,Survived,age', (row) => [random.float(), row % 2, row / 2], { class: 'Survived' }],
  ['letter,x,z', (row) => ['ABC'[row % 3], row % 13, row % 16], { class: 'letter' }],
  ['x,home_value,area', (row) => [row % 13, row * 1.5, 'ab'[row % 2]], { value: 'home_value' }],
])('guesses the label of %s', async (header, row, target) => {
  expect((await starter(file(header, row))).target).toEqual(target)
})

test('does not take four rates that never cross for a bar', async () => {
  const rates = (row) => [2, 9, 1, 3].map((size) => size * 100 + drift(row))
  const text = file('date,usd,jpy,gbp,chf', (row) => [day(row), ...rates(row)])
  expect((await starter(text)).target.direction).toBe('usd')
})

test('makes a panel of a file for each ticker, and one table of files without dates', async () => {
  for (const name of ['AAPL', 'MSFT']) {
    save(
      file('date,close', (row) => `${day(row)},${drift(row)}`),
      `${name}.bars.csv`,
    )
    save(
      file('age,risk', (row) => `${row % 50},${row % 2}`),
      `${name}.loans.csv`,
    )
  }
  expect(await starterAt(join(folder, '*.bars.csv'))).toMatchObject({
    name: basename(folder),
    data: { path: '*.bars.csv', time: 'date', entity: 'series' },
    target: { direction: 'close' },
  })
  const loans = await starterAt(join(folder, '*.loans.csv'))
  expect([loans.data, loans.target]).toEqual([{ path: '*.loans.csv' }, { class: 'risk' }])
})

test('gives a table of only free text a bag of words', async () => {
  const { features } = await starter(
    file('review,ok', (row) => [`the order of day ${row} came late`, row % 2]),
    'ok',
  )
  expect(features).toEqual({ words: { type: 'bag_of_words', of: 'review' } })
})

test('finds the price of a panel that is unsorted, ends in a sector and has a row twice', async () => {
  const line = (row) => {
    const [ticker, bar] = [row % 2, row >> 1]
    return [day(bar), 'AB'[ticker], 100 * ticker + drift(bar), ['oil', 'tech'][ticker]]
  }
  const text = file('date,ticker,close,sector', (row) => line((row * 37) % 120))
  const { data, target } = await starter(`${text}\n${text.split('\n')[1]}`)
  expect(data).toMatchObject({ time: 'date', entity: 'ticker' })
  expect(target.direction).toBe('close')
})

test('offers a delay for the label of a time series', async () => {
  const path = save(file('date,amount,default', (row) => [day(row), row % 7, row % 2]))
  const { text } = await starterExperiment(path, { dir: folder })
  expect(parse(text.replace('# delay', 'delay')).target).toEqual({ class: 'default', delay: '30d' })
})

test('offers the dates of a plain table as its time', async () => {
  const path = save(file('issued,amount,default', (row) => [day(row >> 3), row % 7, row % 2]))
  const { text } = await starterExperiment(path, { dir: folder })
  expect(parse(text).data.time).toBeUndefined()
  expect(parse(text.replace('# time', 'time')).data.time).toBe('issued')
})
