import fc from 'fast-check'
import { afterAll, expect, test, vi } from 'vitest'
import { readTable } from '../../../src/data/read/index.ts'
import { Lookahead } from '../../../src/data/read/scan/lookahead.ts'
import { RowScanner } from '../../../src/data/read/scan/row-scanner.ts'
import { scratchFiles } from './files.ts'

const { save } = scratchFiles()
const lookahead = new Lookahead()
afterAll(() => lookahead.close())

const SIGNS = { separator: ','.charCodeAt(0), mark: '.'.charCodeAt(0) }

function scanned(text, isLast, ahead?) {
  const scanner = new RowScanner(Buffer.from(`${text}\n`), SIGNS, 1, ahead)
  const rows = []
  while (scanner.next(isLast)) rows.push([scanner.row(), scanner.filled, scanner.position])
  return rows
}

test('the second thread scans while the first does not', async () => {
  const rows = new RowScanner(Buffer.from('1.5,2\n987654.25,3\n\n'), SIGNS, 1, lookahead)
  await vi.waitUntil(() => rows.scanner.numbers.includes(987654.25), { timeout: 20_000 })
  expect([rows.next(true), rows.row().cells]).toEqual([true, ['1.5', '2']])
})

test('any text has the same rows with a second thread as without', () => {
  const unit = fc.constantFrom(
    '"',
    '""',
    ',',
    ',',
    '\n',
    '\n',
    '\r\n',
    '\r',
    ' ',
    '1.5',
    'é',
    'word',
  )
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 200, size: 'max' }), fc.boolean(), (text, isLast) => {
      expect(scanned(text, isLast, lookahead)).toEqual(scanned(text, isLast))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('a large file keeps its quoted line breaks, its accents and its line numbers', async () => {
  const count = 20_000
  // The second line of a note would pass for a row.
  const note = (row) => `${'é'.repeat(row % 5)}${'text '.repeat(170)}\n7,7,${row % 3}`
  const lines = Array.from({ length: count }, (_, row) => `${row},${row / 4},"${note(row)}"\n`)
  const { table } = await readTable(save(`n,x,note\n${lines.join('')}`))
  const [n, x, { codes, levels }] = table.columns
  const isRight = (line, row) =>
    line === 2 * row + 2 &&
    n.values[row] === row &&
    x.values[row] === row / 4 &&
    levels[codes[row]] === note(row)
  expect([table.rows, table.lines.every(isRight)]).toEqual([count, true])
  const broken = save(`n,x,note\n${lines.with(15_000, '1,2,3,4\n').join('')}`)
  await expect(readTable(broken)).rejects.toThrow('line 30002: the row has 4 cells')
})
