import { expect, test } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { parameterImportance } from '../../src/search/importance.ts'
import { floats, run, searchOf } from './examples.ts'

function sharesOf(space, trials) {
  const rows = parameterImportance(space, trials)
  return Object.fromEntries(rows.map(({ name, importance }) => [name, importance]))
}

function sampled(space, count, loss) {
  const { trials } = run(searchOf(space, { sampler: 'random' }), count, () => 0)
  return trials.map(({ params }) => ({ params, loss: loss(params) }))
}

test('shares follow the variance that each parameter adds', () => {
  // The variances are as 4 : 1 : 0.
  const random = new Random(1)
  const space = floats('a', 'b', 'idle')
  const trials = sampled(space, 20_000, ({ a, b }) => 2 * a + b + random.normal())
  const { a, b, idle } = sharesOf(space, trials)
  expect(a).toBeCloseTo(0.8, 1)
  expect(b).toBeCloseTo(0.2, 1)
  expect(idle).toBeLessThan(0.01)
})

test('the gap between branches goes to their parent', () => {
  const space = [
    { name: 'model', distribution: { choice: ['a', 'b'] } },
    { ...floats('idle')[0], when: { name: 'model', is: 'a' } },
    { ...floats('rate')[0], when: { name: 'model', is: 'b' } },
  ]
  // The models' means lie 1.5 apart: variance 9/16 between, 1/2 × 1/12 within.
  const trials = sampled(space, 2000, ({ rate }) => (rate === undefined ? 0 : 1 + rate))
  const { model, rate, idle } = sharesOf(space, trials)
  expect(model).toBeCloseTo(27 / 29, 1)
  expect(rate).toBeCloseTo(2 / 29, 1)
  expect(idle).toBeLessThan(0.005)
})

test('a parameter gets no credit for moving with one that matters', () => {
  const random = new Random(2)
  const trials = Array.from({ length: 1000 }, () => {
    const cause = random.float()
    return { params: { cause, companion: (cause + random.float()) / 2 }, loss: cause }
  })
  expect(sharesOf(floats('companion', 'cause'), trials).companion).toBeLessThan(0.02)
})

test('a hundred trials and one disaster still single out a valley among many choices', () => {
  const space = [
    { name: 'idle', distribution: { choice: [...'abcdefghijklmnop'] } },
    ...floats('x'),
  ]
  const trials = sampled(space, 100, ({ x }) => (x - 0.5) ** 2)
  trials[0].loss = 1e12
  expect(sharesOf(space, trials).x).toBeGreaterThan(0.9)
})

test('a setting that doubles the loss leads, though the sampler soon left it', () => {
  const space = [...floats('x', 'y'), { name: 'on', distribution: { choice: [true, false] } }]
  const loss = ({ x, y, on }) => (on ? 0.3 : 0.6) + 0.02 * (x + y)
  const { trials } = run(searchOf(space, { parallel: 8 }), 100, loss)
  const scored = trials.map(({ params }) => ({ params, loss: loss(params) }))
  expect(sharesOf(space, scored).on).toBeGreaterThan(0.5)
})

test('losses that are pure noise seldom show an effect', () => {
  const space = floats('a', 'b', 'c', 'd', 'e')
  const random = new Random(3)
  const trials = sampled(space, 100, () => 0)
  const alarms = Array.from({ length: 100 }, () => {
    const noisy = trials.map(({ params }) => ({ params, loss: random.normal() }))
    return parameterImportance(space, noisy)[0].importance > 0
  })
  expect(alarms.filter(Boolean).length).toBeLessThan(15)
})

test.each([[[]], [[1]], [[1, 1, 1, 1]], [[Number.NaN, 2]]])(
  'losses %j show no effect',
  (losses) => {
    const trials = losses.map((loss, index) => ({ params: { x: index / 4 }, loss }))
    expect(sharesOf(floats('x'), trials)).toEqual({ x: 0 })
  },
)
