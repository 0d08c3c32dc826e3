import { setTimeout as sleep } from 'node:timers/promises'
import { sum } from '../../src/base/moments.ts'
import { Random } from '../../src/base/random.ts'
import type { Finished } from '../../src/evaluate/trial.ts'
import type { Job, Queue, Watch } from '../../src/queue/queue.ts'
import { parseAddress } from '../../src/queue/redis/address.ts'
import { Connection } from '../../src/queue/redis/connection.ts'
import { Consumer } from '../../src/queue/redis/consumer.ts'
import { openStore } from '../../src/store/open.ts'
import { exchangeOf } from '../../src/sweep/with-queue.ts'
import { bowl } from '../bowl.ts'
import { type Rig, type Row, span } from './rig.ts'

const TRIALS = 10_000
const WORKERS = 32
const THREADS = 8
const PARALLEL = 768
const SHORTEST_MS = 200
const LONGEST_MS = 10 * SHORTEST_MS

/** A worker's threads, which sleep in the place of computing. All else is real. */
class Sleepers implements Queue {
  readonly size = THREADS
  spare = THREADS

  async run({ number, params }: Job, watch: Watch): Promise<Finished> {
    const startedAt = Date.now()
    if (--this.spare < 0) throw new Error('a worker took more trials than it has threads')
    await sleep(SHORTEST_MS + (LONGEST_MS - SHORTEST_MS) * new Random(1, number).float())
    this.spare++
    const finishedAt = Date.now()
    watch.onWork?.(finishedAt - startedAt)
    const loss = sum(Object.values(params).map((value) => Number(value) ** 2))
    const scores = { values: [loss], violation: 0, metrics: { loss }, folds: [{ loss }] }
    return { result: { state: 'complete', ...scores, worker: 'simulated', startedAt, finishedAt } }
  }

  slots(): number {
    return THREADS
  }

  async close(): Promise<void> {}
}

/** How busy one coordinator, with the default sampler, keeps a large cluster. */
export async function manySlots(rig: Rig, scale: number): Promise<Row[]> {
  const url = await rig.postgres.createDatabase()
  const store = await openStore(url)
  const workers = []
  try {
    while (workers.length < WORKERS) {
      const connection = await Connection.open(parseAddress(rig.redis.url))
      const sleepers = new Sleepers()
      const consumer = await Consumer.open(await exchangeOf(connection, store), {
        capacity: sleepers,
        open: async () => sleepers,
      })
      workers.push({ connection, consumer })
    }
    const search = { trials: Math.ceil(scale * TRIALS), parallel: PARALLEL }
    const { trials } = await rig.sweep(url, bowl(rig.folder, search))
    const slots = WORKERS * THREADS
    const busy = sum(trials.map(({ start, end }) => end - start)) / (slots * span(trials))
    return [
      {
        name: `${search.trials} trials of ${SHORTEST_MS} to ${LONGEST_MS} ms on ${slots} simulated slots, \`parallel: ${PARALLEL}\``,
        measured: `${span(trials).toFixed(1)} s, from first start to last end`,
        result: `${(100 * busy).toFixed(1)}% busy`,
        target: 'at least 90%',
        met: busy >= 0.9,
      },
    ]
  } finally {
    for (const { connection, consumer } of workers) {
      await consumer.close()
      connection.close()
    }
    await store.close()
  }
}
