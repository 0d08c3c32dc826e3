import { describe, expect, it } from 'vitest'
import { cellsOf, daily, load } from './experiment.ts'

const joined = async (bars, other, join = {}, data = {}) => {
  const files = { 'data.csv': bars, 'other.csv': other }
  return await load(
    files,
    { time: 'date', join: [{ path: 'other.csv', time: 'date', ...join }], ...data },
    { change: 'close' },
  )
}
const xs = async (...args: Parameters<typeof joined>) => cellsOf(await joined(...args), 'x')
const days = (count) => daily({ close: Array(count).fill(1) })

describe('daily files', () => {
  it('takes the newest value of each column, for a week at most', async () => {
    const other = 'date,x|2024-01-02,2|2024-01-03,3|2024-01-04,.'
    expect(await xs(days(11), other)).toEqual([NaN, 2, ...Array(8).fill(3), NaN])
    expect(await xs(days(5), other, { max_age: '1d' })).toEqual([NaN, 2, 3, 3, NaN])
  })

  it('does not take a delay of 1m, which may mean a month, for a minute', async () => {
    const monthly = 'date,x|2023-12-01,1|2024-01-01,2'
    await expect(xs(days(3), monthly, { delay: '1m' })).rejects.toThrow('write 31d for months')
    expect(await xs(days(3), monthly, { delay: '31d' })).toEqual([1, 1, 1])
  })

  it('asks a coarser file for its delay, and keeps to it', async () => {
    const weekly = 'date,x|2024-01-01,1|2024-01-08,2|2024-01-15,3'
    await expect(xs(days(9), weekly)).rejects.toMatchObject({
      message: expect.stringContaining('coarser'),
      path: ['data', 'join', 0],
    })
    expect(await xs(days(9), weekly, { delay: '7d' })).toEqual([...Array(7).fill(NaN), 1, 1])
    expect(await xs(days(9), weekly, { delay: 0 })).toEqual([...Array(7).fill(1), 2, 2])
    await expect(xs('date,close|2024-01-05,1|2024-01-12,1', weekly)).rejects.toThrow('coarser')
    await expect(xs(days(21), weekly, {}, { every: 'week' })).rejects.toThrow('coarser')
  })

  it('gives Tokyo the close of New York a day later', async () => {
    const join = { timezone: 'America/New_York', close: '16:00' }
    expect(
      await xs(days(3), daily({ x: [1, 2, 3] }), join, { timezone: 'Asia/Tokyo', close: '15:00' }),
    ).toEqual([NaN, 1, 2])
  })

  it('gives a resampled bar only what its last row knew', async () => {
    const weekdays = 'date,close|2024-01-04,1|2024-01-05,1|2024-01-11,1|2024-01-12,1'
    expect(await xs(weekdays, daily({ x: [...Array(14).keys()] }), {}, { every: 'week' })).toEqual([
      4, 11,
    ])
  })
})

describe('daily and intraday files', () => {
  const hours = (name) =>
    `date,${name}|${['01T20', '01T21', '01T22', '02T20', '02T21'].map((at, row) => `2024-01-${at}:00:00Z,${row}`).join('|')}`

  it("shows a day's value to intraday bars only when the day is over", async () => {
    const other = daily({ x: [10, 20] })
    expect(await xs(hours('close'), other, { delay: 0 })).toEqual([NaN, NaN, NaN, 10, 10])
    expect(await xs(hours('close'), other, { delay: 0 }, { timezone: 'Asia/Tokyo' })).toEqual([
      NaN,
      NaN,
      NaN,
      10,
      10,
    ])
    expect(await xs(hours('close'), other, { delay: 0, close: '21:00' })).toEqual([
      NaN,
      10,
      10,
      10,
      20,
    ])
  })

  it('shows a daily bar only the hours that were over when it closed', async () => {
    expect(await xs(days(2), hours('x'))).toEqual([NaN, 2])
    expect(
      await xs(days(2), hours('x'), {}, { timezone: 'America/New_York', close: '16:00' }),
    ).toEqual([0, 3])
  })

  it('will not guess the zone of wall-clock times beside instants', async () => {
    const local = hours('close').replaceAll('Z', '')
    await expect(xs(local, hours('x'))).rejects.toThrow('data.timezone')
    expect(await xs(local, hours('x'), {}, { timezone: 'Europe/Berlin' })).toEqual([
      NaN,
      0,
      1,
      2,
      3,
    ])
  })
})

describe('keys and names', () => {
  const panel = 'date,id,close|2024-01-01,A,1|2024-01-01,B,1|2024-01-02,A,1|2024-01-02,B,1'

  it('stays within each entity, or serves all if the file names none', async () => {
    const own = 'date,symbol,x|2024-01-01,B,5|2024-01-02,A,6|2024-01-02,Z,7'
    expect(await xs(panel, own, { entity: 'symbol' }, { entity: 'id' })).toEqual([NaN, 5, 6, 5])
    expect(await xs(panel, own.replace('symbol', 'ID'), {}, { entity: 'id' })).toEqual([
      NaN,
      5,
      6,
      5,
    ])
    expect(await xs(panel, daily({ x: [1, 2] }), {}, { entity: 'id' })).toEqual([1, 1, 2, 2])
    await expect(xs(panel, own, {}, { entity: 'id' })).rejects.toThrow('entity: symbol')
  })

  it('takes a row that is in the file twice for one', async () => {
    const other = 'date,x|2024-01-01,1|2024-01-02,2|2024-01-01,1'
    expect(await xs(days(2), other, {})).toEqual([1, 2])
  })

  it('looks a key up in a file without times, if the key is unique', async () => {
    const lookUp = (other) => xs(panel, other, { time: undefined }, { entity: 'id' })
    expect(await lookUp('id,x|B,bank|A,chips')).toEqual(['chips', 'bank', 'chips', 'bank'])
    await expect(lookUp('id,x|B,bank|B,chips')).rejects.toThrow('lines 2 and 3')
  })

  it("puts the file's name before a name that is taken", async () => {
    const other = daily({ close: [7, 8], x: [1, 2] })
    const names = async (join) =>
      (await joined(days(2), other, join)).table.columns.map(({ name }) => name)
    expect(await names({})).toEqual(['date', 'close', 'other_close', 'x'])
    expect(await names({ prefix: 'v_', columns: 'X' })).toEqual(['date', 'close', 'v_x'])
  })

  it('refuses a file that matches no row', async () => {
    await expect(xs(days(2), 'date,x|2030-01-01,1|2030-01-02,1')).rejects.toThrow(
      'no row of data.csv finds a value',
    )
  })
})
