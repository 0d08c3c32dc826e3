import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DAY } from '../../src/base/duration.ts'
import { InputError } from '../../src/base/input-error.ts'
import { Random } from '../../src/base/random.ts'
import { range } from '../../src/base/rows.ts'
import { holdBack, planFolds } from '../../src/evaluate/splits/plan.ts'
import { poolRepeats } from '../../src/evaluate/splits/pool.ts'
import { validationSchema } from '../../src/evaluate/splits/schema.ts'
import { plainDataset, planOf, priceDataset } from './datasets.ts'
import sklearn from './fixtures/sklearn.json' with { type: 'json' }

const list = (length, item) => Array.from({ length }, (_, at) => item(at))
const listed = (folds) => folds.map(({ train, test }) => ({ train: [...train], test: [...test] }))
const prices = (length, options) =>
  priceDataset({ close: list(length, (at) => 100 + at) }, { kind: 'change', ...options })
const table = (extra) =>
  plainDataset(
    list(200, (at) => +(at % 10 === 0)),
    2,
    extra,
  )
const positives = (rows) => rows.filter((row) => row % 10 === 0).length

describe('on a plain table', () => {
  test.each(['kfold', 'stratified_kfold'])("unshuffled %s gives scikit-learn's folds", (method) => {
    const plan = planOf(plainDataset(sklearn.splits.labels, 3), {
      method,
      folds: 4,
      shuffle: false,
      holdout: 0,
    })
    expect(listed(plan.folds)).toEqual(sklearn.splits[method])
  })

  test('the holdout and every fold keep the shares of the classes', () => {
    const { holdout, folds } = planOf(table(), { folds: 4, repeats: 2 })
    for (const { test } of [holdout, ...folds])
      expect([test.length, positives(test)]).toEqual([40, 4])
    expect(folds[0].test).not.toEqual(folds[4].test)
  })

  test('the seed moves the folds but not the holdout', () => {
    const [one, two] = [1, 2].map((seed) => planOf(table(), {}, seed))
    expect(one.holdout).toEqual(two.holdout)
    expect(one.folds).not.toEqual(two.folds)
    expect(one).toEqual(planOf(table(), {}, 1))
  })

  test('each repeat tests every search row once, and no group is ever on both sides', () => {
    fc.assert(
      fc.property(
        fc.integer(),
        fc.integer({ min: 25, max: 150 }),
        fc.integer({ min: 2, max: 6 }),
        (seed, count, folds) => {
          const random = new Random(seed)
          const groups = Int32Array.from(list(200, () => random.below(count)))
          const plan = planOf(table({ groups }), { folds, repeats: 2 }, seed)
          const pooled = poolRepeats(
            plan,
            plan.folds.map(({ test }) => Float64Array.from(test)),
          )
          for (const { rows, predictions } of pooled) {
            expect(rows).toEqual(plan.holdout.train)
            expect([...predictions]).toEqual([...rows])
          }
          for (const { train, test } of [plan.holdout, ...plan.folds]) {
            const tested = new Set(test.map((row) => groups[row]))
            expect(train.some((row) => tested.has(groups[row]))).toBe(false)
            expect(positives(test)).toBeGreaterThan(0)
          }
          expect(Math.abs(plan.holdout.test.length - 40)).toBeLessThan(16)
        },
      ),
      { seed: 1, numRuns: 40 },
    )
  })

  test('a class with fewer rows than folds is tested in as many folds as it has rows', () => {
    const labels = Array.from({ length: 60 }, (_, row) => (row < 2 ? 2 : row % 2))
    const { folds } = planOf(plainDataset(labels, 3), { holdout: 0 })
    expect(folds.filter(({ test }) => test.some((row) => labels[row] === 2))).toHaveLength(2)
  })

  test('when lags leave few rows of a series, the error names them', () => {
    const rising = prices(100, { kind: 'direction' })
    expect(() => planFolds(rising, range(80, 99), validationSchema.parse({}), 1)).toThrow(
      /only 19 of 100 rows .* shorten the longest lag/,
    )
  })

  test.each([
    [table(), { method: 'walk_forward' }, /needs a time series/],
    [table(), { embargo: 2 }, /embargo needs/],
    [prices(121), { embargo: '3m' }, /3m would be minutes.*92d/],
    [table(), { folds: 190 }, /no class has the 190 rows/],
    [table({ groups: new Int32Array(200) }), {}, /too few rows.*smaller groups/],
    [plainDataset([1, 2, 3]), {}, /too few rows: of 3/],
    [prices(30, { horizon: 20 }), {}, /too few rows.*shorten the horizon/],
    [prices(100), { method: 'walk_forward', shuffle: true }, /remove shuffle/],
    [prices(100), { test_size: 0.3 }, /shuffle: true/],
    [prices(100, { kind: 'direction' }), {}, /are of class "up"/],
  ])('what cannot be split is refused with the cause (%#)', (dataset, validation, message) => {
    expect(() => planOf(dataset, validation)).toThrow(InputError)
    expect(() => planOf(dataset, validation)).toThrow(message)
  })
})

describe('on a time series', () => {
  test("a 3-day horizon is purged as by scikit-learn's gap of 2", () => {
    expect(listed(planOf(prices(50, { horizon: 3 }), { folds: 4, holdout: 0 }).folds)).toEqual(
      sklearn.splits.walk_forward,
    )
  })

  test('blocks are purged on both sides and embargoed after', () => {
    const { folds } = planOf(prices(105, { horizon: 5 }), { method: 'kfold', holdout: 0 })
    // Row 59's move ends on day 64, and 1% of 105 days, rounded up, is 2 more.
    expect(listed(folds)[2]).toEqual({
      train: [...range(0, 36), ...range(66, 100)],
      test: [...range(40, 60)],
    })
  })

  test.each([10, '10d'])('a window and an embargo of %s roll with the fold', (span) => {
    const { folds } = planOf(prices(121), { folds: 3, holdout: 0, window: span, embargo: span })
    expect(listed(folds)[1]).toEqual({ train: [...range(40, 50)], test: [...range(60, 90)] })
  })

  test('a label that takes a year still leaves the first fold rows to learn from', () => {
    const { folds } = planOf(prices(72, { horizon: 12 }))
    expect(folds[0].train.length).toBeGreaterThanOrEqual(folds[0].test.length)
  })

  test('labels that are known sooner for one class leave its share as it is', () => {
    // Five loans a day. One defaults ten days later, and the others are repaid after a hundred.
    const defaults = (row) => +(row % 5 === 0)
    const day = (row) => Math.floor(row / 5)
    const loans = plainDataset(list(3000, defaults), 2)
    const time = Float64Array.from(list(3000, (row) => day(row) * DAY))
    const known = time.map((issued, row) => issued + (defaults(row) ? 10 : 100) * DAY)
    const { folds, holdout } = planOf({
      ...loans,
      timeline: { time, clock: 'date', series: [loans.bar] },
      target: { ...loans.target, known },
    })
    for (const { train, test } of [...folds, holdout]) {
      expect(day(train.at(-1))).toBe(day(test[0]) - 100)
      for (const rows of [train, test]) expect(rows.filter(defaults).length).toBe(rows.length / 5)
    }
  })

  test('no training label overlaps a test label, no time is cut, and no fold sees the holdout', () => {
    const settings = fc.record({
      entities: fc.integer({ min: 0, max: 4 }),
      horizon: fc.integer({ min: 1, max: 9 }),
      method: fc.constantFrom('walk_forward', 'kfold'),
      folds: fc.integer({ min: 2, max: 7 }),
      days: fc.integer({ min: 120, max: 160 }),
    })
    fc.assert(
      fc.property(settings, ({ entities, horizon, days, ...validation }) => {
        const dataset = prices(days * (entities || 1), { entities, horizon })
        const day = (row) => dataset.timeline.time[row] / DAY
        const plan = planOf(dataset, { ...validation, repeats: 2 })
        const inner = holdBack(
          dataset,
          plan.holdout.train,
          validationSchema.parse(validation),
          0.2,
          new Random(1),
        )
        for (const { train, test } of [plan.holdout, inner, ...plan.folds]) {
          const [first, last] = [day(test[0]), day(test.at(-1))]
          expect(
            train.every((row) => day(row) + horizon <= first || day(row) >= last + horizon),
          ).toBe(true)
          expect(test.length).toBe((last - first + 1) * (entities || 1))
        }
        const seen = Math.max(
          ...plan.folds.flatMap(({ train, test }) => [train.at(-1), test.at(-1)]),
        )
        expect(day(seen) + horizon).toBe(day(plan.holdout.test[0]))
        expect(plan.leaky).toBe(false)
      }),
      { seed: 1, numRuns: 60 },
    )
  })

  test('shuffle gives repeated random splits, and is flagged', () => {
    const plan = planOf(prices(101), { shuffle: true, test_size: 0.4, repeats: 20, holdout: 0 })
    expect(plan.leaky).toBe(true)
    expect(plan.folds.map(({ train, test }) => [train.length, test.length])).toEqual(
      list(20, () => [60, 40]),
    )
    expect(new Set(plan.folds.map(({ test }) => test.join())).size).toBe(20)
  })

  test('longer lags hardly change a shuffled holdout', () => {
    const validation = validationSchema.parse({ shuffle: true })
    const [all, fewer] = [0, 20].map(
      (from) => planFolds(prices(1001), range(from, 1000), validation, 1).holdout.test,
    )
    expect(fewer.filter((row) => all.includes(row)).length).toBeGreaterThan(185)
  })
})
