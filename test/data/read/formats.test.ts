import { readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { PIECE_BYTES } from '../../../src/data/read/file.ts'
import { readRecords, readTable } from '../../../src/data/read/index.ts'
import { LIMITS } from '../../../src/data/read/limits.ts'
import { readText } from '../../../src/data/read/text.ts'
import { columnsOf, scratchFiles } from './files.ts'

const { folder, read, save } = scratchFiles()
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url))

const CSV =
  'date,close,volume,ticker\n2024-01-02,10.5,100,ACME\n2024-01-03,,200,ACME\n2024-01-04,9.75,300,\n'
const PRICES = {
  date: ['2024-01-02', '2024-01-03', '2024-01-04'],
  close: [10.5, null, 9.75],
  volume: [100, 200, 300],
  ticker: ['ACME', 'ACME', null],
}
const names = Object.keys(PRICES)
const rows = [0, 1, 2].map((row) => names.map((name) => PRICES[name][row]))
const records = rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])))
const lines = records.map((record) => `${JSON.stringify(record)}\r\n`).join('')

test.each(
  Object.entries({
    'gzipped CSV': gzipSync(CSV),
    'JSON Lines': lines,
    'gzipped JSON Lines': gzipSync(lines),
    'a JSON list': JSON.stringify(records, null, 2),
    'a JSON list with keys left out': JSON.stringify(records, (_, value) => value ?? undefined),
    "Python's JSON": JSON.stringify(records).replace('null', 'NaN'),
    'a wrapped JSON list': JSON.stringify({ status: 'ok', data: records }),
    'JSON rows': JSON.stringify([names, ...rows]),
    'JSON columns': JSON.stringify(PRICES),
    "pandas' JSON by column": JSON.stringify(PRICES, (_, part) =>
      Array.isArray(part) ? { ...part } : part,
    ),
    "pandas' JSON by index": JSON.stringify({ ...records }),
    "pandas' split JSON": JSON.stringify({ columns: names, index: [0, 1, 2], data: rows }),
    'Parquet with Snappy': fixture('snappy.parquet'),
    'Parquet with Zstandard': fixture('zstd.parquet'),
    'Parquet with gzip': fixture('gzip.parquet'),
    'a workbook with a sheet of notes first': fixture('book.xlsx'),
  }),
)('reads %s, whatever the file is called', async (_, content) => {
  expect((await read(content)).columns).toEqual(PRICES)
})

test('gives nested JSON keys dotted names', async () => {
  const { columns } = await read('{"a":{"b":1},"c":[1,2]}\n{"a":{"b":2},"d":true}\n')
  expect(columns).toEqual({ 'a.b': [1, 2], c: ['[1,2]', null], d: [null, 'true'] })
})

test('finds rows that are keyed by their dates inside a wrapper', async () => {
  const series = { '2024-01-03': { '4. close': '1.5' }, '2024-01-02': { '4. close': '2.5' } }
  const { columns } = await read(JSON.stringify({ about: { symbol: 'ACME' }, series }))
  expect(columns).toEqual({ index: ['2024-01-03', '2024-01-02'], '4. close': [1.5, 2.5] })
})

test('refuses a row past the limit, as an open quotation makes one', async () => {
  const text = `${CSV}"${'2024-01-05,1,2,A\n'.repeat(LIMITS.rowBytes / 15)}`
  await expect(read(text)).rejects.toThrow(/more than 16 MB in one row/)
})

test('keeps the clocks of Parquet times, and the dates of daily bars', async () => {
  expect((await read(fixture('types.parquet'))).columns).toEqual({
    day: ['2024-07-01', '2024-07-02'],
    local: ['2024-07-01T00:00:00', '2024-07-01T09:30:00.250'],
    instant: ['2024-07-01T04:00:00Z', '2024-07-01T13:30:00.250Z'],
    price: [1.1, 0.3],
    flag: ['true', 'false'],
  })
})

test('reads the sheet that is asked for', async () => {
  const ticks = { Date: ['2024-01-02T09:30:00', '2024-01-02T16:05:07'], bid: [1.125, 1.25] }
  expect((await read(fixture('book.xlsx'), { sheet: 'ticks' })).columns).toEqual(ticks)
  expect((await read(fixture('book.xlsx'), { sheet: 3 })).columns).toEqual(ticks)
  await expect(read(fixture('book.xlsx'), { sheet: 'Tiks' })).rejects.toThrow(
    'did you mean "Ticks"',
  )
})

test("a cell's format, not its column's name, makes it a date", async () => {
  // Day 45306 of a workbook is 15 January 2024.
  const day = ['2024-01-15']
  const { columns } = await read(fixture('date-formats.xlsx'))
  expect(columns).toEqual({ issued: day, compact: day, named: day, iso: day, count: [45306] })
})

const ACCENTED = 'Société;Clôture\nZürich;1,5\n'
test.each(
  Object.entries({
    'UTF-8': Buffer.from(ACCENTED),
    'UTF-8 with a mark': Buffer.from(`\ufeff${ACCENTED}`),
    'UTF-16': Buffer.from(`\ufeff${ACCENTED}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${ACCENTED}`, 'utf16le').swap16(),
    'Windows-1252': Buffer.from(ACCENTED, 'latin1'),
  }),
)('reads %s', async (_, bytes) => {
  expect((await read(bytes)).columns).toEqual({ Société: ['Zürich'], Clôture: [1.5] })
})

test('reads a whole text, and blames the given key for a file that is not there', async () => {
  expect(await readText(save(Buffer.from('\ufeffname: café', 'utf16le')))).toBe('name: café')
  await expect(readText(join(folder, 'absent'), ['lexicon'])).rejects.toMatchObject({
    name: 'InputError',
    path: ['lexicon'],
  })
})

test('a code page that can only be guessed is an error, which the encoding settles', async () => {
  const price = [0xf6, 0xe5, 0xed, 0xe0, 0x20, 0xe7, 0xe0, 0xea, 0xf0, 0xfb, 0xf2, 0xe8, 0xff]
  const bytes = Buffer.concat([Buffer.from(price), Buffer.from(',n\n1,2\n')])
  await expect(read(bytes)).rejects.toThrow(/not UTF-8.*set `encoding`/)
  expect((await read(bytes, { encoding: 'windows-1251' })).columns).toEqual({
    'цена закрытия': [1],
    n: [2],
  })
})

test('refuses a byte that it cannot decode, wherever it is', async () => {
  const late = Buffer.from(`n,city\n${'1,Paris\n'.repeat(140_000)}2,Zürich\n`, 'latin1')
  await expect(read(late)).rejects.toThrow(/not utf8 in "2,Z\ufffdrich".*set `encoding`/)
  const cutOff = Buffer.from('n,drink\n1,café').subarray(0, -1)
  await expect(read(cutOff, { encoding: 'utf-8' })).rejects.toThrow(/not utf-8 in "1,caf\ufffd"/)
  const unassigned = Buffer.from('n,x\n1,a\x81\n', 'latin1')
  await expect(read(unassigned, { encoding: 'windows-1252' })).rejects.toThrow(/not windows-1252/)
})

test('joins a letter that two pieces share, and refuses half of one', async () => {
  const piece = (start, end) =>
    Buffer.from(`${start}${'-'.repeat(PIECE_BYTES - start.length - end.length)}${end}`, 'latin1')
  const text = (...pieces) => readText(save(Buffer.concat(pieces)))
  const plain = piece('', '')
  const whole = await text(
    plain,
    piece('', '\xc3'),
    piece('\xa9', ''),
    plain,
    piece('\xc3\xbc', ''),
  )
  expect([whole.length, whole.replace(/-+/g, '-')]).toEqual([5 * PIECE_BYTES - 2, '-é-ü-'])
  await expect(text(plain, piece('', '\xc3'), plain, piece('\xa9', ''))).rejects.toThrow(/not utf8/)
})

test('keeps a replacement character that the file itself holds', async () => {
  expect((await read('n,x\n1,caf\ufffd\n')).columns.x).toEqual(['caf\ufffd'])
})

test('reads rows that are wider than a batch of cells', async () => {
  const row = (cell) => Array.from({ length: 4200 }, (_, at) => cell(at)).join()
  const lines = [row((at) => `c${at}`), row((at) => at + 0.5), row((at) => -at - 0.25)]
  const { columns } = await read(lines.join('\n'))
  expect([columns.c0, columns.c4199]).toEqual([
    [0.5, -0.25],
    [4199.5, -4199.25],
  ])
})

test('follows a stated encoding', async () => {
  const bytes = Buffer.from('Variação,Preço\n1,\x802\n', 'latin1')
  expect((await read(bytes, { encoding: 'windows-1252' })).columns).toEqual({
    Variação: [1],
    Preço: [2],
  })
  await expect(read(bytes, { encoding: 'klingon' })).rejects.toThrow(/cannot be read as klingon/)
})

test.each([
  ['a web page', '<!DOCTYPE html><p>Too many requests', /is a web page/],
  ['a binary file', Buffer.alloc(500, '\x01\x00a'), /is not CSV, JSON/],
  ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /save it as xlsx or CSV/],
  ['a zip archive', zipSync({ 'a.csv': Buffer.from(CSV) }), /unpack it/],
  ['half a gzip file', gzipSync(CSV).subarray(0, 40), /cannot be read to its end/],
  ['half a Parquet file', fixture('snappy.parquet').subarray(0, 400), /cannot be read as Parquet/],
  ['half a workbook', fixture('book.xlsx').subarray(0, 400), /cannot be read as xlsx/],
  ['broken JSON Lines', `${lines}{"date":\n`, /line 4: this is not valid JSON/],
  ['an empty JSON list', '[]', /has no rows/],
  ['too many columns', `${'a,'.repeat(LIMITS.columns)}a\n`, /more than 100,000 columns/],
])('refuses %s', async (_, content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})

test('refuses what is not a file, and a file past the limit without reading it', async () => {
  await expect(readTable(join(folder, 'absent.csv'))).rejects.toThrow(/there is no such file/)
  await expect(readTable(folder)).rejects.toThrow(/it is a folder/)
  const sparse = save(CSV, 'huge.csv')
  truncateSync(sparse, LIMITS.fileBytes + 1)
  await expect(readTable(sparse)).rejects.toThrow(/more than 4096 MB/)
})

test('judges a long file by all of its rows, across the pieces it is read in', async () => {
  const count = 40_000
  const title = (row) => `Café "${row % 7}",\r\n${'long '.repeat(8)}text`
  const row = (at, code = `${at}`, price = '1.125') =>
    `${code},${price},"${title(at).replaceAll('"', '""')}"\r\n`
  const body = Array.from({ length: count }, (_, at) => row(at))
  const file = (middle) =>
    ['code,price,title\r\n', ...body.with(30_000, middle), 'Total,1,\r\n'].join('')

  const { table } = await readTable(save(file(row(30_000, '007', '"1.125,5"'))))
  const columns = columnsOf(table)
  expect(columns.code.slice(29_999, 30_001)).toEqual(['29999', '007'])
  expect(columns.price.slice(29_999, 30_001)).toEqual([1125, 1125.5])
  expect(columns.title.every((text, at) => text === title(at))).toBe(true)
  expect([table.rows, table.lines[count - 1]]).toEqual([count, 2 * count])
  await expect(readTable(save(file(row(0, '1', 'oops'))))).rejects.toThrow('line 60002: "oops"')
})

test('reads objects as their JSON would be read', async () => {
  const table = await readRecords([
    { day: new Date('2024-01-31'), x: 1.5, in: { n: 1 }, unset: undefined },
    { day: new Date(Number.NaN), x: Number.NaN, in: { n: 2 } },
  ])
  expect(columnsOf(table)).toEqual({ day: ['2024-01-31', null], x: [1.5, null], 'in.n': [1, 2] })
})

test('reads JSON Lines across pieces', async () => {
  const text = Array.from({ length: 9000 }, (_, n) => `{"n":${n},"t":"${'é'.repeat(100)}"}\r\n`)
  const { columns, table } = await read(text.join(''))
  expect(columns.n.every((n, at) => n === at && table.lines[at] === at + 1)).toBe(true)
  expect(table.rows).toBe(9000)
})
