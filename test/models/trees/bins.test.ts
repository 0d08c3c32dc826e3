import { expect, test } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { binsOf } from '../../../src/models/trees/bins.ts'
import { targetFrom, trainingOf } from '../training.ts'

/** Long enough for bins to be found on a sample. */
const COUNT = 100_003
const target = targetFrom(Array(COUNT).fill(0))

function binned(valueAt, maxBin = 256) {
  const random = new Random(1)
  const column = new Float32Array(COUNT).map((_, row) => valueAt(row, random))
  const features = matrixOf([{ kind: 'dense', names: ['x'], columns: [column] }], 'test')
  const { codes, lows, highs } = binsOf(trainingOf(features, target), maxBin)
  const bins = Array.from(lows, () => ({
    count: 0,
    least: Number.POSITIVE_INFINITY,
    greatest: Number.NEGATIVE_INFINITY,
  }))
  for (const [row, value] of column.entries()) {
    const bin = bins[codes[row]]
    bin.count++
    bin.least = Math.min(bin.least, value)
    bin.greatest = Math.max(bin.greatest, value)
  }
  return { missing: bins[0].count, bins: bins.slice(1), lows: lows.slice(1), highs: highs.slice(1) }
}

test.each([
  ['heavy tails', 256, (_, random) => random.normal() / random.normal()],
  ['a trend', 64, (row) => 0.5 - row],
  ['a period', 5, (row, random) => (row % 6) + random.float()],
  ['mostly missing values', 256, (row, random) => (row % 9 ? Number.NaN : random.normal())],
])('a long column with %s gets ordered bins of about equal size', (_, maxBin, valueAt) => {
  const { missing, bins, lows, highs } = binned(valueAt, maxBin)
  expect(bins).toHaveLength(Math.min(maxBin, 255))
  expect(bins.map(({ least }) => least)).toEqual([...lows])
  expect(bins.map(({ greatest }) => greatest)).toEqual([...highs])
  expect(lows.slice(1).every((low, bin) => low > highs[bin])).toBe(true)
  const even = (COUNT - missing) / bins.length
  const gaps = bins.map(({ count }) => Math.abs(count / even - 1))
  expect(Math.max(...gaps)).toBeLessThan(0.4)
})

test('a long column of few values has a bin for each, however rare', () => {
  const rare = {
    1: Number.NEGATIVE_INFINITY,
    2: Number.POSITIVE_INFINITY,
    50000: 0.5,
    77777: Number.NaN,
    100002: 1.5,
  }
  const { missing, lows, highs } = binned((row) => rare[row] ?? row % 3)
  expect([...lows]).toEqual([Number.NEGATIVE_INFINITY, 0, 0.5, 1, 1.5, 2, Number.POSITIVE_INFINITY])
  expect(highs).toEqual(lows)
  expect(missing).toBe(1)
})
