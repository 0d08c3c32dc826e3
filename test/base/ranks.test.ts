import fc from 'fast-check'
import { expect, test } from 'vitest'
import { countAtMost, countBelow, ranksOf } from '../../src/base/ranks.ts'
import { SortedValues } from '../../src/base/sorted-values.ts'

test('a search of a sorted array counts what a scan counts', () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(8), { maxLength: 20 }),
      fc.integer({ min: -1, max: 9 }),
      (values, value) => {
        const sorted = Float64Array.from(values).sort()
        expect(countBelow(sorted, value)).toBe(values.filter((other) => other < value).length)
        expect(countAtMost(sorted, value)).toBe(values.filter((other) => other <= value).length)
      },
    ),
    { seed: 1, numRuns: 500 },
  )
})

test('ties share their mean rank', () => {
  expect([...ranksOf(Float64Array.of(7, 3, 7, 9))]).toEqual([1.5, 0, 1.5, 3])
})

test('a rank counts the smaller values and half the other equal ones, however they are spread', () => {
  const spreads = [
    fc.double({ min: 0, max: 1, noNaN: true }),
    fc.double(),
    fc.nat(1000).map((whole) => whole / 7),
    fc.constantFrom(0, -0, 1, 1e300, Infinity, -Infinity),
  ]
  const samples = fc.oneof(
    ...spreads.map((value) => fc.array(value, { maxLength: 200, size: 'max' })),
  )
  const property = fc.property(samples, (values) => {
    const count = (passes) => values.filter(passes).length
    const expected = values.map((value) =>
      Number.isNaN(value)
        ? value
        : count((other) => other < value) + (count((other) => other === value) - 1) / 2,
    )
    expect([...ranksOf(Float64Array.from(values))]).toEqual(expected)
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('sorted values place any other as a plain count does', () => {
  const number = fc.oneof(fc.double({ noNaN: true }), fc.integer({ min: -3, max: 3 }))
  fc.assert(
    fc.property(fc.array(number, { maxLength: 80, size: 'max' }), number, (values, other) => {
      const sorted = new SortedValues(Float64Array.from(values))
      for (const value of [other, ...values]) {
        expect(sorted.countBelow(value)).toBe(values.filter((own) => own < value).length)
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})
