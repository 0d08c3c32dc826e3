import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bentAxisOf } from '../../src/search/axis.ts'

test('a bent axis keeps its ends, and its middle lies at a fifth of a wide range', () => {
  // A stretch of 16 puts the middle at (√16 − 1) / (16 − 1).
  const axis = bentAxisOf({ float: [0.001, 1.001] })
  expect([axis.value(0), axis.value(1)]).toEqual([0.001, 1.001])
  expect(axis.value(0.5)).toBeCloseTo(0.201, 12)
})

test.each([{ float: [0, 2] }, { float: [-1, 3] }, { float: [0.1, 10], log: true }])(
  '%j is not bent',
  (distribution) => expect(bentAxisOf(distribution).value(0.5)).toBeCloseTo(1, 12),
)

test('every whole number comes back from its bent coordinate', () => {
  const whole = fc.integer({ min: 1, max: 1e12 })
  fc.assert(
    fc.property(whole, whole, whole, (...numbers) => {
      const [low, value, high] = numbers.sort((a, b) => a - b)
      const axis = bentAxisOf({ int: [low, high] })
      expect(axis.value(axis.coordinate(value))).toBe(value)
    }),
    { seed: 1 },
  )
})
