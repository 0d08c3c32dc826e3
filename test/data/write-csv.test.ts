import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tableOf } from '../../src/data/table.ts'
import { formatTime, recordsOf, rowsToCsv, tableToCsv } from '../../src/data/write-csv.ts'

const csv = (header, rows) => [...rowsToCsv(header, rows)].join('')

test('writes a time by its clock', () => {
  const time = Date.UTC(2024, 0, 31, 9, 30)
  expect(formatTime(time, 'date')).toBe('2024-01-31')
  expect(formatTime(time + 65, 'local')).toBe('2024-01-31T09:30:00.065')
  expect(formatTime(time, 'instant')).toBe('2024-01-31T09:30:00Z')
  expect(formatTime(Number.NaN, 'date')).toBe('')
})

test('writes any time as Date does', () => {
  const times = fc.integer({ min: -1e14, max: 4e14 }).map((time) => time + 0.25)
  fc.assert(
    fc.property(
      times,
      (time) => formatTime(time, 'instant', true) === new Date(time).toISOString(),
    ),
    { seed: 1 },
  )
})

test('gives each record every column as a key of its own', () => {
  const table = tableOf([
    { kind: 'number', name: '__proto__', values: Float64Array.of(1, Number.NaN) },
  ])
  expect(JSON.stringify(recordsOf(table))).toBe('[{"__proto__":1},{"__proto__":null}]')
})

test('gives all times of a column one precision', () => {
  const table = tableOf([
    { kind: 'time', name: 'a', clock: 'local', values: Float64Array.of(0, 65) },
    { kind: 'time', name: 'b', clock: 'instant', values: Float64Array.of(0, 1000) },
  ])
  expect([...tableToCsv(table)].join('')).toBe(
    'a,b\n1970-01-01T00:00:00.000,1970-01-01T00:00:00Z\n1970-01-01T00:00:00.065,1970-01-01T00:00:01Z\n',
  )
})

test('quotes what needs it and leaves missing values empty', () => {
  expect(
    csv(
      ['a,b', 'c'],
      [
        ['say "hi"', null],
        [Number.NaN, 'two\nlines'],
      ],
    ),
  ).toBe('"a,b",c\n"say ""hi""",\n,"two\nlines"\n')
  expect(csv(['a'], [[undefined]])).toBe('a\n""\n')
})

test('keeps text that starts like a formula as text, and negative numbers as numbers', () => {
  expect(csv(['=x'], [['+A1'], ['-1+2'], ['@SUM(1)'], [-1.5], ['-1']])).toBe(
    "'=x\n'+A1\n'-1+2\n'@SUM(1)\n-1.5\n-1\n",
  )
})

test('writes a number with the fewest digits that give it back', () => {
  expect(csv(['x'], [[0.1], [1 / 3], [-1.5e-7], [1e21], [-Infinity]])).toBe(
    'x\n0.1\n0.3333333333333333\n-1.5e-7\n1e+21\n-Infinity\n',
  )
})

test('spells out the control characters that could steer a terminal', () => {
  expect(csv(['a'], [['\x1b[2J'], ['x\ry'], ['x\r\n\ty']])).toBe(
    'a\n\\u001b[2J\nx\\ry\n"x\r\n\ty"\n',
  )
})

test('gives a long table in several chunks that lose nothing', () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => [row])
  const chunks = [...rowsToCsv(['n'], rows)]
  expect(chunks.length).toBeGreaterThan(1)
  expect(chunks.join('')).toBe(`n\n${rows.join('\n')}\n`)
})

test('writes any number as String does, across chunks', () => {
  const digits = fc.oneof(fc.integer({ min: -999, max: 999 }), fc.integer(), fc.maxSafeInteger())
  const decimals = fc
    .tuple(digits, fc.integer({ min: -25, max: 12 }))
    .map(([whole, power]) => Number(`${whole}e${power}`))
  const edges = [-0, 1e-6, 9.99999999e-7, 1e-14, 999_999_999, 999_999_999.5, 1e9, 100, -Infinity]
  const drawn = fc.sample(fc.oneof(decimals, fc.double({ noNaN: true })), {
    seed: 1,
    numRuns: 20_000,
  })
  const values = Float64Array.from([...edges, ...drawn])
  const chunks = [...tableToCsv(tableOf([{ kind: 'number', name: 'x', values }]))]
  expect(chunks.length).toBeGreaterThan(1)
  expect(chunks.join('').split('\n')).toEqual(['x', ...Array.from(values, String), ''])
})

test('writes texts of any letters and length whole, and quotes a lone empty cell', () => {
  const levels = ['café 😀', '語'.repeat(100_000)]
  const table = tableOf([{ kind: 'text', name: 'é', levels, codes: Int32Array.of(0, -1, 1, 0) }])
  expect([...tableToCsv(table)].join('')).toBe(`é\n${levels[0]}\n""\n${levels[1]}\n${levels[0]}\n`)
})
