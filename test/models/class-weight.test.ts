import { expect, test } from 'vitest'
import { rowWeights } from '../../src/models/class-weight.ts'

test('a class that the map leaves out weighs 1, whatever its name', () => {
  const target = { classes: ['constructor', 'painter'], values: Float64Array.of(0, 1) }
  const weights = rowWeights({ target, rows: Int32Array.of(0, 1) }, { painter: 3 })
  expect([...weights]).toEqual([1, 3])
})
