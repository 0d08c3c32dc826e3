import { describe, expect, test } from 'vitest'
import { complete, FAILED, floats, run, searchOf, TREE } from './examples.ts'

const share = (trials, holds) => trials.filter(({ params }) => holds(params)).length / trials.length
const bowl = ({ x, y }) => (x - 0.8) ** 2 + (y - 0.3) ** 2

describe.each(['auto', 'tpe'])('the %s sampler', (sampler) => {
  const lateTrials = (evaluate, options, settings) =>
    run(searchOf(floats('x', 'y'), { sampler, ...settings }, options), 70, evaluate).trials.slice(
      40,
    )

  test.each([1, 8])('gathers near the optimum, with parallel %i', (parallel) => {
    // Random search puts 13% of its trials in this disc.
    const trials = lateTrials(bowl, {}, { parallel })
    expect(share(trials, (params) => bowl(params) < 0.04)).toBeGreaterThan(0.4)
  })

  test('leaves a region where trials fail', () => {
    const trials = lateTrials(({ x, y }) => (x > 0.3 ? FAILED : y))
    expect(share(trials, ({ x }) => x > 0.3)).toBeLessThan(0.4)
  })

  test('follows violations to a small feasible region, though the loss falls the other way', () => {
    const trials = lateTrials(({ x, y }) =>
      complete(-x - y, { violation: Math.max(0, x + y - 0.3) }),
    )
    // Random search puts 4.5% of its trials there.
    expect(share(trials, ({ x, y }) => x + y <= 0.3)).toBeGreaterThan(0.25)
  })

  test('spreads along the Pareto front of two objectives', () => {
    const directions = ['minimize', 'minimize']
    const trials = lateTrials(({ x, y }) => complete([x + y, 1 - x + y]), { directions })
    const near = trials.filter(({ params }) => params.y < 0.2)
    expect(near.length / trials.length).toBeGreaterThan(0.5)
    expect(new Set(near.map(({ params }) => Math.min(2, Math.floor(3 * params.x)))).size).toBe(3)
  })
})

test('the default sampler opens with each model at its start values, moved into range', () => {
  expect(run(searchOf(TREE), 3, () => 0).trials.map(({ params }) => params)).toMatchObject([
    { model: 'forest', depth: 3 },
    { model: 'line' },
    { model: 'mean' },
  ])
})

test('the default sampler finds the bottom of a bowl in 30 trials', () => {
  // Random search would come this close once in a hundred sweeps.
  const { trials } = run(searchOf(floats('x', 'y')), 30, bowl)
  expect(Math.min(...trials.map(({ params }) => bowl(params)))).toBeLessThan(1e-4)
})

test('the default sampler pays for a trial that is a thousand times dearer and clearly better', () => {
  const search = searchOf(floats('x', 'size'), {}, { cost: ({ size }) => 1000 ** size })
  const { trials } = run(search, 40, ({ x, size }) => (x - 0.5) ** 2 - size)
  expect(Math.max(...trials.map(({ params }) => params.size))).toBeGreaterThan(0.99)
})

test('the default sampler spends less where cost buys nothing', () => {
  const cost = ({ size }) => 1000 ** size
  const spent = (options) =>
    [1, 2, 3, 4]
      .flatMap(
        (seed) =>
          run(searchOf(floats('x', 'y', 'size'), {}, { seed, ...options }), 30, bowl).trials,
      )
      .reduce((sum, { params }) => sum + cost(params), 0)
  expect(spent({ cost })).toBeLessThan(spent({}))
})
