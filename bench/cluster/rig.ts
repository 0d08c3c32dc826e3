import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import pg from 'pg'
import { stringify } from 'yaml'
import { packageFile } from '../../src/base/package.ts'
import { type Postgres, startPostgres } from '../../test/services/postgres.ts'
import { type Redis, startRedis } from '../../test/services/redis.ts'

export interface Row {
  readonly name: string
  readonly measured: string
  readonly result: string
  readonly target: string
  readonly met: boolean
}

export interface Swept {
  /** Of the whole `foldwise run`. */
  readonly seconds: number
  /** When each trial ran, in seconds, by number. */
  readonly trials: readonly { readonly start: number; readonly end: number }[]
}

const CLI = packageFile('dist/cli.js')

/** The servers, and a folder for experiments. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'foldwise-bench-'))

  private constructor(
    readonly postgres: Postgres,
    readonly redis: Redis,
  ) {}

  /** Postgres flushes every commit, as it does by default. */
  static async start(): Promise<Rig> {
    return new Rig(await startPostgres({ fsync: 'on' }), await startRedis())
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text)
  }

  /** Runs an experiment in a new store, on worker processes with these numbers of threads. */
  async sweepOn(threads: readonly number[], experiment: object): Promise<Swept> {
    const store = await this.postgres.createDatabase()
    const workers = threads.map((count) =>
      spawn(process.execPath, [CLI, 'worker', '--allow-code', '--workers', String(count)], {
        env: this.#env(store),
        stdio: ['ignore', 'ignore', 'pipe'],
      }),
    )
    const closed = workers.map((worker) => once(worker, 'close'))
    try {
      const greetings = await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')))
      const complaint = greetings.map(String).find((line) => !line.startsWith('listening'))
      if (complaint) throw new Error(complaint)
      return await this.sweep(store, experiment)
    } finally {
      for (const worker of workers) worker.kill('SIGTERM')
      await Promise.all(closed)
    }
  }

  /** Runs an experiment on whatever workers serve the store. */
  async sweep(store: string, experiment: object): Promise<Swept> {
    this.write('sweep.yaml', stringify(experiment))
    const start = performance.now()
    await promisify(execFile)(process.execPath, [CLI, 'run', 'sweep.yaml'], {
      cwd: this.folder,
      env: this.#env(store),
    })
    const seconds = (performance.now() - start) / 1000
    const client = new pg.Client(store)
    await client.connect()
    const { rows } = await client
      .query(
        `SELECT state, date_part('epoch', started_at) AS start, date_part('epoch', finished_at) AS end
         FROM foldwise.trials ORDER BY number`,
      )
      .finally(() => client.end())
    if (rows.some(({ state }) => state !== 'complete')) throw new Error('a trial is not complete')
    return { seconds, trials: rows }
  }

  async close(): Promise<void> {
    await Promise.all([this.postgres.close(), this.redis.close()])
    rmSync(this.folder, { recursive: true })
  }

  #env(store: string): NodeJS.ProcessEnv {
    return { ...process.env, FOLDWISE_STORE: store, FOLDWISE_QUEUE: this.redis.url }
  }
}

/** From the first trial's start to the last one's end. */
export function span(trials: Swept['trials']): number {
  const last = Math.max(...trials.map(({ end }) => end))
  return last - Math.min(...trials.map(({ start }) => start))
}
