import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decimalsOfNine, shortenDecimals } from '../../src/base/decimals.ts'

function shortestDecimal(single) {
  const values = Float64Array.of(single)
  shortenDecimals(values)
  return values[0]
}

test('counts decimals rightly on both sides of each power of ten', () => {
  for (let power = -14; power <= 8; power++) {
    const size = Number(`1e${power}`)
    expect(decimalsOfNine(size)).toBe(8 - power)
    expect(decimalsOfNine(size * (1 - 2 ** -52))).toBe(power > -14 ? 9 - power : -1)
  }
  expect([1e9, 0, Number.NaN].map(decimalsOfNine)).toEqual([-1, -1, -1])
})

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
