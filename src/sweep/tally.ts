import { roundUp } from '../base/vectors.ts'
import type { Problem, Trial } from '../evaluate/problem.ts'
import type { Finished } from '../evaluate/trial.ts'
import { compareLexically } from '../search/pareto.ts'
import type { Outcome } from '../search/search.ts'
import { countEnded } from '../store/sweeps/sweep.ts'
import { canWin } from '../store/trials/trial.ts'

/** How far a running sweep has come. */
export interface Progress {
  readonly done: number
  readonly total: number
  readonly pruned: number
  readonly failed: number
  readonly objective: string
  readonly best?: { readonly number: number; readonly value: number }
  /** Absent until this run has finished a trial. */
  readonly secondsLeft?: number
}

interface Leader extends Trial {
  readonly value: number
  readonly losses: readonly number[]
  /** Of the folds that sent them, if this run computed them on this machine. */
  readonly predictions?: readonly Float64Array[]
}

/** Counts a sweep's results, and holds on to the best. */
export class Tally {
  leader?: Leader
  readonly #counts = { complete: 0, pruned: 0, failed: 0 }
  readonly #problem: Problem
  #start = { at: performance.now(), done: 0 }

  constructor(problem: Problem) {
    this.#problem = problem
  }

  /** What has been added until now came from earlier runs. */
  startClock(): void {
    this.#start = { at: performance.now(), done: this.#done() }
  }

  add({ number, params, result, predictions }: Trial & Finished, { losses }: Outcome): void {
    this.#counts[result.state]++
    if (!canWin(result)) return
    const { leader } = this
    if (leader && (compareLexically(losses, leader.losses) || number - leader.number) > 0) return
    this.leader = { number, params, value: result.values[0], losses, predictions }
  }

  /** Trials a second, in this run. */
  rate(): number {
    return (1000 * (this.#done() - this.#start.done)) / (1 + performance.now() - this.#start.at)
  }

  /**
   * How many trials the sweep may have. Until one succeeds, a run goes only to the end of its round
   * of `round` trials. That is a number and not a moment, so no count of threads changes it.
   */
  allowance(round: number): number {
    const { trials } = this.#problem.experiment.search
    if (this.#counts.failed < this.#done()) return trials
    return Math.min(trials, roundUp(this.#start.done + 1, round))
  }

  progress(): Progress {
    const { experiment, objectives } = this.#problem
    const { pruned, failed } = this.#counts
    const [done, total, rate] = [this.#done(), experiment.search.trials, this.rate()]
    return {
      done,
      total,
      pruned,
      failed,
      objective: objectives[0].name,
      best: this.leader && { number: this.leader.number, value: this.leader.value },
      secondsLeft: rate > 0 ? Math.max(0, total - done) / rate : undefined,
    }
  }

  #done(): number {
    return countEnded(this.#counts)
  }
}
