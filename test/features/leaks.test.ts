import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { Random } from '../../src/base/random.ts'
import { range } from '../../src/base/rows.ts'
import { barsToRows, denseBlock, inputOfKind } from '../../src/features/inputs.ts'
import { featureSets } from '../../src/features/registry.ts'
import { fitted, load } from '../data/experiment.ts'
import {
  closeOf,
  DAY,
  DAYS,
  HOUR,
  isWeekday,
  LABEL_DELAY_DAYS,
  marketFiles,
  startOf,
} from './market.ts'

const NUMBERS = ['close', 'volume', 'index', 'mood', 'future', 'momentum', 'outcome', 'streak']
const TRANSFORMS = [
  { of: NUMBERS },
  { of: NUMBERS, transform: 'difference', period: 2 },
  { of: NUMBERS, transform: 'return' },
  { of: ['close', 'index'], transform: 'log_return' },
  { of: NUMBERS, transform: 'fractional', terms: 3 },
]

/** Every registered feature set must have an entry, which should reach all of its code. */
const CASES = {
  columns: [{ of: [...NUMBERS, 'sector'] }, { of: 'sector', max_categories: 4 }],
  best: [{ of: [...NUMBERS, 'sector'], k: 4 }],
  lags: TRANSFORMS.map((transform) => ({ ...transform, count: 2 })),
  rolling: TRANSFORMS.map((transform) => ({
    ...transform,
    window: 3,
    stat: ['mean', 'std', 'min', 'max', 'sum', 'zscore'],
  })),
  indicators: [
    {
      of: ['close', 'outcome'],
      indicator: ['ema', 'rsi', 'macd', 'bollinger'],
      window: 3,
      fast: 2,
      slow: 3,
      signal: 2,
    },
    { of: 'close', indicator: 'atr', window: 2, relative: true },
  ],
  cross_section: TRANSFORMS.flatMap((transform) =>
    ['rank', 'zscore'].map((stat) => ({ ...transform, stat })),
  ),
  leaders: [{}, { among: NUMBERS, transform: 'difference' }].map((choice) => ({
    ...choice,
    of: 'close',
    window: 8,
    max_lag: 2,
  })),
  calendar: [{ parts: ['hour', 'day_of_week', 'day_of_year'] }],
  bag_of_words: [{}, { weighting: 'tfidf', ngrams: 2, pca: 2 }, { of: 'remark', min_count: 2 }],
  sentiment: [
    { fade: 15, window: 3, lags: 2, article_count: true, series: 'separate' },
    { of: 'remark' },
  ],
}

const DATA = {
  path: 'panel.csv',
  time: 'time',
  entity: 'ticker',
  timezone: 'America/New_York',
  join: [
    { path: 'index.csv', time: 'time' },
    { path: 'weekly.csv', time: 'time', delay: '7d' },
    { path: 'hourly.csv', time: 'time' },
  ],
  derive: {
    momentum: 'close / lag(close, 2) + rolling_zscore(index, 3)',
    streak: 'rolling_sum(outcome, 2) + lag(outcome)',
  },
  news: { path: 'news.csv', time: 'time', text: 'title', entity: 'ticker' },
}
const CLOSE = { ...DATA, close: '16:00' }
const INTRADAY = {
  ...DATA,
  path: 'ticks.csv',
  join: [
    { path: 'index.csv', time: 'time', delay: 0 },
    { path: 'weekly.csv', time: 'time', delay: '7d' },
    { path: 'hourly.csv', time: 'time', delay: '1h' },
  ],
}
const UP = { direction: 'close' }
const delay = `${LABEL_DELAY_DAYS}d`

/** `settles` turns a row's time into the instant at which a forecast for it must be made. */
const atClose = (time) => time + closeOf(0) - startOf(0)
const SCENARIOS = {
  'a daily panel': { data: DATA, target: UP },
  'a screened panel with a close and ranked returns': {
    data: { ...CLOSE, where: 'close > 55' },
    target: { return: 'close', horizon: 2, across: 'rank' },
  },
  'weekly bars': {
    data: { ...CLOSE, every: 'week' },
    target: UP,
    settles: (sunday) => atClose(sunday - 2 * DAY),
  },
  'a delayed label': { data: CLOSE, target: { value: 'outcome', delay }, delayed: true },
  'a label with a date of its own': {
    data: CLOSE,
    target: { value: 'outcome', known_at: 'settled' },
    delayed: 'stated',
  },
  'a class derived from a delayed column': {
    data: { ...CLOSE, derive: { ...DATA.derive, good: 'outcome > 0' } },
    target: { class: 'good', delay },
    delayed: true,
  },
  'a row per article': { data: { ...CLOSE, news: { ...DATA.news, rows: 'articles' } }, target: UP },
  'ticks that share times': {
    data: INTRADAY,
    target: { change: 'close', horizon: '1h' },
    settles: (time) => time,
  },
  'ticks resampled to days': { data: { ...INTRADAY, every: 'day' }, target: UP },
}

const choicesOf = (cases) =>
  Object.entries<object[]>(cases).flatMap(([type, all]) => all.map((one) => ({ type, ...one })))

/** The rows that had settled by `now`, and those of them that are a week old and labelled. */
function pastOf({ bar, timeline, target }, now, settles) {
  const settled = (row) => settles(timeline.time[bar[row]])
  const rows = range(0, bar.length).filter((row) => settled(row) <= now)
  return {
    rows,
    train: rows.filter((row) => settled(row) <= now - 7 * DAY && settles(target.known[row]) <= now),
  }
}

/** Gives a check for the choices whose past changes when the future is redrawn or removed. */
async function leakCheck(
  { data, target, delayed, settles = atClose },
  seed,
  choices,
  sets = featureSets,
) {
  const whole = await load(marketFiles(seed, { delayed }), data, target)
  return async ({ day, removal, hoursLeft = 0 }) => {
    const now = closeOf(day) - hoursLeft * HOUR
    const later = ({ known }) => known > now
    const random = new Random(seed, 'removal')
    const remove = (row) => later(row) && random.float() < removal
    const other = await load(marketFiles(seed, { delayed, redraw: later, remove }), data, target)
    const { rows, train } = pastOf(whole, now, settles)
    expect(pastOf(other, now, settles)).toEqual({ rows, train })
    expect(train.length).toBeGreaterThan(3)
    const view = (dataset, choice) => {
      const { state, features } = fitted(dataset, choice, train, sets)
      const past = Object.entries(features).map(([name, values]) => [
        name,
        values.slice(0, rows.length),
      ])
      return JSON.stringify([state, past])
    }
    return choices.filter((choice) => view(whole, choice) !== view(other, choice))
  }
}

const futures = fc.record({
  day: fc.integer({ min: 25, max: DAYS - 8 }).filter(isWeekday),
  hoursLeft: fc.constantFrom(0, 0, 1, 3),
  removal: fc.constantFrom(0, 0.3, 1),
})
/** A Friday evening with the future redrawn, and a Wednesday afternoon with none. */
const EDGES = [[{ day: 32, removal: 0 }], [{ day: 37, removal: 1, hoursLeft: 1 }]]

describe('no feature set leaks', () => {
  it('has a case for every registered feature set', () => {
    expect(Object.keys(CASES).sort()).toEqual(featureSets.map(({ type }) => type).sort())
  })

  it.each(Object.keys(SCENARIOS))(
    'the future changes no feature and no fit, on %s',
    async (name) => {
      const leaking = await leakCheck(SCENARIOS[name], name, choicesOf(CASES))
      const property = fc.asyncProperty(futures, async (future) => {
        expect(await leaking(future)).toEqual([])
      })
      await fc.assert(property, {
        seed: name.length,
        numRuns: 4,
        endOnFailure: true,
        examples: EDGES,
      })
    },
  )

  it('test rows between training rows change nothing that is fitted', async () => {
    const data = {
      ...CLOSE,
      join: [],
      derive: Object.fromEntries(
        ['index', 'mood', 'future', 'momentum', 'streak'].map((name, at) => [
          name,
          `close % ${at + 2} + 1`,
        ]),
      ),
    }
    const property = fc.asyncProperty(
      fc.nat(1e6),
      fc.integer({ min: 5, max: 30 }),
      async (seed, first) => {
        const tested = ({ day }) => day >= first && day < first + 14
        const target = { value: 'high' }
        const [whole, other] = [
          await load(marketFiles(seed, { gaps: false }), data, target),
          await load(marketFiles(seed, { gaps: false, redraw: tested }), data, target),
        ]
        const train = range(0, whole.bar.length).filter(
          (row) => !tested({ day: (whole.timeline.time[row] - startOf(0)) / DAY }),
        )
        for (const choice of choicesOf(CASES)) {
          expect(fitted(other, choice, train).state, choice.type).toEqual(
            fitted(whole, choice, train).state,
          )
        }
      },
    )
    await fc.assert(property, { seed: 5, numRuns: 2, endOnFailure: true })
  })

  it('would catch a set that peeks ahead, and one that fits on all rows', async () => {
    const closes = (dataset) => inputOfKind(dataset, 'close', 'number').values
    const setOf = (type, fit, values) => ({
      type,
      schema: z.object({}),
      check() {},
      fit: ({ dataset }) => fit(closes(dataset)),
      transform: ({ dataset }) => [
        denseBlock([['x', barsToRows(dataset, values(closes(dataset)))]]),
      ],
    })
    const sets = [
      setOf(
        'peeks',
        () => 0,
        (all) => all.slice(1),
      ),
      setOf(
        'greedy',
        (all) => all.at(-1),
        (all) => all,
      ),
    ]
    const choices = sets.map(({ type }) => ({ type }))
    const leaking = await leakCheck(SCENARIOS['a daily panel'], 1, choices, sets)
    expect(await leaking({ day: 30, removal: 0 })).toEqual(choices)
  })
})
