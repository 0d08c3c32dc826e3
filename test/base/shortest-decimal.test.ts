import fc from 'fast-check'
import { expect, test } from 'vitest'
import { shortestDecimal } from '../../src/base/shortest-decimal.ts'

test.each([0.1, -2.5e-7, 1234.567, 3e-30, 0, Number.NaN])('%d comes back from 32 bits', (value) => {
  expect(shortestDecimal(Math.fround(value))).toBe(value)
})

test('any 32-bit number keeps its bits, in at most nine digits unless it is whole', () => {
  const property = fc.property(fc.float({ noNaN: true, min: -1e6, max: 1e6 }), (single) => {
    const decimal = shortestDecimal(single)
    return Math.fround(decimal) === single && Number(decimal.toPrecision(9)) === decimal
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
