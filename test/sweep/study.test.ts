import { execFile } from 'node:child_process'
import { rmSync, symlinkSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/base/package.ts'
import { cancel, createStudy, leaderboard, StudyEnded, showTrial } from '../../src/index.ts'
import { project, tableCsv } from '../project.ts'

const { store, write } = project()
const BOWL = { space: { x: { float: [-5, 5] } }, direction: 'minimize', seed: 1 }
const bowl = ({ x }) => (x - 1) ** 2

test('ask and tell find the bottom of a bowl', async () => {
  const study = createStudy(BOWL)
  for (let count = 0; count < 40; count++) {
    const trial = await study.ask()
    await study.tell(trial, bowl(trial.params))
  }
  expect(study.best.value).toBeLessThan(0.01)
  expect(study.best.value).toBe(Math.min(...study.trials.map(({ value }) => value)))
})

test('a trial can be told only once, and a used-up space has no more to ask', async () => {
  const study = createStudy({ space: { on: { choice: [true] } }, direction: 'maximize' })
  const trial = await study.ask()
  expect(() => study.best).toThrow(/no complete trial/)
  await study.tell(trial, 1)
  await expect(study.tell(trial, 2)).rejects.toThrow(/told already/)
  await expect(study.ask()).rejects.toThrow(StudyEnded)
})

test('parallel trials give the same study, whichever ends first', async () => {
  const studied = async (delay) => {
    const study = createStudy({ ...BOWL, parallel: 4 })
    await study.optimize((params, { number }) => sleep(delay(number), bowl(params)), { trials: 30 })
    return study.trials
  }
  expect(await studied((number) => (number * 7) % 5)).toEqual(await studied(() => 0))
})

test('a throw fails its trial alone, and constraints decide the best', async () => {
  const study = createStudy({ ...BOWL, constraints: { size: { min: 2 } } })
  const best = await study.optimize(
    ({ x }) => {
      if (x < -3) throw new Error('too far')
      return { value: bowl({ x }), size: x }
    },
    { trials: 60 },
  )
  expect(best.params.x).toBeGreaterThanOrEqual(2)
  expect(best.params.x).toBeLessThan(2.5)
  for (const { params, failure } of study.trials)
    expect(failure).toBe(params.x < -3 ? 'too far' : undefined)
})

test('the front of two bowls lies between their centres', async () => {
  const study = createStudy({ ...BOWL, direction: { left: 'minimize', right: 'minimize' } })
  await study.optimize(({ x }) => ({ left: x ** 2, right: (x - 2) ** 2 }), { trials: 60 })
  expect(study.front.length).toBeGreaterThan(5)
  for (const { params } of study.front) expect(Math.abs(params.x - 1)).toBeLessThan(1.3)
})

test('a stored study shows on leaderboards, and continues as if it had never stopped', async () => {
  const first = createStudy({ ...BOWL, store, name: 'bowl' })
  await first.optimize(bowl, { trials: 8 })
  await first.ask()
  await first.close()
  await createStudy({ ...BOWL, store, name: 'bowl' }).optimize(bowl, { trials: 20 })

  const whole = createStudy(BOWL)
  await whole.optimize(bowl, { trials: 20 })
  const { trials } = await leaderboard('bowl', { store, by: 'number' })
  expect(trials.map(({ params, value }) => [params, value])).toEqual(
    whole.trials.map(({ params, value }) => [params, value]),
  )
})

test("a later release with other models goes on with a study and a sweep of one's own code", async () => {
  write('bowl.mjs', 'export default ({ x }) => ({ loss: x })')
  write('table.csv', tableCsv(60))
  const code = {
    code: { module: 'bowl.mjs' },
    params: { x: { float: [0, 1] } },
    objective: { minimize: 'loss' },
  }
  const table = {
    data: { path: 'table.csv' },
    target: { class: 'label' },
    models: { decision_tree: {} },
  }
  const experiments = Object.entries({ code, table }).map(([name, experiment]) =>
    write(`${name}.yaml`, { ...experiment, search: { trials: 1 } }),
  )
  const script = write(
    'release.mjs',
    `import { createStudy, run } from '${pathToFileURL(packageFile('dist/index.js'))}'
    const store = ${JSON.stringify(store)}
    const study = createStudy({ ...${JSON.stringify(BOWL)}, store, name: 'lasting' })
    const trial = await study.ask()
    await study.tell(trial, 1)
    console.log(trial.number)
    for (const file of ${JSON.stringify(experiments)}) {
      console.log((await run(file, { store, workers: 1 })).sweep)
    }`,
  )
  write(
    'hooks.mjs',
    `export async function load(url, context, next) {
      const module = await next(url, context)
      if (!url.includes('/dist/chunks/')) return module
      return { ...module, source: String(module.source).replace(/RESULTS_VERSION ?= ?/, '$&1+') }
    }`,
  )
  const later = write(
    'later.mjs',
    `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url)`,
  )
  const output = async (...flags) =>
    (await promisify(execFile)(process.execPath, [...flags, script])).stdout
  expect(await output()).toBe('0\ncode@1\ntable@1\n')
  expect(await output('--import', pathToFileURL(later).href)).toBe('1\ncode@1\ntable@2\n')
})

test('a result is in the store before the next trial begins', async () => {
  const states = []
  const objective = async (params, { number }) => {
    if (number > 0) states.push((await showTrial('steady', number - 1, { store })).state)
    return bowl(params)
  }
  await createStudy({ ...BOWL, store, name: 'steady' }).optimize(objective, { trials: 3 })
  expect(states).toEqual(['complete', 'complete'])
})

test('a cancelled study keeps the results of its running trials, and begins no other', async () => {
  const study = createStudy({ ...BOWL, store, name: 'halted', sampler: 'random', parallel: 2 })
  let cancelling: Promise<unknown> | undefined
  const objective = async (_, { number }) => {
    cancelling ??= cancel('halted', { store })
    await cancelling
    return sleep(50 * number, number)
  }
  await expect(study.optimize(objective, { trials: 9 })).rejects.toThrow('cancelled')
  const { trials } = await leaderboard('halted', { store })
  expect(trials.map(({ value }) => value)).toEqual([0, 1])
})

test('a study that could not reach its store tries again at the next ask', async () => {
  const blocker = write('later', 'a file where the store should be')
  const study = createStudy({ ...BOWL, store: blocker })
  await expect(study.ask()).rejects.toThrow()
  rmSync(blocker)
  symlinkSync(store, blocker)
  expect((await study.ask()).number).toBe(0)
  await study.close()
})

test('a result that is being told when the study closes is stored', async () => {
  const study = createStudy({ ...BOWL, store, name: 'hasty' })
  await Promise.all([study.tell(await study.ask(), 3), study.close()])
  expect((await leaderboard('hasty', { store })).trials).toMatchObject([{ value: 3 }])
})

test('a fault of the store that a script has handled is not thrown again at its exit', async () => {
  const script = write(
    'handled.mjs',
    `import { cancel, createStudy, remove } from '${pathToFileURL(packageFile('dist/index.js'))}'
    const options = ${JSON.stringify({ store })}
    const study = createStudy({ ...${JSON.stringify(BOWL)}, ...options, name: 'gone' })
    const trial = await study.ask()
    await cancel('gone', options)
    await remove('gone', options)
    await study.tell(trial, 1).catch(({ name }) => console.log(name))`,
  )
  const output = await promisify(execFile)(process.execPath, [script])
  expect(output).toEqual({ stdout: 'LeaseLostError\n', stderr: '' })
})

test('a bad space is refused with its key', () => {
  expect(() => createStudy({ ...BOWL, space: { x: { float: [5, -5] } } })).toThrow(
    /space.x.float.*reversed/,
  )
  expect(() => createStudy({ ...BOWL, direction: 'minimise' })).toThrow(/did you mean "minimize"/)
})

test('a key that a study would not heed is refused', async () => {
  const options = { space: { x: { float: [0, 1] } }, direction: 'minimize' }
  expect(() => createStudy({ ...options, timeout: '1s' })).toThrow('unknown key "timeout"')
  await expect(createStudy(options).optimize(({ x }) => x, { n_trials: 5 })).rejects.toThrow(
    'did you mean "trials"',
  )
})
