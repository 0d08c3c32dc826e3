import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pack, unpack } from '../../src/base/pack.ts'

test('typed arrays, text and numbers that JSON lacks come back as they were', () => {
  const record = fc.record(
    {
      doubles: fc.float64Array(),
      codes: fc.array(fc.int32Array()),
      bytes: fc.uint8Array(),
      text: fc.string({ unit: 'binary' }),
      odd: fc.constantFrom(Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0.1),
    },
    { noNullPrototype: true },
  )
  fc.assert(
    fc.property(record, (value) => {
      expect(unpack(pack(value))).toEqual(value)
    }),
    { seed: 1 },
  )
})

test('bytes at an odd address, as a database driver gives them, still unpack', () => {
  const value = { values: Float64Array.of(1, 2, 3) }
  const shifted = Buffer.concat([Buffer.of(0), pack(value)]).subarray(1)
  expect(unpack(shifted)).toEqual(value)
})

test.each(['$number', '$array', '$entries'])("a key %s of the user's stays a key", (key) => {
  const value = { own: { [key]: 'Uint8Array', more: [Number.NaN, { [key]: 1 }] } }
  expect(unpack(pack(value))).toEqual(value)
})
