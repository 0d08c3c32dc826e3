import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import type { Params, Space } from '../../src/search/space.ts'
import { PYTHON } from '../python.ts'

export interface OptunaJob {
  readonly space: Space
  readonly seed: number
  readonly trials: number
  readonly multivariate: boolean
}

export interface OptunaRun {
  readonly losses: number[]
  /** Spent in asking for trials; the pipe and Python's start are left out. */
  readonly seconds: number
  readonly version: string
}

/** A Python process that runs Optuna's TPE on objectives that stay in this one. */
export class Optuna {
  readonly #python = spawn(PYTHON, [fileURLToPath(new URL('optuna_peer.py', import.meta.url))], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  readonly #lines = createInterface(this.#python.stdout)[Symbol.asyncIterator]()

  async run(job: OptunaJob, objective: (params: Params) => number): Promise<OptunaRun> {
    const losses: number[] = []
    let reply = await this.#exchange(job)
    while (losses.length < job.trials) {
      losses.push(objective(reply as Params))
      reply = await this.#exchange(losses.at(-1))
    }
    return { ...(reply as Omit<OptunaRun, 'losses'>), losses }
  }

  close(): void {
    this.#python.stdin.end()
  }

  async #exchange(message: unknown): Promise<unknown> {
    this.#python.stdin.write(`${JSON.stringify(message)}\n`)
    const { done, value } = await this.#lines.next()
    if (done) throw new Error('Python ended early; set FOLDWISE_PYTHON to one that has Optuna')
    return JSON.parse(value)
  }
}
