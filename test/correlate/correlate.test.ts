import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { correlate } from '../../src/correlate/correlate.ts'
import { generateStreams, KINDS, pairKeys, tally } from './streams.ts'

function dot(a, b) {
  return a.reduce((sum, value, at) => sum + value * b[at], 0)
}

/** Centred, and of length 1. */
function unit(values) {
  const mean = values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length
  const centred = values.map((value) => value - values[0] - mean)
  const length = Math.sqrt(dot(centred, centred))
  return centred.map((value) => value / length)
}

function pearson(a, b) {
  return dot(unit(a), unit(b))
}

/** Every window of every pair, by the definition. */
function bruteForce(streams, { window, step, lags, threshold, negative }) {
  const found = new Map()
  for (let end = window; end <= streams[0].length; end += step) {
    for (const lag of lags.filter((own) => end - window >= own)) {
      for (const [leader, a] of streams.entries()) {
        for (const [follower, b] of streams.entries()) {
          if (lag === 0 ? follower <= leader : follower === leader) continue
          const value = pearson(a.slice(end - window - lag, end - lag), b.slice(end - window, end))
          const size = negative ? Math.abs(value) : value
          if (size >= threshold) found.set(`${end - 1} ${lag} ${leader} ${follower}`, value)
        }
      }
    }
  }
  return found
}

it('the exact pass gives the pairs and correlations of the definition; sketches give no other', () => {
  const cases = fc.record({
    kind: fc.constantFrom(...KINDS),
    count: fc.integer({ min: 2, max: 11 }),
    seed: fc.nat(),
    step: fc.integer({ min: 1, max: 9 }),
    blocks: fc.integer({ min: 3, max: 6 }),
    lags: fc.subarray([0, 1, 4, 20], { minLength: 1 }),
    threshold: fc.constantFrom(0.31, 0.8, 0.95),
    negative: fc.boolean(),
  })
  const property = fc.property(cases, ({ kind, count, blocks, ...rest }) => {
    const streams = generateStreams(kind, count, 70, rest.seed)
    const options = { ...rest, window: blocks * rest.step }
    const truth = bruteForce(streams, options)
    const exact = [...correlate(streams, { ...options, method: 'exact' })]
    expect(pairKeys(exact)).toEqual([...truth.keys()])
    const values = [...truth.values()]
    const pairs = exact.flatMap((window) => [...window.pairs])
    expect(pairs.filter((pair, at) => !(Math.abs(pair.correlation - values[at]) < 1e-9))).toEqual(
      [],
    )
    const sketched = pairKeys(correlate(streams, { ...options, method: 'sketch' }))
    expect(sketched.filter((key) => !truth.has(key))).toEqual([])
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

it.each(KINDS)('%s: sketches find 99 in 100 pairs among 2,000 streams', (kind) => {
  const streams = generateStreams(kind, 2000, 192)
  const options = { window: 128, step: 16, lags: kind === 'returns' ? [0, 1] : [0] }
  const truth = [...correlate(streams, { ...options, method: 'exact' })]
  const counts = tally([...correlate(streams, options)], truth)
  expect(counts.pairs).toBeGreaterThan(300)
  expect(counts.false).toBe(0)
  expect(counts.recall).toBeGreaterThanOrEqual(0.99)
})

// Whatever two streams differ in, a random vector is as likely to stretch it.
const DIFFERENCES = {
  noise: (random) => random.normal(),
  'a trend': (_, row) => row,
  'a pattern that repeats each step': (_, row) => Math.sin(((row % 32) + 1) ** 2),
  'one spike': (_, row) => Number(row % 256 === 77),
}

it.each(Object.keys(DIFFERENCES))(
  'sketches find 99 in 100 at the threshold, apart by %s',
  (name) => {
    for (const threshold of [0.99, 0.85, 0.6]) {
      const random = new Random(1, name)
      // The streams repeat with the window, so every window has the same correlation.
      const apart = unit(Array.from({ length: 256 }, (_, row) => DIFFERENCES[name](random, row)))
      const noise = unit(apart.map(() => random.normal()))
      const shared = dot(noise, apart)
      const common = unit(noise.map((value, row) => value - shared * apart[row]))
      const share = Math.sqrt((1 - threshold) / (1 + threshold))
      const streams = [share, -share].map((own) =>
        new Float64Array(256 + 32 * 2999).map(
          (_, row) => common[row % 256] + own * apart[row % 256],
        ),
      )
      const options = { window: 256, threshold: threshold - 1e-9, method: 'sketch' }
      expect(pairKeys(correlate(streams, options)).length / 3000).toBeGreaterThanOrEqual(0.99)
    }
  },
)

it('sketches find opposite and leading streams, in every part of the grid', () => {
  const streams = generateStreams('returns', 1100, 330).map((stream, index) =>
    index % 3 === 0 ? stream.map((value) => -value) : stream,
  )
  const options = { window: 99, step: 33, lags: [0, 1], negative: true, threshold: 0.85 }
  const truth = [...correlate(streams, { ...options, method: 'exact' })]
  const counts = tally([...correlate(streams, options)], truth)
  expect(counts.pairs).toBeGreaterThan(700)
  expect(counts.false).toBe(0)
  expect(counts.recall).toBeGreaterThanOrEqual(0.99)
})

it('a correlation that is carried from step to step stays that of its own window', () => {
  const cases = fc.record({
    seed: fc.nat(),
    step: fc.integer({ min: 1, max: 20 }),
    blocks: fc.integer({ min: 1, max: 5 }),
    lag: fc.constantFrom(0, 3, 45),
    wild: fc.array(fc.tuple(fc.nat(1), fc.nat(499), fc.constantFrom(1e4, -1e12, Number.NaN))),
  })
  const property = fc.property(cases, ({ seed, step, blocks, lag, wild }) => {
    fc.pre(step * blocks >= 3)
    const streams = generateStreams('gaps', 2, 500, seed)
    for (const [stream, row, value] of wild) streams[stream][row] = value
    const options = { window: step * blocks, step, lags: [lag], threshold: 1e-6, negative: true }
    const truth = bruteForce(streams, options)
    const found = [...correlate(streams, options)]
    expect(pairKeys(found)).toEqual([...truth.keys()])
    const values = found.flatMap(({ pairs }) => [...pairs.correlations])
    const errors = [...truth.values()].map((value, at) => Math.abs(value - values[at]))
    expect(Math.max(...errors)).toBeLessThan(1e-10)
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})

it('rounding to 16 bits loses no copy of a stream, whatever the shape of the window', () => {
  const cases = fc.record({
    kind: fc.constantFrom('walks', 'returns'),
    step: fc.integer({ min: 1, max: 70 }),
    blocks: fc.integer({ min: 3, max: 40 }),
    factor: fc.constantFrom(3, -0.001),
  })
  const property = fc.property(cases, ({ kind, step, blocks, factor }) => {
    const [stream] = generateStreams(kind, 1, (blocks + 2) * step)
    const streams = [stream, stream.map((value) => 7 + factor * value)]
    const options = { window: blocks * step, step, threshold: 1 - 1e-9, negative: true }
    expect(pairKeys(correlate(streams, { ...options, method: 'sketch' }))).toHaveLength(3)
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})

it.each(['exact', 'sketch'])('%s: a wild value spoils no later window of a long file', (method) => {
  const [a] = generateStreams('returns', 1, 800_000)
  const streams = [a, a.map((value) => 5 - 2 * value), a.map(() => 0.1)]
  streams[0][0] = 1e15
  streams[1][3] = Number.POSITIVE_INFINITY
  const windows = [...correlate(streams, { window: 4000, negative: true, method })]
  expect(windows[0]).toMatchObject({ end: 3999, pairs: { length: 0 }, idle: 2 })
  const correlations = windows.slice(1).map(({ pairs }) => pairs.correlations[0]?.toFixed(9))
  expect(new Set(correlations)).toEqual(new Set(['-1.000000000']))
})

it.each(['exact', 'sketch'])('%s: a threshold of 1 finds equal streams at any level', (method) => {
  const [moves] = generateStreams('returns', 1, 64 + 8 * 99)
  for (const level of [0, 1e3, 1e6]) {
    const stream = moves.map((value) => value + level)
    expect(pairKeys(correlate([stream, stream], { threshold: 1, method }))).toHaveLength(100)
  }
})

it('names what is wrong with its input', () => {
  const streams = generateStreams('walks', 2, 50)
  expect(() => correlate(streams, { window: 60 })).toThrow(/50 rows do not fill/)
  expect(() => correlate(streams, { window: 40, step: 7 })).toThrow(/try a step of 5/)
  expect(() => correlate(streams, { threshold: 95 })).toThrow('threshold must be at most 1, not 95')
  expect(() => correlate(streams, { threshold: Number.NaN })).toThrow('a number, not NaN')
  expect(() => correlate([streams[0]])).toThrow(/two streams/)
  expect(() => correlate([streams[0], [1, 2]])).toThrow(/differ in length/)
})
