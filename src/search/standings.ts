import { mean } from '../base/moments.ts'
import type { Point } from './domain.ts'
import { gapToLeaders } from './pruning.ts'
import type { Outcome } from './search.ts'

const MOST_ELITE = 64
const MOST_LEADERS = 5

/** A trial that has ended, as the samplers see it. */
export interface Observation {
  readonly number: number
  readonly point: Point
  /** For a pruned trial, an estimate of its loss over all folds. */
  readonly losses: readonly number[]
  /** 0 for a trial that kept its constraints, infinity for one that failed. */
  readonly violation: number
  readonly pruned: boolean
}

interface Leader extends Outcome {
  readonly point: Point
}

/** The best trials so far, kept up in a time that does not grow with their number. */
export class Standings {
  /** With one objective the best feasible trials, in order; with several, the Pareto front. */
  elite: Observation[] = []
  /** The best trials that ran all their folds, in order. */
  readonly leaders: Leader[] = []
  /** The number of outcomes since the best, or the front, last improved. */
  sinceImprovement = 0
  /** The lowest loss of a complete, feasible trial. */
  #best = Infinity

  constructor(
    readonly objectives: number,
    readonly folds: number,
  ) {}

  add(number: number, point: Point, outcome: Outcome): Observation {
    const pruned = outcome.state === 'pruned'
    const losses = pruned ? this.#estimate(outcome) : outcome.losses
    const scored = outcome.state !== 'failed' && losses.length > 0 && losses.every(Number.isFinite)
    const violation = scored && outcome.violation >= 0 ? outcome.violation : Infinity
    const observation = { number, point, losses, violation, pruned }
    this.sinceImprovement++
    if (violation > 0) return observation
    if (this.objectives === 1) insert(this.elite, observation, MOST_ELITE)
    if (pruned) return observation
    if (this.objectives === 1) this.#joinLeaders(point, outcome)
    else this.#joinFront(observation)
    return observation
  }

  /**
   * The first folds may be easy ones, so a pruned trial is placed by its gap to the leaders on
   * them, and never ahead of the best complete trial.
   */
  #estimate({ losses, folds }: Outcome): readonly number[] {
    if (this.#best === Infinity || losses.length === 0) return losses
    const level = mean(this.leaders.map((leader) => leader.losses[0]))
    const theirs = this.leaders.map((leader) => leader.folds)
    const estimate = level + gapToLeaders(theirs, folds)
    return [Math.max(this.#best, Number.isNaN(estimate) ? losses[0] : estimate)]
  }

  #joinLeaders(point: Point, outcome: Outcome): void {
    if (outcome.losses[0] < this.#best) {
      this.#best = outcome.losses[0]
      this.sinceImprovement = 0
    }
    // Copies of one leader, such as models that all predict the majority, would show no variation.
    const copies = ({ folds }: Outcome): boolean =>
      folds.every((loss, fold) => Object.is(loss + 0, outcome.folds[fold] + 0))
    if (this.folds > 1 && outcome.folds.length === this.folds && !this.leaders.some(copies))
      insert(this.leaders, { ...outcome, point }, MOST_LEADERS)
  }

  #joinFront(entrant: Observation): void {
    if (this.elite.some((member) => asGood(member, entrant))) return
    this.sinceImprovement = 0
    this.elite = this.elite.filter((member) => !asGood(entrant, member))
    this.elite.push(entrant)
    if (this.elite.length > MOST_ELITE) this.elite.splice(mostCrowded(this.elite), 1)
  }
}

function asGood(a: Observation, b: Observation): boolean {
  return a.losses.every((loss, objective) => loss <= b.losses[objective])
}

/** Puts `entrant` after all that are as good, and keeps the best `most`. */
function insert<Entry extends Pick<Outcome, 'losses'>>(
  list: Entry[],
  entrant: Entry,
  most: number,
): void {
  const place = list.findLastIndex(({ losses }) => losses[0] <= entrant.losses[0]) + 1
  list.splice(place, 0, entrant)
  if (list.length > most) list.pop()
}

/** The member whose neighbours are nearest, by NSGA-II's crowding distance. */
function mostCrowded(front: readonly Observation[]): number {
  const room = front.map(() => 0)
  for (let objective = 0; objective < front[0].losses.length; objective++) {
    const losses = front.map((member) => member.losses[objective])
    const order = front.map((_, member) => member).sort((a, b) => losses[a] - losses[b])
    const sorted = order.map((member) => losses[member])
    const span = sorted[sorted.length - 1] - sorted[0] || 1
    order.forEach((member, place) => {
      room[member] += ((sorted[place + 1] ?? Infinity) - (sorted[place - 1] ?? -Infinity)) / span
    })
  }
  return room.indexOf(Math.min(...room))
}
