import { once } from 'node:events'
import { get } from 'node:http'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { putArtifacts } from '../../src/store/blobs/artifacts.ts'
import { openStore } from '../../src/store/open.ts'
import type { Store } from '../../src/store/store.ts'
import { saveProgress } from '../../src/store/trials/progress.ts'
import { saveTrials } from '../../src/store/trials/save.ts'
import { recordHeartbeat } from '../../src/store/workers.ts'
import { NO_SETUP } from '../../src/sweep/definition.ts'
import { type Dashboard, dashboard } from '../../src/web/dashboard.ts'
import { checkExposure } from '../../src/web/server/guards.ts'
import { project, until } from '../project.ts'
import { result, runningSweep } from '../store/samples.ts'

const TOKEN = 'a-token-of-sixteen-or-more'
const { store: location, start } = project()
let store: Store
let served: Dashboard

const api = async (path) => (await fetch(`${served.url}api/${path}`)).json()
const sweepOf = (name, trials) =>
  runningSweep(store, trials, { name, setup: NO_SETUP, experiment: { code: {} } })

beforeAll(async () => {
  store = await openStore(location)
  served = await dashboard({ store: location, port: 0 })
})
afterAll(async () => {
  await served.close()
  await store.close()
})

test.each([
  ['localhost:9000', 200],
  ['[::1]:80', 200],
  ['example.test', 403],
  ['127.0.0.1.example.test', 403],
  ['localhost.example.test', 403],
])('a request to our own port with the Host %s gets %i', async (host, status) => {
  const [response] = await once(get(`${served.url}api/sweeps`, { headers: { host } }), 'response')
  expect(response.resume().statusCode).toBe(status)
})

test('it listens on loopback, and any other address needs a long token', () => {
  expect(served.url).toMatch(/^http:\/\/127\.0\.0\.1:/)
  for (const host of ['0.0.0.0', '::', '', 'example.test']) {
    expect(() => checkExposure(host)).toThrow('needs a token')
    expect(() => checkExposure(host, 'short')).toThrow('at least 16')
    checkExposure(host, TOKEN)
  }
})

test('with a token, the command answers only to its holders, and Ctrl-C ends it', async () => {
  const { child, output, ended } = start(['dashboard', '--port', '0'], { FOLDWISE_TOKEN: TOKEN })
  const [url] = await until(() => /^http\S+(?=\n)/.exec(output.stdout))
  const status = async (path, headers = {}) => (await fetch(url + path, { headers })).status
  expect(await status('')).toBe(401)
  expect(await status('?token=wrong')).toBe(401)
  expect(await status('api/sweeps', { authorization: `Bearer ${TOKEN}x` })).toBe(401)
  expect(await status('api/sweeps', { authorization: `Bearer ${TOKEN}` })).toBe(200)

  const { headers } = await fetch(`${url}?token=${TOKEN}`, { redirect: 'manual' })
  expect(headers.get('location')).toBe('./')
  expect(headers.get('set-cookie')).toContain('HttpOnly')
  expect(await status('api/sweeps', { cookie: headers.get('set-cookie').split(';')[0] })).toBe(200)

  child.kill('SIGINT')
  const { code, stdout, stderr } = await ended
  expect(code).toBe(0)
  expect(stdout + stderr).not.toContain(TOKEN)
})

test('a port that is in use is bad input', async () => {
  const port = Number(new URL(served.url).port)
  await expect(dashboard({ store: location, port })).rejects.toThrow(`port ${port} is in use`)
})

test("the page may run only its own script, and another site's form cannot start work", async () => {
  const policy = (await fetch(served.url)).headers.get('content-security-policy')
  expect(policy).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+'; .*frame-ancestors 'none'$/,
  )
  const posted = await fetch(`${served.url}api/diagnostics?sweep=any&trial=0`, {
    method: 'POST',
    headers: { origin: 'https://example.test' },
    body: new URLSearchParams(),
  })
  expect(posted.status).toBe(403)
})

test('a bad query is named', async () => {
  const response = await fetch(`${served.url}api/trial?sweep=any&trial=-1`)
  expect(response.status).toBe(400)
  expect(await response.json()).toEqual({ error: 'trial: expected a whole number' })
})

test("a file of the user's code is an attachment with a plain name, whatever it holds", async () => {
  const { lease } = await sweepOf('files', [[{}, result(1)]])
  const name = '../"é\r\n<p>.html'
  const bytes = new TextEncoder().encode('<p>hello')
  await putArtifacts(store, lease, [{ trial: 0, name, mediaType: 'text/html', bytes }])
  const response = await fetch(
    `${served.url}api/artifact?sweep=files&trial=0&name=${encodeURIComponent(name)}`,
  )
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': "attachment; filename*=UTF-8''_._%C3%A9_p_.html",
    'x-content-type-options': 'nosniff',
  })
  expect(await response.text()).toBe('<p>hello')
})

test('a trial that ends late is not missed, and shows its losses until then', async () => {
  const { lease } = await sweepOf('late', [[{}, result(0.1)]])
  const proposals = [1, 2].map((number) => ({ number, params: {} }))
  await saveTrials(store, lease, { proposals, results: [{ number: 2, result: result(0.2) }] })
  await saveProgress(store, lease, { number: 1, curves: { fold: 2, curves: { training: [5, 4] } } })
  expect((await api('history?sweep=late')).next).toBe(1)
  expect(await api('running?sweep=late')).toEqual([
    { number: 1, fold: 2, curves: [{ name: 'training', x: [1, 2], y: [5, 4] }] },
  ])

  await saveTrials(store, lease, { proposals: [], results: [{ number: 1, result: result(0.3) }] })
  expect(await api('history?sweep=late&from=1')).toMatchObject({
    next: 3,
    points: [{ number: 1 }, { number: 2 }],
  })
})

test('a long history is thinned, but keeps every record', async () => {
  const scoreOf = (number) => (number % 397 === 0 ? number : -1 - (number % 50))
  const trials = Array.from({ length: 3200 }, (_, number) => [{}, result(scoreOf(number))])
  await sweepOf('long', trials)
  const { points, stride } = await api('history?sweep=long')
  const numbers = points.map(({ number }) => number)
  expect(stride).toBe(4)
  expect(numbers.length).toBeGreaterThan(700)
  expect(numbers.length).toBeLessThan(950)
  expect(numbers.filter((number) => number % 397 === 0)).toHaveLength(9)
  expect(await api('leaderboard?sweep=long&where=accuracy>0&top=1&offset=1')).toMatchObject({
    total: 8,
    trials: [{ number: 7 * 397 }],
  })
})

test('workers are listed', async () => {
  const worker = { host: 'node', pid: 7, busy: 3, load: 1.5, version: '0.1.0' }
  await recordHeartbeat(store, { id: 'one', threads: 8, ...worker })
  expect(await api('workers')).toMatchObject([worker])
})
