import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { createStudy, leaderboard, run, showTrial } from '../../src/index.ts'
import { findSweep } from '../../src/store/sweeps/read.ts'
import { reopen } from '../../src/sweep/reopen.ts'
import { withStore } from '../../src/sweep/with-store.ts'
import { project, until } from '../project.ts'

const { write, store, folder, foldwise } = project()

const sweep = (name, code, params, search, options = {}) =>
  run(write(`${name}.yaml`, { code, params, objective: { minimize: 'loss' }, search }), {
    store,
    workers: 2,
    ...options,
  })
const trialsOf = async (name) => (await leaderboard(name, { store })).trials
const X = { x: { float: [-5, 5] } }

test('a TypeScript module is tuned, and an edit to a file that it imports starts a new sweep', async () => {
  write('centre.ts', 'export const centre: number = 2')
  write(
    'bowl.ts',
    "import { centre } from './centre.ts'\nexport default ({ x }: { x: number }) => (x - centre) ** 2",
  )
  expect((await sweep('bowl', { module: 'bowl.ts' }, X, { trials: 40 })).best.params.x).toBeCloseTo(
    2,
    0,
  )

  write('centre.ts', 'export const centre: number = -3')
  const notices = []
  const moved = await sweep(
    'bowl',
    { module: 'bowl.ts' },
    X,
    { trials: 40 },
    { onNotice: (text) => notices.push(text) },
  )
  expect(moved.best.params.x).toBeCloseTo(-3, 0)
  expect(notices.join()).toMatch(/bowl@2.*centre.ts changed/)
})

test('the command names the parameter that matters', async () => {
  write('slope.js', 'export default ({ x }) => x')
  await sweep(
    'slope',
    { module: 'slope.js' },
    { idle: X.x, ...X },
    { trials: 40, sampler: 'random' },
  )
  expect((await foldwise('importance', 'slope')).stdout).toMatch(
    /importance\nx +(1.00|0.9\d)\nidle/,
  )
})

test('trials that throw, diverge or kill their thread fail alone, and an exhausted space ends the sweep', async () => {
  write(
    'moody.js',
    `export default ({ mood }) => {
    console.log('chatter')
    if (mood === 'throw') throw new Error('no luck')
    if (mood === 'exit') process.exit(3)
    return { loss: mood === 'nan' ? NaN : 1 }
  }`,
  )
  const params = { mood: { choice: ['throw', 'exit', 'nan', 'fine'] } }
  write('moody.yaml', { code: { module: 'moody.js' }, params, objective: { minimize: 'loss' } })
  const { stdout } = await foldwise('run', 'moody.yaml', '--json')
  expect(JSON.parse(stdout)).toMatchObject({
    state: 'finished',
    trials: { complete: 1, failed: 3 },
  })
  const causes = Object.fromEntries(
    (await trialsOf('moody')).map(({ params, failure }) => [params.mood, failure?.cause]),
  )
  expect(causes).toEqual({
    fine: undefined,
    throw: 'no luck',
    exit: expect.stringMatching(/exit/),
    nan: expect.stringMatching(/loss has no finite value/),
  })
})

test('when every trial fails, the sweep stops early and says why', async () => {
  write('broken.js', 'export default () => { throw new Error("no GPU") }')
  const { state, reason, trials } = await sweep('broken', { module: 'broken.js' }, X, {
    trials: 500,
  })
  expect([state, reason]).toEqual(['failed', expect.stringMatching(/every trial failed.*no GPU/)])
  expect(trials.failed).toBe(12)
})

test.each([1, 3])('a dozen failures end a run on %i threads, whatever follows', async (workers) => {
  write('late.js', 'export default (_, { trial }) => (trial < 12 ? NaN : 1)')
  const search = { trials: 20, sampler: 'random' }
  const attempt = () => sweep(`late${workers}`, { module: 'late.js' }, X, search, { workers })
  expect((await attempt()).trials).toEqual({ complete: 0, pruned: 0, failed: 12 })
  expect((await attempt()).trials).toEqual({ complete: 8, pruned: 0, failed: 12 })
})

test('a tie on the first objective goes by the next, wherever that puts the winner', async () => {
  // Trial 0 is beaten by all. The others trade `b` for `c`, and so share the first front.
  const scores = (trial) => ({ a: 1, b: trial, c: trial === 0 ? 99 : trial })
  write('tie.js', `export default (_, { trial }) => (${scores})(trial)`)
  const file = write('tie.yaml', {
    code: { module: 'tie.js' },
    params: X,
    objective: [{ minimize: 'a' }, { maximize: 'b' }, { minimize: 'c' }],
    search: { trials: 12 },
  })
  const leaders = []
  const onProgress = ({ best }) => leaders.push(best?.number)
  const { best } = await run(file, { store, workers: 1, onProgress })
  expect([best.number, best.pareto_rank, leaders.at(-1)]).toEqual([11, 1, 11])

  const direction = { a: 'minimize', b: 'maximize', c: 'minimize' }
  const study = createStudy({ space: X, direction })
  expect((await study.optimize((_, { number }) => scores(number), { trials: 12 })).number).toBe(11)
})

test('a metric and a parameter of one name keep their own order and their own columns', async () => {
  write('clash.js', 'export default ({ r2 }) => ({ loss: r2 === 3 ? NaN : r2, r2: r2 / 10 })')
  await sweep('clash', { module: 'clash.js' }, { r2: { int: [1, 3] } })
  const { trials } = await leaderboard('clash', { store, by: 'metrics.r2' })
  expect(trials.map(({ params }) => params.r2)).toEqual([2, 1, 3])
  const { stdout } = await foldwise('leaderboard', 'clash', '--format', 'csv')
  const { data } = Papa.parse(stdout.trim(), { header: true })
  expect(data.map((row) => [row.r2, row['params.r2']])).toEqual([
    ['0.1', '1'],
    ['0.2', '2'],
    ['', '3'],
  ])
})

test('a distribution inside a choice is refused, and not handed over as a value', async () => {
  const params = { solver: { choice: ['exact', { name: 'sgd', rate: { float: [0, 1] } }] } }
  write('any.js', 'export default () => 1')
  await expect(sweep('nested', { module: 'any.js' }, params)).rejects.toThrow(
    /nested.yaml:8:9 a choice holds plain values/,
  )
})

test('a sweep of a later Foldwise is not run again, since its keys may be unknown', async () => {
  write('any.js', 'export default () => 1')
  await sweep('later', { module: 'any.js' }, X, { trials: 1 })
  await withStore({ store }, async (opened) => {
    const stored = await findSweep(opened, 'later')
    const [major, minor] = stored.version.split('.').map(Number)
    const reopenAs = (version) => reopen(opened, { ...stored, version })
    await expect(reopenAs(`${major}.${minor + 10}.0`)).rejects.toThrow(/later@1 .* upgrade/)
    await expect(reopenAs(`${major}.${minor}.99`)).resolves.toBeDefined()
  })
})

test('a command gets its parameters with no shell, and gives back metrics and files', async () => {
  const hostile = '$(touch pwned); `touch pwned` "x"'
  write(
    'echo.cjs',
    `
    const same = process.argv[2] === '--word=' + JSON.parse(process.env.FOLDWISE_PARAMS).word
    require('fs').writeFileSync(process.env.FOLDWISE_ARTIFACTS + '/word.txt', process.argv[2])
    console.log('training…\\n' + JSON.stringify({ loss: same ? 0 : 1, extra: 7 }))`,
  )
  const { best } = await sweep(
    'echo',
    { command: [process.execPath, 'echo.cjs', '--word={word}'] },
    { word: { choice: [hostile] } },
  )
  expect(best.metrics).toEqual({ loss: 0, extra: 7 })
  expect(existsSync(join(folder, 'pwned'))).toBe(false)
  expect((await showTrial('echo', 0, { store })).artifacts).toEqual([
    { name: 'word.txt', size: 7 + hostile.length },
  ])
})

test('a parameter inside a longer argument, which a shell could read, is refused', async () => {
  await expect(sweep('shell', { command: ['sh', '-c', 'echo {x}'] }, X)).rejects.toThrow(
    /argument of its own/,
  )
})

test("a time limit ends a command's whole process tree", async () => {
  write(
    'hang.cjs',
    `
    const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e3)'], { detached: true })
    require('fs').writeFileSync('grandchild.pid', String(child.pid))`,
  )
  const { top } = await sweep('hang', { command: [process.execPath, 'hang.cjs'] }, X, {
    trials: 1,
    trial_timeout: '3s',
  })
  expect(top[0].failure.cause).toMatch(/time limit/)
  const pid = Number(readFileSync(join(folder, 'grandchild.pid'), 'utf8'))
  await until(() => {
    try {
      return !process.kill(pid, 0)
    } catch {
      return true
    }
  })
})

test('a sweep that runs out of time keeps what it has, and can be continued', async () => {
  write(
    'wait.js',
    'export default async ({ x }) => { await new Promise((done) => setTimeout(done, 100)); return x }',
  )
  const cut = await sweep('timed', { module: 'wait.js' }, X, { trials: 30, timeout: '600ms' })
  expect([cut.state, cut.trials.complete < 30]).toEqual(['stopped', true])
  expect((await sweep('timed', { module: 'wait.js' }, X, { trials: 30 })).trials.complete).toBe(30)
})
