import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { canonical } from '../../src/search/distribution.ts'
import { shouldPrune } from '../../src/search/pruning.ts'
import { complete, FAILED, run, SAMPLERS, searchOf, TREE } from './examples.ts'

const FOLDS = 4

/** Large enough never to run out. A grid needs steps; the others get continuous ranges. */
function wideSpace(sampler) {
  const grid = sampler === 'grid'
  return [
    ...TREE,
    {
      name: 'rate',
      distribution: { float: [1e-4, 1], ...(grid ? { step: 0.01 } : { log: true }) },
    },
    { name: 'width', distribution: { int: [2, 500], log: true } },
    { name: '__proto__', distribution: { choice: [{ b: [2], a: 1 }, { a: 2 }, 0] } },
  ]
}

/** Outcomes of every kind, as a pure function of the proposal. */
function evaluator(objectives) {
  return (params, _number, reference) => {
    const random = new Random(canonical(params))
    if (random.float() < 0.1) return FAILED
    const level = (params.rate - 0.3) ** 2 + (params.depth ?? 2) / 10
    const violation = params.width > 300 ? params.width - 300 : 0
    const folds = []
    for (let fold = 0; fold < FOLDS; fold++) {
      folds.push(level + fold / 20 + 0.02 * random.normal())
      if (reference && shouldPrune(reference, folds)) break
    }
    const losses = [folds.reduce((a, b) => a + b) / folds.length, params.width].slice(0, objectives)
    return { state: folds.length < FOLDS ? 'pruned' : 'complete', losses, folds, violation }
  }
}

/** As a database would return it: through JSON, with the keys in another order. */
function stored(params) {
  return JSON.parse(canonical(params))
}

/**
 * Restores the first trials of `expected` and proposes the rest, while their outcomes arrive in a
 * random order, each as early or as late as is legal.
 */
function disturbed(search, expected, restored, random) {
  const open = []
  const proposals = []
  const recordOne = () => {
    const [number] = open.splice(random.below(open.length), 1)
    search.record(number, expected[number].outcome)
  }
  const haste = random.float()
  expected.forEach(({ params }, number) => {
    while (open.length > 0 && random.float() < haste) recordOne()
    if (number < restored) search.restore(stored(params))
    else {
      while (!search.ready()) recordOne()
      proposals.push(search.propose())
    }
    open.push(number)
  })
  return proposals
}

const proposalsOf = (trials) => trials.map(({ outcome, ...proposal }) => proposal)

describe.each(SAMPLERS)('the %s sampler', (sampler) => {
  const space = wideSpace(sampler)

  test('proposes the same bits after a restore, whatever the order of outcomes', () => {
    const cases = fc.record({
      seed: fc.nat(),
      parallel: fc.integer({ min: 1, max: 9 }),
      restored: fc.nat(39),
      objectives: fc.constantFrom(1, 1, 2),
      pruner: fc.constantFrom('folds', 'eager', 'none'),
      fairSample: fc.boolean(),
      first: fc.constantFrom([], [{ depth: 2 }, { depth: 2 }, { width: 7 }]),
    })
    const property = fc.property(
      cases,
      ({ seed, restored, objectives, fairSample, ...settings }) => {
        const directions = Array(objectives).fill('minimize')
        const options = { seed, folds: FOLDS, directions, fairSample, cost: ({ width }) => width }
        const make = (trials) => searchOf(space, { sampler, trials, ...settings }, options)
        const { trials } = run(make(40), 40, evaluator(objectives))
        const again = disturbed(make(5000), trials, restored, new Random(seed))
        expect(again).toEqual(proposalsOf(trials.slice(restored)))
      },
    )
    fc.assert(property, { seed: 1, numRuns: 15 })
  })

  test('proposes the same bits after a late restore, when it learns from a sample of trials', () => {
    const make = () => searchOf(space, { sampler, parallel: 8 }, { folds: FOLDS })
    const { trials } = run(make(), 420, evaluator(1))
    expect(new Set(trials.map(({ outcome }) => outcome.state)).size).toBe(3)
    for (const restored of [198, 400])
      expect(disturbed(make(), trials, restored, new Random(restored))).toEqual(
        proposalsOf(trials.slice(restored)),
      )
  })

  test('restores a long sweep without sampling again', () => {
    let estimates = 0
    const long = [{ name: 'x', distribution: { int: [0, 1e9] } }]
    const search = searchOf(long, { sampler }, { cost: () => ++estimates })
    for (let x = 0; x < 50_000; x++) search.restore({ x })
    for (let x = 49_999; x >= 0; x--) search.record(x, complete(x))
    expect(estimates).toBe(0)
    expect(search.ready()).toBe(true)
    expect(search.propose().params.x).toBeGreaterThanOrEqual(50_000)
  })

  test('follows the seed', () => {
    const paramsOf = (seed) => run(searchOf(space, { sampler }, { seed }), 5, () => 1).trials
    expect(paramsOf(1)).not.toEqual(paramsOf(2))
  })

  test('gives each parameter a value in its range exactly when its condition holds', () => {
    for (const { params } of run(searchOf(space, { sampler }), 60, evaluator(1)).trials) {
      for (const { name, when, distribution } of space) {
        expect(Object.hasOwn(params, name)).toBe(!when || params[when.name] === when.is)
        if (!Object.hasOwn(params, name)) continue
        const [low, high] = distribution.int ?? distribution.float ?? []
        if (distribution.choice) expect(distribution.choice).toContainEqual(params[name])
        else expect(params[name] >= low && params[name] <= high).toBe(true)
      }
      expect(Number.isInteger(params.width)).toBe(true)
      expect([undefined, 0.1, 0.2, 0.3, 0.4, 0.5]).toContain(params.alpha)
    }
  })

  test.each([1, 8])('tries each set once and then ends, with parallel %i', (parallel) => {
    const search = searchOf(TREE, { sampler, parallel, first: [{ alpha: 0.2 }, { alpha: 0.2 }] })
    const { trials, stop } = run(search, 100, ({ depth = 0 }) => depth)
    expect(new Set(trials.map(({ params }) => canonical(params))).size).toBe(20)
    expect([trials.length, stop]).toEqual([20, 'exhausted'])
  })

  test('finds the last sets of a range that makes them unlikely', () => {
    const search = searchOf([{ name: 'n', distribution: { int: [1, 3000], log: true } }], {
      sampler,
    })
    for (let n = 1; n <= 2998; n++) search.restore({ n })
    const { trials, stop } = run(search, 5, () => 0)
    expect(trials.map(({ params }) => params.n).sort()).toEqual([2999, 3000])
    expect(stop).toBe('exhausted')
  })

  test('runs one trial of a space with nothing to choose', () => {
    const fixed = [{ name: 'x', distribution: { float: [2, 2], log: true } }]
    expect(run(searchOf([], { sampler }), 5, () => 0)).toMatchObject({
      trials: [{ params: {} }],
      stop: 'exhausted',
    })
    expect(proposalsOf(run(searchOf(fixed, { sampler }), 5, () => 0).trials)).toEqual([
      { params: { x: 2 } },
    ])
  })

  test('keeps proposing new sets to a caller who asks ahead and leaves trials open', () => {
    const search = searchOf(space, { sampler })
    const asked = []
    for (let number = 0; number < 45; number++) {
      asked.push(search.propose().params)
      if (number % 15 < 14) continue
      for (let told = number; told > number - 14; told--)
        search.record(told, evaluator(1)(asked[told]))
    }
    expect(new Set(asked.map(canonical)).size).toBe(45)
  })

  test.each([
    ['all fail', () => FAILED],
    ['all tie', () => 1],
    ['are not finite', (_, number) => [Number.NaN, Infinity, -Infinity, 1][number % 4]],
    ['are extreme', (_, number) => [1e308, -1e308, 5e-324, 0][number % 4]],
  ])('goes on when outcomes %s', (_, evaluate) => {
    const { trials } = run(searchOf(space, { sampler }), 25, evaluate)
    expect(trials.filter(({ params }) => params.rate > 0 && params.width >= 2)).toHaveLength(25)
  })

  test('stops a window after the trial that reaches the target', () => {
    const settings = { sampler, parallel: 3, target: 0.9 }
    const search = searchOf(space, settings, { directions: ['maximize'] })
    const outcomes = {
      2: complete(-0.95, { violation: 1 }),
      3: complete(-0.95, { state: 'pruned' }),
      6: complete(-0.9),
    }
    const { trials, stop } = run(search, 50, (_, number) => outcomes[number] ?? -0.5)
    expect([trials.length, stop]).toEqual([6 + 3, 'target'])
  })

  test('stops once its patience has passed without a better trial', () => {
    const search = searchOf(space, { sampler, parallel: 2, patience: 5 })
    const { trials, stop } = run(search, 50, (_, number) => Math.max(0, 4 - number))
    expect([trials.length, stop]).toEqual([4 + 5 + 2, 'patience'])
  })

  test('a patience that is added later counts from the last best, and no earlier drought', () => {
    const { trials } = run(searchOf(space, { sampler }), 10, (_, number) => (number === 8 ? 0 : 1))
    const search = searchOf(space, { sampler, patience: 5 })
    trials.forEach(({ params, outcome }, number) => {
      search.restore(params)
      search.record(number, outcome)
    })
    for (let number = 10; number <= 8 + 5; number++) {
      expect(search.propose()).toHaveProperty('params')
      search.record(number, complete(1))
    }
    expect(search.propose()).toBe('patience')
  })
})
