import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { brotliDecompressSync, gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { cancel, remove } from '../../src/sweep/cancel.ts'
import { dump, restore } from '../../src/sweep/dump.ts'
import { leaderboard } from '../../src/sweep/queries.ts'
import { status } from '../../src/sweep/status.ts'
import { worker } from '../../src/sweep/worker.ts'
import { until } from '../project.ts'
import { freePort } from '../services/postgres.ts'
import { startRedis } from '../services/redis.ts'
import { cluster, hasServers, sql, TABLE_SWEEP, untilRow } from './cluster.ts'

const PLAIN = { 'sweep.yaml': { ...TABLE_SWEEP, search: { trials: 3 } } }
const codeSweep = (code) => ({
  name: 'sweep',
  code,
  params: { x: { float: [0, 1] } },
  objective: { minimize: 'loss' },
  search: { trials: 2 },
})

describe.skipIf(!hasServers).concurrent('on a cluster', () => {
  const { servers, site, user } = cluster()

  test('status shows a running sweep, cancel stops it and its trial, and delete removes it', async () => {
    const here = await site()
    const leave = here.work()
    const running = here.run()
    await here.held()
    await untilRow(here.store, 'SELECT FROM foldwise.workers WHERE busy = 1')
    await untilRow(
      here.store,
      `SELECT FROM foldwise.trials WHERE state = 'pending' HAVING count(*) = 4`,
    )
    const { stdout } = await here.start(['status']).ended
    expect(stdout).toMatch(/sweep@1 +running +\d+\/24 +0 +4 +3 +1 +\S+:\d+\n/)
    expect(stdout).toContain('queue: 3 waiting, 1 running')
    expect(stdout).toMatch(new RegExp(`:${process.pid} +alive +1/1 +[\\d.]+ +\\d+ s ago`))
    await expect(remove('sweep', here.where)).rejects.toThrow('sweep@1 is running; cancel it')

    expect((await here.start(['cancel', 'sweep']).ended).stdout).toMatch(/^cancelled sweep@1/)
    expect(await running).toMatchObject({ state: 'cancelled' })
    await untilRow(here.store, 'SELECT FROM foldwise.workers WHERE busy = 0')
    expect(await here.keys()).toEqual([])

    expect((await here.start(['delete', 'sweep']).ended).stdout).toMatch(/^deleted sweep@1/)
    expect(await sql(here.store, 'SELECT FROM foldwise.blob')).toEqual([])
    await expect(cancel('sweep', here.where)).rejects.toThrow('there is no sweep')
    await leave()
  })

  test('a worker fetches a data set once for all sweeps, which keep it until the last is deleted', async () => {
    const here = await site({ files: PLAIN })
    const leave = here.work({ allowCode: false })
    await here.run()
    // A second fetch would find the bytes damaged.
    await sql(here.store, `UPDATE foldwise.chunk SET bytes = 'x'`)
    expect(await here.run({ set: ['seed=2'] })).toMatchObject({
      sweep: 'sweep@2',
      state: 'finished',
    })
    await leave()
    const [{ hash }] = await sql(here.store, 'SELECT data_hash AS hash FROM foldwise.sweeps')
    const kept = () => sql(here.store, 'SELECT FROM foldwise.blob WHERE hash = $1', [hash])
    await remove('sweep@1', here.where)
    expect(await kept()).toHaveLength(1)
    await remove('sweep@2', here.where)
    expect(await kept()).toHaveLength(0)
  })

  test('a worker goes on serving a store that was dropped and made anew', async () => {
    const here = await site({ files: PLAIN })
    const leave = here.work()
    await here.heard(/^listening/)
    // Postgres may end this statement, and not a heartbeat, to resolve a deadlock between them.
    await until(() => sql(here.store, 'DROP SCHEMA foldwise CASCADE').catch(() => false))
    expect(await here.run()).toMatchObject({ state: 'finished' })
    await leave()
  })

  test('own code runs only on a worker that allows it and has the same files', async () => {
    const module = (name) => `
      import { writeFileSync } from 'node:fs'
      export default ({ x }, { artifacts }) => {
        writeFileSync(artifacts + '/from', import.meta.url.split('/').at(-2))
        return x // ${name}
      }`
    const here = await site({
      files: {
        'sweep.yaml': codeSweep({ module: 'own.mjs' }),
        'own.mjs': module('same'),
        'copy/own.mjs': module('same'),
        'stale/own.mjs': module('older'),
      },
    })
    const leaving = [false, join(here.folder, 'stale')].map((allowCode) => here.work({ allowCode }))
    const running = here.run()
    await here.heard(/^worker \S+ declines this sweep: .* without --allow-code/)
    await here.heard(/^declining sweep@1: .*own.mjs differs from the file/)
    await here.heard(/^no worker that is listening can run this sweep/)
    await untilRow(here.store, 'SELECT FROM foldwise.workers HAVING count(note) = 2')
    expect((await status(here.where)).queue).toEqual({ waiting: 2, running: 0 })

    leaving.push(here.work({ allowCode: join(here.folder, 'copy') }))
    expect((await running).trials).toEqual({ complete: 2, pruned: 0, failed: 0 })
    const stored = await sql(
      here.store,
      'SELECT bytes FROM foldwise.artifact JOIN foldwise.chunk USING (hash)',
    )
    expect(stored.map(({ bytes }) => String(brotliDecompressSync(bytes)))).toEqual(['copy', 'copy'])
    await Promise.all(leaving.map((leave) => leave()))
  })

  test("a worker that lacks a command's program declines, and fails no trial", async () => {
    const here = await site({ files: { 'sweep.yaml': codeSweep({ command: ['not-installed'] }) } })
    const leave = here.work()
    const stop = new AbortController()
    const running = here.run({ signal: stop.signal })
    await here.heard(
      /declines this sweep: the program not-installed is not on the worker's machine/,
    )
    stop.abort()
    expect((await running).trials.failed).toBe(0)
    await leave()
  })

  test('a worker of another results version declines, and leaves the jobs to one that can run them', async () => {
    const here = await site({ files: PLAIN })
    here.write(
      'hooks.mjs',
      `export async function load(url, context, next) {
        const module = await next(url, context)
        if (!url.includes('/dist/chunks/')) return module
        return { ...module, source: String(module.source).replace(/(?<=RESULTS_VERSION ?= ?)\\d+/, '-1') }
      }`,
    )
    const register = `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url)`
    const NODE_OPTIONS = `--import ${pathToFileURL(here.write('other-version.mjs', register))}`
    const other = here.start(['worker', '--workers', '1'], { NODE_OPTIONS })
    const running = here.run()
    await here.heard(/declines this sweep: .* whose results this version would not reproduce/)
    await until(() => other.output.stderr.includes('declining sweep@1'))
    const leave = here.work()
    await running
    const workers = await sql(here.store, 'SELECT DISTINCT worker FROM foldwise.trials')
    expect(workers).toEqual([{ worker: expect.stringMatching(`:${process.pid}$`) }])
    other.child.kill('SIGKILL')
    await leave()
  })

  test('TLS works, an unknown certificate is refused, and no password is shown or stored', async () => {
    const redis = await startRedis({ tls: true })
    const here = await site({ redis, files: PLAIN })
    await expect(status(here.where)).rejects.toThrow(/cannot reach the queue .*self.signed/)
    const queue = `${redis.url}/2?ca=${redis.certificate}`
    const remote = here.start(['worker', '--workers', '1', '--store', here.store, '--queue', queue])
    expect(await here.run({ queue })).toMatchObject({ state: 'finished' })
    const title = `/proc/${remote.child.pid}/cmdline`
    const seen = [existsSync(title) ? readFileSync(title, 'utf8') : '']
    await redis.close()
    await until(() => remote.output.stderr.includes('cannot reach the queue'))
    remote.child.kill('SIGTERM')
    const { code, stderr } = await remote.ended
    expect(code).toBe(0)
    await dump(join(here.folder, 'all.gz'), here.where)
    seen.push(
      stderr,
      ...here.notices,
      String(gunzipSync(readFileSync(join(here.folder, 'all.gz')))),
    )
    expect(`${redis.password} ${servers.postgres.password}`).toMatch(/sesame.* .*sesame/)
    expect(seen.filter((text) => text.includes('sesame'))).toEqual([])
  })

  test('a queue that is out of reach is an error of one line, before any sweep is made', async () => {
    const here = await site({ files: PLAIN })
    const mute = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1')
    await once(mute, 'listening')
    const at = (port) => `redis://:sesame@127.0.0.1:${port}`
    const cases = [
      [at(await freePort()), 'ECONNREFUSED'],
      [at(mute.address().port), 'it does not answer'],
      [at(new URL(servers.redis.url).port), 'WRONGPASS'],
      [`${servers.redis.url}/99`, 'out of range'],
    ]
    await Promise.all(
      cases.map(async ([queue, cause]) => {
        const { message } = await here.run({ queue }).catch((error) => error)
        expect(message).toMatch(new RegExp(`^cannot reach the queue at redis://127.*${cause}.*$`))
        expect(message).not.toContain('sesame')
      }),
    )
    mute.close()
    await expect(here.trials()).rejects.toThrow('there is no store')
  })

  test('a worker ends with one line if the store is out of reach, and needs a queue and a server', async () => {
    const store = `postgres://user:sesame@127.0.0.1:${await freePort()}/none`
    const queue = servers.redis.url
    expect(
      await user.foldwise('worker', '--workers', '1', '--store', store, '--queue', queue),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: cannot reach the store at postgres:\/\/user@127.*\n$/),
    })
    await expect(worker({ store, queue: '' })).rejects.toThrow('a worker needs --queue')
    await expect(worker({ store: user.store, queue })).rejects.toThrow(
      'a queue needs a Postgres server',
    )
    expect(existsSync(user.store)).toBe(false)
  })

  test('dump and restore move a store from a server to a folder and back, by file and by pipe', async () => {
    const [here, back] = [await site({ files: PLAIN }), await site()]
    await here.run({ queue: '' })
    const [file, store] = [here.write('backup/all.gz', ''), join(here.folder, 'embedded')]
    await dump(file, here.where)
    expect((await here.start(['dump', '--out', file]).ended).code).toBe(0)
    expect(readdirSync(join(here.folder, 'backup'))).toEqual(['all.gz'])
    await expect(restore(`${file}.missing`, { store })).rejects.toThrow(/cannot read .*ENOENT/)
    expect(existsSync(store)).toBe(false)
    expect(await restore(file, { store })).toMatchObject({ sweep: 1, trial: 3 })

    const [from, to] = [here.start(['dump', '--store', store]), back.start(['restore'])]
    from.child.stdout
      .setEncoding('latin1')
      .on('data', (text) => to.child.stdin.write(text, 'latin1'))
    await from.ended
    to.child.stdin.end()
    expect(await to.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('trials: 3') })
    expect(await leaderboard('sweep', back.where)).toEqual(await leaderboard('sweep', here.where))
  })
})
