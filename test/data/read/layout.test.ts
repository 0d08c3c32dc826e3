import { describe, expect, test } from 'vitest'
import { NoRows } from '../../../src/data/read/reading.ts'
import { scratchFiles } from './files.ts'

const { read } = scratchFiles()

const HEADER = 'Date,Close,Volume\n'
const ROWS = '2024-01-02,10.5,100\n2024-01-03,11.25,200\n2024-01-04,9.75,300\n'
const CLEAN = HEADER + ROWS
const PRICES = {
  Date: ['2024-01-02', '2024-01-03', '2024-01-04'],
  Close: [10.5, 11.25, 9.75],
  Volume: [100, 200, 300],
}

describe('gives the same table as a clean file', () => {
  test.each(
    Object.entries({
      semicolons: CLEAN.replaceAll(',', ';'),
      'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', ' | '),
      'runs of spaces': CLEAN.replaceAll(',', '   '),
      "Excel's separator line": `sep=~\n${CLEAN.replaceAll(',', '~')}`,
      'spaces around quoted cells': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
      'CR LF': CLEAN.replaceAll('\n', '\r\n'),
      'CR alone': CLEAN.replaceAll('\n', '\r'),
      'CR CR LF': CLEAN.replaceAll('\n', '\r\r\n'),
      'no last line end': CLEAN.trim(),
      'an end-of-file mark': `${CLEAN}\x1a`,
      'blank rows': `\n${HEADER}\n${ROWS.replace('\n', '\n,,\n  \n')},,\n\n`,
      'trailing separators': CLEAN.replaceAll('\n', ',\n'),
      'trailing separators on the rows alone': HEADER + ROWS.replaceAll('\n', ',\n'),
      'trailing separators on the header alone': HEADER.replace('\n', ',,\n') + ROWS,
      'an empty column on the left': CLEAN.replace(/^(?=.)/gm, ','),
      'a title': `Prices, daily\n${CLEAN}`,
      'a padded title': `Prices,,\n,,\n${CLEAN}`,
      'details of the export': `Symbol:,ACME,\nExported,2024-02-01,\nRows,3,\n${CLEAN}`,
      'a list of series': `SERIES,DESCRIPTION\nA,Rate one\nB,Rate two\nC,Rate three\nD,Four\n\n${CLEAN}`,
      'a date for a title': `2024-02-01,,\n${CLEAN}`,
      'a rule under the header': `${HEADER}---,---,---\n${ROWS}`,
      'a long preamble': `TERMS\nhttps://example.org\n\nid,label,unit,kind\nA,Rate,USD,spot\nB,Rate,EUR,spot\nC,Rate,GBP,spot\n\nDATA\n${CLEAN}`,
      comments: `# saved by a script, daily, at noon\n${CLEAN.replace('100\n', '100\n# gap\n')}`,
      'a header in a comment': `# ${CLEAN}`,
      'a row of units': `${HEADER},USD,shares\n${ROWS}`,
      'a row of dashes for units': `${HEADER}-,-,-\n${ROWS}`,
      'a unit among dashes': `${HEADER},$,-\n${ROWS}`,
      'group names above the header': `,Market,\n${CLEAN}`,
      "pandas' three header rows": `Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n${ROWS}`,
      "a central bank's header rows": `Description,Closing price,Shares traded\nUnit:,USD,Count\nMultiplier:,1,1\n${CLEAN}`,
      'a repeated header': CLEAN.replace('100\n', `100\n${HEADER}`),
      'a row of totals': `${CLEAN}Total,31.5,600\n`,
      footnotes: `${CLEAN}\nSource: an exchange\n"Prices, in dollars",,\n`,
    }),
  )('with %s', async (_, text) => {
    expect((await read(text)).columns).toEqual(PRICES)
  })
})

test('notes what it skipped, and keeps the line of each row', async () => {
  const { notes, table } = await read('Title\nname,x\n"two\nlines",1\n\nb,2\nTotal,3\n')
  expect([...table.lines]).toEqual([3, 6])
  expect(notes).toMatch(/"Title" above the data \(line 1\)/)
  expect(notes).toMatch(/blank rows \(line 5\)/)
  expect(notes).toMatch(/"Total 3" below the data \(line 7\)/)
})

test.each([
  ['no header', '1.5,a\n2.5,b\n', { column_1: [1.5, 2.5], column_2: ['a', 'b'] }],
  [
    'no header and decimal commas',
    '1,5;2,5\n3,5;4,5\n',
    { column_1: [1.5, 3.5], column_2: [2.5, 4.5] },
  ],
  [
    'empty and repeated names',
    ',a,a,\n0,1,2,3\n',
    { column_1: [0], a: [1], a_2: [2], column_4: [3] },
  ],
  [
    'years for names',
    'land,2019,2020\nA,1.5,2\nB,3,4\n',
    { land: ['A', 'B'], 2019: [1.5, 3], 2020: [2, 4] },
  ],
  ['positions for names', '0,1,2\n5.5,6,7\n', { 0: [5.5], 1: [6], 2: [7] }],
  [
    'tenors for names',
    'Date,1M,3M\n2024-01-02,5.1,5.2\n',
    { Date: ['2024-01-02'], '1M': [5.1], '3M': [5.2] },
  ],
  ['thousands commas between bars', 'Title\nn|k\n1,000,000,000|a\n', { n: [1e9], k: ['a'] }],
  ['words alone', 'a,b\nx,y\nz,w\n', { a: ['x', 'z'], b: ['y', 'w'] }],
  ['one number among words', 'a,b\nx,y\nz,7\nu,v\n', { a: ['x', 'z', 'u'], b: ['y', '7', 'v'] }],
  ['one column with decimal commas', 'price\n1,5\n2,25\n', { price: [1.5, 2.25] }],
  [
    'one column of sentences',
    'title\nUp we go\nDown, we go\nFlat for now\n',
    { title: ['Up we go', 'Down, we go', 'Flat for now'] },
  ],
  [
    'semicolons inside cells',
    'id,tags\n1,a;b;c\n2,d;e;f\n',
    { id: [1, 2], tags: ['a;b;c', 'd;e;f'] },
  ],
  [
    'commas inside cells',
    'id\ttitle\n1\ta, b, c\n2\td, e, f\n',
    { id: [1, 2], title: ['a, b, c', 'd, e, f'] },
  ],
  [
    'quotation marks',
    'n,t\n1,"a ""b"", c"\n2,"Big" day\n3,5" disk\n',
    { n: [1, 2, 3], t: ['a "b", c', '"Big" day', '5" disk'] },
  ],
  [
    'a first row of missing cells',
    'k,x,y\na,NA,\nb,1,2\n',
    { k: ['a', 'b'], x: [null, 1], y: [null, 2] },
  ],
  [
    'empty cells left out',
    'a,b,c\n1,2\n3,4,5\n6,7\n',
    { a: [1, 3, 6], b: [2, 4, 7], c: [null, 5, null] },
  ],
  [
    'a holiday that is only a date',
    'd,x\n2024-01-01\n2024-01-02,5\n',
    { d: ['2024-01-01', '2024-01-02'], x: [null, 5] },
  ],
  [
    'details that look like data',
    'Rows,2\nVersion,1\n\nname,x\na,1\nb,2\n',
    { name: ['a', 'b'], x: [1, 2] },
  ],
  [
    'colours that start like comments',
    'c,x\n#ff0000,1\n#00ff00,2\n',
    { c: ['#ff0000', '#00ff00'], x: [1, 2] },
  ],
  [
    'several tickers side by side',
    'Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-01-02,1,2,3,4\n',
    { Date: ['2024-01-02'], 'Close A': [1], 'Close B': [2], 'Open A': [3], 'Open B': [4] },
  ],
])('reads a file with %s', async (_, text, expected) => {
  expect((await read(text)).columns).toEqual(expected)
})

test('takes names such as __proto__ as plain names', async () => {
  const { table } = await read('__proto__,constructor\n1,a\n')
  expect(table.columns.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    '__proto__ number',
    'constructor text',
  ])
})

test('follows the keys that settle a layout', async () => {
  expect((await read('a,b\nc,d\n', { header: false, names: ['x'] })).columns).toEqual({
    x: ['a', 'c'],
    column_2: ['b', 'd'],
  })
  expect((await read('5,6\n7,8\n1,2\n', { header: 2 })).columns).toEqual({ 7: [1], 8: [2] })
  expect((await read('a:b\n1:2\n', { separator: ':' })).columns).toEqual({ a: [1], b: [2] })
})

test.each([
  ['nothing', '\n \n', /is empty/],
  ['a header alone', HEADER, /has a header but no rows/],
  ['a row with a cell too many', CLEAN.replace('200', '2,000'), /line 3: the row has 4 cells/],
  ['a row that is cut off', `${CLEAN}2024-01-05,9.`, /line 5: the row has fewer cells/],
  [
    'bare decimal commas between commas',
    'd,x\n2024-01-02,1,5\n2024-01-03,2,5\n',
    /line 1: the header has 2 cells/,
  ],
  ['an open quotation', `${CLEAN}"2024-01-05,1,2\n`, /line 5: a quotation mark .* never closed/],
  ['a stray word in its first row', 'k,x\na,oops\nb,2\nc,3\n', /line 2: "oops" in column "x"/],
  ['a stray word in its last row', `${CLEAN}soon,1,2\n`, /line 5: "soon" in column "Date"/],
])('refuses a file with %s', async (_, text, message) => {
  await expect(read(text)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})

test('reads a series key above rows of details, and a remark in the column of values', async () => {
  const { table } = await read(
    `"",RATE,RATE_FLAGS\nTime format code,P1D,\nunit,USD,\n2024-01-02,1.5,\n2024-01-03,.,Holiday\n2024-01-04,1.25,\n"",General: indicative rates,\n`,
  )
  expect(table.columns.map(({ name }) => name)).toEqual(['column_1', 'RATE', 'RATE_FLAGS'])
  expect([...table.columns[1].values]).toEqual([1.5, Number.NaN, 1.25])
})

test("pandas' three header rows above nothing are a file without rows", async () => {
  const headers = 'Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n'
  await expect(read(headers, { time: 'Date' })).rejects.toThrow(NoRows)
})
