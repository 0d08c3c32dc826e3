import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Cells } from '../../../src/data/read/cells/cells.ts'
import { scratchFiles } from './files.ts'

const { read, readCells } = scratchFiles()

test.each([
  [
    ['12,5 Mio.', '1,25 Mrd.', '300 Tsd.', '2 million'],
    [12.5e6, 1.25e9, 3e5, 2e6],
  ],
  [
    ['1.5', '#N/A Field Not Applicable', '#WERT!', '#¡VALOR!', '2'],
    [1.5, null, null, null, 2],
  ],
  [
    ['1,234.5', '12', '1,234,567'],
    [1234.5, 12, 1234567],
  ],
  [
    ['1.234,5', '0,25'],
    [1234.5, 0.25],
  ],
  [
    ['1 234,5', '2\u00a0000', '3\u202f000'],
    [1234.5, 2000, 3000],
  ],
  [
    ["1'234.5", '1’000'],
    [1234.5, 1000],
  ],
  [
    ['12,34,567.5', '1'],
    [1234567.5, 1],
  ],
  [
    ['987', '1,234'],
    [987, 1234],
  ],
  [
    ['$1.50', '-$2', '$-3', '($4.00)', '$ (5)', '6'],
    [1.5, -2, -3, -4, -5, 6],
  ],
  [
    ['1,5 €', '2 €'],
    [1.5, 2],
  ],
  [
    ['R$ 1.234,56', 'R$ 2,00'],
    [1234.56, 2],
  ],
  [
    ['0.55%', '-1.1 %', '(2%)', '0'],
    [0.0055, -0.011, -0.02, 0],
  ],
  [
    ['8.73M', '1.5K', '2B', '1.25T', '7'],
    [8_730_000, 1500, 2e9, 1.25e12, 7],
  ],
  [
    ['1e3', '2.5E-2', '+4', '.5', '6.'],
    [1000, 0.025, 4, 0.5, 6],
  ],
  [
    ['−1.5', '2.5-', '１２'],
    [-1.5, -2.5, 12],
  ],
  [
    ['1 day', '2.5 days'],
    [1, 2.5],
  ],
  [
    ['1.234', '5.678'],
    [1.234, 5.678],
  ],
  [
    ['1', 'inf', '-Infinity'],
    [1, null, null],
  ],
])('reads %j as %j', async (cells, numbers) => {
  expect(await readCells(cells)).toEqual(numbers)
})

test('knows the usual ways to write a missing number', async () => {
  const missing = [
    '',
    'null',
    'N/A',
    'NA',
    'NaN',
    'ND',
    '--',
    '.',
    '?',
    '#N/A',
    '#DIV/0!',
    '-',
    'None',
  ]
  expect(await readCells(['1.5', ...missing])).toEqual([1.5, ...missing.map(() => null)])
  expect(await readCells(['1', 'shut', '-999.0'], { missing: ['shut', -999] })).toEqual([
    1,
    null,
    null,
  ])
})

test.each([
  ['codes with leading zeros', ['10001', '02134']],
  ['codes longer than a number keeps', ['1234567890123456789', '1234567890123456788']],
  ['counts with an open end', ['0', '1', '2+', '0', '1', '2+', '0', '1', '0']],
  [
    'tickets',
    ['113803', 'A/5 21', '3450', 'PC 17', '330', 'C.A. 9', '17463', 'PP 95', 'W 7', '349', '2377'],
  ],
  ['states and countries', ['NY', 'ND', 'NA']],
  ['the word None', ['None', 'Some']],
])('keeps %s as text', async (_, cells) => {
  expect(await readCells(cells)).toEqual(cells)
})

test('takes ? and NA among words as missing', async () => {
  expect(await readCells(['red', '?', 'NA', 'blue'])).toEqual(['red', null, null, 'blue'])
})

test('keeps labels and tickers as written when asked', async () => {
  const kept = (cells) => readCells(cells, {}, { text: [' X ', 'absent'] })
  expect(await kept(['1.0', '2.50', '0700'])).toEqual(['1.0', '2.50', '0700'])
  expect(await kept(['AAPL', 'NA', 'None', '', '?'])).toEqual(['AAPL', 'NA', 'None', null, null])
  expect(await kept(['0', '1', 'NA'])).toEqual(['0', '1', null])
})

test('takes NULL for a name only among words that are declared to be text', async () => {
  const tickers = ['AAPL', 'NULL', 'MSFT', '']
  const declared = { types: { x: 'text' } }
  expect(await readCells(tickers, {}, { text: ['x'] })).toEqual(['AAPL', null, 'MSFT', null])
  expect(await readCells(tickers, declared)).toEqual(['AAPL', 'NULL', 'MSFT', null])
  expect(await readCells(['02134', 'NULL', '10001'], declared)).toEqual(['02134', null, '10001'])
})

test('takes both spellings of an accent for one category', async () => {
  const { table } = await read('n,x\n1,caf\u00e9\n2,cafe\u0301\n')
  expect(table.columns[1]).toMatchObject({ levels: ['caf\u00e9'] })
})

test('follows the types that the user states', async () => {
  expect(await readCells(['007', '12'], { types: { x: 'number' } })).toEqual([7, 12])
  expect(await readCells(['1', '2', 'two'], { types: { X: 'text' } })).toEqual(['1', '2', 'two'])
  await expect(readCells(['1'], { types: { y: 'text' } })).rejects.toThrow(/no column "y"/)
})

test('settles 119.380 by the other columns', async () => {
  const { columns, notes } = await read('last,volume\n119.380,"8,73M"\n120.586,"15,07M"\n')
  expect(columns.last).toEqual([119_380, 120_586])
  expect(notes).toMatch(/read "119.380" in column "last" as 119380/)
  expect((await read('a\tb\n1,234\t0.5\n')).columns.a).toEqual([1234])
  expect((await read('a\tb\n1,234\t0,5\n')).columns.a).toEqual([1.234])
})

test.each(['a\tb\n1,234\t1\n', 'a;b\n1.234;1\n', 'a,b\n"1,234",1\n'])(
  'refuses %j, which nothing settles, and names the key',
  async (text) => {
    await expect(read(text, {}, { key: ['data', 'join', 0] })).rejects.toMatchObject({
      message: expect.stringMatching(
        /line 2: "1.234" in column "a" may be .* `data.join.0.decimal`/,
      ),
      path: ['data', 'join', 0, 'path'],
    })
    const mark = text.includes('.') ? '.' : ','
    expect((await read(text, { decimal: mark })).columns.a).toEqual([1.234])
    expect((await read(text, { decimal: mark === '.' ? ',' : '.' })).columns.a).toEqual([1234])
  },
)

test.each([
  [['1.5', '2.5', 'oops', '3.5'], 'oops'],
  [['1', '0', 'yes', '1', '0', '1', '0', '0', '1', '1'], 'yes'],
  [['1.5', '2.5', '3,5', '4.5'], '3,5'],
  [['1%', '2%', '3', '4%'], '3'],
  [['$1', '$2', '€3', '$4'], '€3'],
  [['1.5', '2.5', 'shut', 'shut', 'shut'], 'shut'],
])('refuses the stray cell in %j with its line', async (cells, stray) => {
  await expect(readCells(cells)).rejects.toThrow(`line 4: "${stray}" in column "x" is not a number`)
})

test('spells out control characters in its messages', async () => {
  await expect(readCells(['1', '2', '\x1b[2J', '3'])).rejects.toThrow('"\\u001b[2J"')
})

test('reads plain numbers to the same bits as Number', () => {
  const cells = new Cells('', false, '.')
  cells.reserve(1)
  const printed = fc.tuple(
    fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    fc.integer({ min: 1, max: 21 }),
  )
  const long = fc.tuple(fc.nat(99_999), fc.bigInt(10n ** 11n, 10n ** 18n))
  const texts = fc.oneof(
    printed.map(([value, digits]) => value.toPrecision(digits)),
    long.map(([whole, fraction]) => `${whole}.${fraction}`),
    // Exactly halfway between two doubles.
    fc.integer({ min: 0, max: 1e6 }).map((step) => `${2 ** 52 + step}.5`),
  )
  fc.assert(
    fc.property(texts, (text) => {
      cells.set(0, text)
      expect(cells.dictionary.size).toBe(0)
      expect(cells.values[0]).toBe(Number(text))
    }),
    { seed: 1, numRuns: 5000 },
  )
})
