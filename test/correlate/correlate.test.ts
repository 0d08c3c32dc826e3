import fc from 'fast-check'
import { expect, it } from 'vitest'
import { correlate } from '../../src/correlate/correlate.ts'
import { generateStreams, KINDS, pairKeys } from './streams.ts'

function pearson(a, b) {
  const centred = (values) => {
    const mean = values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length
    return values.map((value) => value - values[0] - mean)
  }
  const dot = (x, y) => x.reduce((sum, value, at) => sum + value * y[at], 0)
  const [x, y] = [centred(a), centred(b)]
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))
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
    const pairs = exact.flatMap((window) => window.pairs)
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
  const truth = new Set(pairKeys(correlate(streams, { ...options, method: 'exact' })))
  const found = pairKeys(correlate(streams, options))
  expect(truth.size).toBeGreaterThan(300)
  expect(found.filter((key) => !truth.has(key))).toEqual([])
  expect(found.length / truth.size).toBeGreaterThanOrEqual(0.99)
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
  expect(windows[0]).toEqual({ end: 3999, pairs: [], idle: 2 })
  const correlations = windows.slice(1).map(({ pairs }) => pairs[0]?.correlation.toFixed(9))
  expect(new Set(correlations)).toEqual(new Set(['-1.000000000']))
})

it('names what is wrong with its input', () => {
  const streams = generateStreams('walks', 2, 50)
  expect(() => correlate(streams, { window: 60 })).toThrow(/50 rows do not fill/)
  expect(() => correlate(streams, { window: 40, step: 7 })).toThrow(/try a step of 5/)
  expect(() => correlate(streams, { threshold: 95 })).toThrow(/^threshold/)
  expect(() => correlate([streams[0]])).toThrow(/two streams/)
  expect(() => correlate([streams[0], [1, 2]])).toThrow(/differ in length/)
})
