import { expect, test } from 'vitest'
import { InputError } from '../../src/base/input-error.ts'
import { check } from '../../src/sweep/check.ts'
import { pricesCsv, project } from '../project.ts'

const { write, folder } = project({ 'prices.csv': pricesCsv() })

const HEAD = `data: { path: prices.csv, time: date }
target: { direction: close }
features:
  moves: { type: lags, of: close, count: 3 }
`

async function faultOf(text, set = []) {
  const error = await check(write('sweep.yaml', text), { set }).catch((error) => error)
  expect(error).toBeInstanceOf(InputError)
  return error.message.replace(`${folder}/`, '')
}

const boosting = (line) => `${HEAD}models:\n  gradient_boosting:\n    ${line}\n`

test.each([
  [
    boosting('max_dept: 3'),
    'sweep.yaml:7:5 unknown parameter "max_dept" for gradient_boosting; did you mean "max_depth"?',
  ],
  [
    boosting('monotone_constraints: { moves.clos_lag1: 1 }'),
    /^sweep.yaml:7:29 .*no feature; did you mean "moves\./,
  ],
  [`${HEAD}backtest: { cost_bps: }`, /not null; give it a value$/],
  [boosting('eta: 0.1'), /"eta" for gradient_boosting; write "learning_rate"$/],
  [boosting('n_jobs: -1'), /--workers/],
  [`${HEAD}search: { timeout: 60 }`, /search.timeout: expected a duration/],
  [`${HEAD}tags: first`, /must be a list, not "first"; put it in square brackets$/],
  [HEAD.replace(/\{ path.*/, 'prices.csv'), /such as \{ path: prices.csv \}$/],
  ['date,close\n2024-01-02,1\n', /is no experiment.*init --from/],
  [`${HEAD}---\nname: b`, /^sweep.yaml:5:1 a file holds one experiment/],
  [`${HEAD}serach: {}`, 'sweep.yaml:5:1 unknown key "serach"; did you mean "search"?'],
  [
    `${HEAD}models: { xgboost: auto }`,
    /^sweep.yaml:5:11 unknown model "xgboost"; use gradient_boosting/,
  ],
  [boosting('max_depth: { int: [9, 3] }'), /^sweep.yaml:7:18 .*reversed; write \[3, 9\]/],
  [boosting('max_depth: { float: [3, 9] }'), /^sweep.yaml:7:5 .*must be a whole number/],
  [boosting('max_depth: [3, 9]'), /^sweep.yaml:7:5 .*\{ int: \[3, 9\] \}/],
  [boosting('max_depth: { itn: [3, 9] }'), /^sweep.yaml:7:5 .*\{ int: \[low, high\] \}/],
  [boosting('subsample: { float: [0.5, 1.5] }'), /^sweep.yaml:7:5 .*at most 1, not 1.5/],
  [boosting('gamma: { float: [0, 1], log: true }'), /^sweep.yaml:7:14 .*log scale/],
  [
    HEAD.replace('of: close', 'of: clsoe'),
    /^sweep.yaml:4:24 no column "clsoe".*did you mean "close"/,
  ],
  [HEAD.replace('lags', 'lag'), /^sweep.yaml:4:12 unknown feature set "lag"; did you mean "lags"/],
  [
    HEAD.replace('count: 3', 'count: { int: [1, 900] }'),
    /^sweep.yaml:4:3 moves looks back up to 899 bars/,
  ],
  [HEAD.replace('prices.csv', 'absent.csv'), /^sweep.yaml:1:9 .*absent.csv/],
  [
    `${HEAD}objective: acuracy`,
    /^sweep.yaml:5:1 unknown metric "acuracy"; did you mean "accuracy"/,
  ],
  [`${HEAD}objective: sharpe`, /^sweep.yaml:5:1 .*needs a backtest/],
  [`${HEAD}backtest: { price: close }`, /^sweep.yaml:5:1 .*cost/],
  [`${HEAD}validation: { method: kfol }`, /^sweep.yaml:5:15 .*did you mean "kfold"/],
  [`${HEAD}models: { lasso: auto }`, /^sweep.yaml:5:11 lasso cannot do classification/],
  [`${HEAD}seed: 1\nseed: 2`, /^sweep.yaml:6:1 the key seed is given twice/],
  [`${HEAD}note: &loop [*loop]`, /^sweep.yaml:5:14 the alias \*loop contains itself/],
  [`${HEAD}trials: 10`, /^sweep.yaml:5:1 unknown key "trials"; indent it under "search"$/],
  [`${HEAD}models: [ridge, lasso]`, /such as \{ random_forest: auto \}$/],
  [`${HEAD}constraints: { accuracy: 0.7 }`, /such as \{ min: 0.5 \}$/],
  [`${HEAD}constraints: { accuracy: { min: 0.9, max: 0.1 } }`, /no value is above "min"/],
  [boosting('max_depth: None'), /YAML spells it null$/],
  ['code: { command: [train, {x}] }\nparams: { x: 1 }', /^sweep.yaml:1:26 .*needs quotes/],
  [`${HEAD}seed: "1"`, /without quotes/],
  [`\`\`\`yaml\n${HEAD}\`\`\``, /^sweep.yaml:1:1 this line is Markdown/],
  ['', 'sweep.yaml:1:1 data is missing'],
])('a fault is reported with its place and its fix: %#', async (text, expected) => {
  expect(await faultOf(text)).toMatch(expected)
})

test('a fault in an override points at the override', async () => {
  expect(await faultOf(HEAD, ['validation.folds=1'])).toMatch(
    /^--set validation.folds: .*at least 2/,
  )
})

test('aliases that multiply are refused before they fill the memory', async () => {
  const levels = Array.from(
    { length: 12 },
    (_, at) => `k${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`,
  )
  expect(await faultOf(`k0: &a0 x\n${levels.join('\n')}`)).toMatch(/alias/)
})

test('takes a section whose lines are commented out as left out', async () => {
  const emptied = await check(write('sweep.yaml', `${HEAD}search:\n  # trials: 5\nbacktest:\n`))
  expect(emptied).toEqual(await check(write('sweep.yaml', HEAD)))
})

test('reads old Mac line ends, and the no-break spaces of a web page', async () => {
  const pasted = HEAD.replaceAll('\n', '\r').replaceAll(' ', '\u00a0')
  expect(await check(write('sweep.yaml', pasted))).toEqual(await check(write('sweep.yaml', HEAD)))
})

test('a constraint may name any column that `best` chooses from', async () => {
  const text = `data: { path: prices.csv, time: date, derive: { a: lag(close), b: log(close) } }
target: { direction: close }
features: { top: { type: best, of: [a, b], k: 1 } }
models: { gradient_boosting: { monotone_constraints: { top.a: 1, top.b: 1 } } }
`
  await expect(check(write('sweep.yaml', text))).resolves.toBeDefined()
})
