import { expect, test } from 'vitest'
import { pack } from '../../src/base/pack.ts'
import { version } from '../../src/base/package.ts'
import { unpackPortable } from '../../src/predict/portable.ts'

const fileWith = (keys) =>
  pack({ format: 'foldwise-model', formatVersion: 1, foldwise: version, ...keys })

test.each([{ formatVersion: 2 }, { foldwise: '10.0.0' }])(
  'a model with %j asks for an upgrade',
  (keys) => {
    expect(() => unpackPortable(fileWith(keys), 'best.foldwise')).toThrow(
      /^best.foldwise .* upgrade/,
    )
  },
)

test('a model of an earlier release is read', () => {
  expect(unpackPortable(fileWith({ foldwise: '0.0.9' }), 'best.foldwise').foldwise).toBe('0.0.9')
})
