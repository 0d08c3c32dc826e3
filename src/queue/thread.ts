import { Worker } from 'node:worker_threads'
import { packageFile } from '../base/package.ts'
import type { Workload } from '../evaluate/problem.ts'
import type { Input, Operations, Output, ThreadTask } from './operations.ts'
import type { TrialProgress, Watch } from './queue.ts'

/** A thread answers a task with any number of reports, and then a result or an error. */
export type Answer = TrialProgress | { readonly result: unknown } | { readonly error: Error }

type Listener = Partial<Pick<Watch, 'signal' | 'onProgress'>>

/**
 * One worker thread, which does one task at a time and keeps its cache between them. A pool would
 * choose the thread for a task, and so have every thread prepare every fold.
 */
export class Thread {
  /** The tasks that are running or waiting. */
  load = 0
  #worker?: Worker
  #last: Promise<unknown> = Promise.resolve()
  #closed = false

  constructor() {
    this.#started()
  }

  /** Tasks run in order. One whose input is a promise keeps its place. */
  run<Name extends keyof Operations>(
    workload: Workload,
    name: Name,
    input: Input<Name> | Promise<Input<Name>>,
    listener: Listener = {},
  ): Promise<Output<Name>> {
    this.load++
    const { signal } = listener
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason)
      signal?.addEventListener('abort', abort)
      this.#last = this.#last
        .then(async () => this.#perform({ workload, name, input: await input }, listener))
        .finally(() => {
          signal?.removeEventListener('abort', abort)
          this.load--
        })
        .then((output) => resolve(output as Output<Name>), reject)
    })
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.#worker?.terminate()
  }

  #perform(task: ThreadTask, { signal, onProgress }: Listener): Promise<unknown> {
    signal?.throwIfAborted()
    if (this.#closed) throw new Error('the threads are closed')
    const worker = this.#started()
    return new Promise((resolve, reject) => {
      const hear = (answer: Answer): void => {
        if ('curves' in answer) onProgress?.(answer)
        else if ('error' in answer) end(reject, answer.error)
        else end(resolve, answer.result)
      }
      const fail = (error: Error): void => end(reject, error)
      const leave = (): void => fail(new Error('the thread ended'))
      // Training never yields, so only the end of its thread stops it. The next task starts another.
      const abort = (): void => {
        this.#worker = undefined
        worker.terminate()
        fail(signal?.reason)
      }
      const end = (settle: (value: unknown) => void, value: unknown): void => {
        worker.off('message', hear).off('error', fail).off('exit', leave)
        signal?.removeEventListener('abort', abort)
        settle(value)
      }
      worker.on('message', hear).on('error', fail).on('exit', leave).postMessage(task)
      signal?.addEventListener('abort', abort)
    })
  }

  #started(): Worker {
    if (this.#worker) return this.#worker
    const worker = new Worker(packageFile('dist/thread.js'), {
      // Flags such as --input-type describe the host's own script, and stop a thread from starting.
      execArgv: process.execArgv.filter((flag) => /^--cpu-prof($|-\w+=)/.test(flag)),
    })
    const forget = (): void => {
      if (this.#worker === worker) this.#worker = undefined
    }
    this.#worker = worker.on('error', forget).on('exit', forget)
    return worker
  }
}
