import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { pack } from '../../src/base/pack.ts'
import { dataSchema, targetSchema } from '../../src/data/schema.ts'
import { cellsOf, daily, dateOf, fitted, iso, load } from './experiment.ts'

const time = 'date'
const CHANGE = { change: 'close' }

describe('time series', () => {
  it('sorts a panel by time and entity from any order', async () => {
    const lines = [0, 1, 2, 3].flatMap((day) =>
      ['007', 'A', 'B'].map((id, at) => `${dateOf(day)},${id},${3 * day + at}`),
    )
    const property = fc.asyncProperty(
      fc.shuffledSubarray(lines, { minLength: 12 }),
      async (shuffled) => {
        const dataset = await load(
          ['date,id,close', ...shuffled].join('|'),
          { time, entity: 'id' },
          CHANGE,
        )
        expect(cellsOf(dataset, 'close')).toEqual([...lines.keys()])
        expect(dataset.timeline.entities).toEqual(['007', 'A', 'B'])
        expect([...dataset.timeline.series[1]]).toEqual([1, 4, 7, 10])
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 15 })
  })

  it('takes NA for a name in a column where a formula asks for it', async () => {
    const file =
      'date,ticker,rating,close|2024-01-01,NA,NA,1|2024-01-01,AAPL,good,5|2024-01-02,NA,poor,2'
    const dataset = await load(file, { time, where: "ticker in ['NA', 'MSFT']" }, CHANGE)
    expect(cellsOf(dataset, 'close')).toEqual([1, 2])
    expect(cellsOf(dataset, 'rating')).toEqual([undefined, 'poor'])
  })

  it('turns the ticks of one time round too in a file that runs newest first', async () => {
    const file =
      'at,close|2024-01-01T10:00:02,4|2024-01-01T10:00:01,3|2024-01-01T10:00:01,2|2024-01-01T10:00:00,1'
    expect(cellsOf(await load(file, { time: 'at' }, CHANGE), 'close')).toEqual([1, 2, 3, 4])
  })

  it('drops and counts rows without a price, so that moves and formulas span the gap', async () => {
    const derive = { mid: '(bid + ask) / 2', before: 'lag(bid)' }
    const dataset = await load(
      daily({ bid: [1, 'ND', 5], ask: [3, 'ND', 7] }),
      { time, derive },
      { change: 'mid' },
    )
    expect([...dataset.target.values]).toEqual([4, NaN])
    expect(cellsOf(dataset, 'before')).toEqual([NaN, 1])
    expect(dataset.notes[0]).toContain('dropped 1 row without "mid"')
  })

  const two =
    'date,ticker,code,close|2024-01-01,A,7,1|2024-01-01,B,8,10|2024-01-02,A,7,2|2024-01-02,B,8,30'

  it('points out entities that differ only in case, and keeps them apart', async () => {
    const panel = { time, entity: 'ticker' }
    const { timeline, notes } = await load(`${two}|2024-01-03,b,8,10`, panel, CHANGE)
    expect(timeline.entities).toEqual(['A', 'B', 'b'])
    expect(notes[0]).toContain('"B", "b" differ only in case')
  })

  it('drops a bar that is in the file twice, and names the entity of two that differ', async () => {
    const panel = { time, entity: 'ticker' }
    const { target, notes } = await load(`${two}|2024-01-01,B,8,10`, panel, CHANGE)
    expect([...target.values]).toEqual([1, 20, NaN, NaN])
    expect(notes[0]).toBe('dropped 1 row of data.csv for repeating another in every cell')
    await expect(load(`${two}|2024-01-01,B,8,11`, panel, CHANGE)).rejects.toThrow(
      'lines 3 and 6 of data.csv are both dated 2024-01-01 for "B"; if the time of day',
    )
  })

  it('names the likely cause of repeated dates, and a filter selects one series', async () => {
    await expect(load(two, { time }, CHANGE)).rejects.toThrow(
      /lines 2 and 3 .* "entity: ticker".*"where: ticker == 'A'"/,
    )
    for (const where of [
      "ticker == 'B'",
      'code == 8',
      "ticker in ['B', 'C'] and date < '2024-02-01'",
    ]) {
      expect([...(await load(two, { time, where }, CHANGE)).target.values]).toEqual([20, NaN])
    }
    await expect(load(two, { time, where: "ticker == 'b'" }, CHANGE)).rejects.toMatchObject({
      path: ['data', 'where'],
    })
  })

  it('sees several tickers in hourly bars too', async () => {
    const hourly = two.replaceAll(/2024-01-0(\d)/g, '2024-01-01T1$1:00:00')
    await expect(load(hourly, { time }, CHANGE)).rejects.toThrow('entity: ticker')
  })

  it('lets labelled events share a date, but takes no lags of them', async () => {
    const dataset = await load(two, { time }, { value: 'code' })
    expect(dataset.bar).toHaveLength(4)
    expect(() => fitted(dataset, { type: 'lags', of: 'close' })).toThrow('data.entity')
  })

  it.each([
    { where: 'close > 5' },
    { where: 'member == 1' },
    { where: "listed == 'yes'", entity: 'id' },
  ])('still shows the fall through a screen such as %j', async (data) => {
    const file = daily({
      close: [6, 2, 7, 8],
      member: [1, 0, 1, 1],
      listed: ['yes', 'no', 'yes', 'yes'],
      id: [...'AAAA'],
    })
    const dataset = await load(file, { time, ...data }, CHANGE)
    expect([...dataset.bar]).toEqual([0, 2, 3])
    expect([...dataset.target.values]).toEqual([-4, 1, NaN])
  })

  it('makes one table of a file for each ticker', async () => {
    const files = {
      'prices/BRK.B.csv': 'date,close|2024-01-02,30|2024-01-01,10',
      'prices/A.csv': 'Date,Close,kind|2024-01-01,1,x|2024-01-02,2,y',
      'prices/GONE.csv': 'date,close|',
      'prices/LOST.csv': '',
      'prices/ZZ.csv': 'Price,Close,Open|Ticker,ZZ,ZZ|Date,,|',
    }
    const dataset = await load(files, { path: 'prices/*.csv', time, entity: 'ticker' }, CHANGE)
    expect(cellsOf(dataset, 'ticker')).toEqual(['A', 'BRK.B', 'A', 'BRK.B'])
    expect(cellsOf(dataset, 'kind')).toEqual(['x', undefined, 'y', undefined])
    expect([...dataset.target.values]).toEqual([1, 20, NaN, NaN])
    expect(dataset.notes[0]).toBe('skipped 3 files without rows, such as prices/GONE.csv')
    await expect(load(files, { path: 'prices/[GL]*.csv' }, CHANGE)).rejects.toThrow('is empty')
    await expect(load(files, { path: 'none/*.csv' }, CHANGE)).rejects.toThrow('no file matches')
  })

  it('closes a daily bar when its day starts, unless told when, through summer time', async () => {
    const closes = async (data) =>
      iso(
        (await load('date,close|2024-03-08,1|2024-03-11,2', { time, ...data }, CHANGE)).timeline
          .closes,
      )
    expect(await closes({})).toEqual(['2024-03-08T00:00', '2024-03-11T00:00'])
    expect(await closes({ timezone: 'America/New_York', close: '16:00' })).toEqual([
      '2024-03-08T21:00',
      '2024-03-11T20:00',
    ])
  })
})

describe('default inputs', () => {
  const column = (cell) => Array.from({ length: 40 }, (_, row) => cell(row))
  const table = daily({
    serial: column((row) => row + 1),
    customer_id: column((row) => 1000 + ((row * 37) % 101)),
    reference: column((row) => `R${row}`),
    remark: column((row) => `the customer called about item ${row % 25}`),
    amount: column((row) => (row * 7919) % 1009),
    branch_id: column((row) => row % 3),
    job: column((row) => 'abc'[row % 3]),
    size: column((row) => 1 + (row % 2)),
    arrears: column((row) => row % 5),
  })

  it('leaves out and names identifiers and free text, but not amounts or categories', async () => {
    const { inputs, notes, weights, groups } = await load(
      table,
      { weight: 'size' },
      { value: 'arrears' },
      'job',
    )
    expect(inputs).toEqual(['amount', 'branch_id'])
    expect(notes.join()).toContain('"serial", "customer_id", "reference" (identifiers)')
    expect(notes.join()).toContain('"remark" (free text)')
    expect([...weights.slice(0, 3), ...groups.slice(0, 4)]).toEqual([1, 2, 1, 0, 1, 2, 0])
  })

  it("leaves out a panel's other names for its entities, but not their sizes or sectors", async () => {
    const lines = Array.from({ length: 1000 }, (_, row) => {
      const firm = row % 20
      const date = dateOf(Math.floor(row / 20))
      return [date, `T${firm}`, `Firm ${firm}`, 10_000 + firm, 70 + firm, 'ab'[firm % 2], row % 3]
    })
    const panel = ['date,ticker,company,permno,area,sector,y', ...lines].join('|')
    const { inputs, notes } = await load(panel, { time: 'date', entity: 'ticker' }, { value: 'y' })
    expect(inputs).toEqual(['area', 'sector'])
    expect(notes.join()).toContain('"company", "permno" (identifiers)')
  })

  it('knows a row counter after rows were filtered out', async () => {
    const { inputs } = await load(table, { where: 'branch_id != 1' }, { value: 'arrears' })
    expect(inputs).not.toContain('serial')
  })

  it("leaves out a label's source, and whatever else is made from either", async () => {
    const derive = {
      bad: 'arrears > 2',
      share: 'arrears / size',
      loss: 'bad * amount',
      half: 'amount / 2',
    }
    const { inputs } = await load(table, { derive, exclude: 'JOB' }, { class: 'bad' })
    expect(inputs).toEqual(['amount', 'branch_id', 'size', 'half'])
  })

  it('names the line of a weight that cannot be one', async () => {
    await expect(load('y,w|1,1|2,-1', { weight: 'w' }, { value: 'y' })).rejects.toThrow(
      '"w" is -1 on line 3',
    )
  })
})

it('names the key of a missing column, and suggests one', async () => {
  await expect(
    load(daily({ close: [1, 2] }), { time }, { direction: 'clse' }),
  ).rejects.toMatchObject({
    message: expect.stringContaining('did you mean "close"'),
    path: ['target', 'direction'],
  })
})

it('gives the same bytes from any folder', async () => {
  const packed = async () =>
    Buffer.from(pack(await load(daily({ close: [1, 2] }), { time }, CHANGE)))
  expect(await packed()).toEqual(await packed())
})

it('describes every key for editors', () => {
  for (const schema of [dataSchema, targetSchema]) {
    const { properties } = z.toJSONSchema(schema, { io: 'input' })
    expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([])
  }
})
