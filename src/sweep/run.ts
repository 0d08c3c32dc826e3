import { existsSync } from 'node:fs'
import { Threads } from '../queue/threads.ts'
import { wakeStore } from '../store/open.ts'
import type { SweepSummary } from './summary.ts'
import type { Progress } from './tally.ts'
import { type QueueOptions, queueLocation } from './with-queue.ts'
import { storeLocation } from './with-store.ts'

export interface RunOptions extends QueueOptions {
  /** The total that the sweep should have, in the place of `search.trials`. */
  readonly trials?: number
  /** The number of threads, by default one for each core. With a queue they only judge the winner. */
  readonly workers?: number
  /** Assignments such as `seed=2`, applied to the file. */
  readonly set?: readonly string[]
  /** Stops the run. Nothing is lost, and the next run continues the sweep. */
  readonly signal?: AbortSignal
  /** How long the store or the queue may be away before the run ends. By default 60. */
  readonly outageSeconds?: number
  onProgress?(progress: Progress): void
  onNotice?(notice: string): void
}

/** Runs an experiment file's sweep, or continues it, until it has the asked number of trials. */
export async function run(file: string, options: RunOptions = {}): Promise<SweepSummary> {
  // The store and the threads start while the rest of our code loads. A mistyped path leaves no store.
  const waking = existsSync(file) && !queueLocation(options) && wakeStore(storeLocation(options))
  const threads = new Threads(options.workers)
  try {
    const { conduct } = await import('./conduct.ts')
    return await conduct(file, threads, options)
  } finally {
    await Promise.all([threads.close(), waking])
  }
}
