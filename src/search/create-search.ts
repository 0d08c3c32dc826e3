import { InputError } from '../base/input-error.ts'
import { mean } from '../base/moments.ts'
import { oncePer } from '../base/once-per.ts'
import { Random } from '../base/random.ts'
import { axisOf, bentAxisOf } from './axis.ts'
import { Domain, type Point } from './domain.ts'
import { Enumeration } from './enumeration.ts'
import { checkFirstTrial, completeTrial, withExactValues } from './first-trials.ts'
import { History } from './history.ts'
import { PointSet } from './point-set.ts'
import { exemptFromPruning, FEWEST_LEADERS, fewestInTime, marginFor } from './pruning.ts'
import { autoSampler } from './samplers/auto.ts'
import { gridSampler } from './samplers/grid.ts'
import type { Sampler, SamplerContext } from './samplers/sampler.ts'
import { tpeSampler } from './samplers/tpe.ts'
import type { Outcome, Proposal, PruningReference, Search, StopReason } from './search.ts'
import type { SearchSettings } from './settings.ts'
import { type Direction, lossOf, type Params, type Space } from './space.ts'
import { Standings } from './standings.ts'

export interface SearchOptions {
  readonly space: Space
  readonly settings: SearchSettings
  readonly seed: number
  /** One for each objective. */
  readonly directions: readonly Direction[]
  /** The number of folds of a complete trial, over all repeats; 0 or 1 where there are none. */
  readonly folds: number
  /** Set if the folds follow each other in time. */
  readonly foldsInTime?: boolean
  /** Set if the verdict needs trials that were not selected by their results, as with a backtest. */
  readonly fairSample?: boolean
  /** Tried after `settings.first`. They may come from another space: what does not fit is adapted. */
  readonly first?: readonly Params[]
  /** A trial's time in any unit, as a pure function. */
  readonly cost?: (params: Params) => number
  /** Gives one parameter set for all those that make the same trial. */
  readonly settle?: (params: Params) => Params
}

const SAMPLERS: Record<SearchSettings['sampler'], (context: SamplerContext) => Sampler> = {
  auto: autoSampler,
  tpe: tpeSampler,
  grid: gridSampler,
  // With no candidates, the search draws at random.
  random: () => () => [],
}

const DRAWS_FROM_DISTRIBUTIONS = 64

/** Throws an `InputError`, with a path from the file's root, if the settings do not fit the space. */
export function createSearch(options: SearchOptions): Search {
  return new WindowedSearch(options)
}

class WindowedSearch implements Search {
  readonly window: number
  readonly #options: SearchOptions
  readonly #domain: Domain
  readonly #enumeration: Enumeration
  readonly #history: History
  readonly #sampler: Sampler
  readonly #first: readonly Params[]
  readonly #prunes: boolean
  readonly #targetLosses: readonly number[]
  readonly #costAt = oncePer(
    (point: Point) => this.#options.cost?.(this.#domain.decode(point)) ?? 1,
  )
  readonly #taken = new PointSet()
  /** How many of the first trials have been candidates. */
  #offered = 0
  #reachedTarget = false

  constructor(options: SearchOptions) {
    const { settings, directions, folds, seed, cost, fairSample } = options
    const domain = new Domain(options.space, settings.sampler === 'auto' ? bentAxisOf : axisOf)
    for (const [index, params] of (settings.first ?? []).entries())
      checkFirstTrial(domain, params, index)
    this.#options = options
    this.#domain = domain
    this.#enumeration = new Enumeration(domain)
    this.#first = [...(settings.first ?? []), ...(options.first ?? [])]
    this.#targetLosses = targetLosses(options)
    // A trial that trails in the first objective may still lie on the Pareto front.
    this.#prunes = settings.pruner !== 'none' && folds > 1 && directions.length === 1
    const learns = settings.sampler !== 'random' && settings.sampler !== 'grid'
    const stops = settings.target !== undefined || settings.patience !== undefined
    this.window = learns || stops || this.#prunes ? settings.parallel : Infinity
    const standings = new Standings(directions.length, folds)
    // Trials that start before there are leaders run in full, and the opening's are dear ones.
    const hurries = this.#prunes && settings.pruner === 'eager' && !fairSample
    const vanguard = hurries ? FEWEST_LEADERS : 0
    this.#history = new History(this.window, vanguard, standings, (outcome) =>
      this.#checkTarget(outcome),
    )
    this.#sampler = SAMPLERS[settings.sampler]({
      domain,
      enumeration: this.#enumeration,
      history: this.#history,
      given: this.#first.length,
      seed,
      cost,
    })
  }

  ready(): boolean {
    return this.#history.ready()
  }

  propose(): Proposal | StopReason {
    this.#history.advance()
    if (this.#reachedTarget) return 'target'
    const { patience = Infinity } = this.#options.settings
    if (this.#history.standings.sinceImprovement >= patience) return 'patience'
    if (this.#taken.size >= this.#enumeration.size) return 'exhausted'
    const number = this.#history.length
    for (const candidate of this.#candidates(number)) {
      const params = this.#options.settle?.(candidate) ?? candidate
      // Only what is stored may steer the search, so the point is read back from the parameters.
      const point = this.#domain.encode(params)
      if (this.#taken.has(point)) continue
      this.#take(point)
      const reference = this.#referenceFor(number, point)
      return reference ? { params, reference } : { params }
    }
    return 'exhausted'
  }

  restore(params: Params): void {
    this.#take(this.#domain.encode(params))
  }

  record(number: number, outcome: Outcome): void {
    this.#history.record(number, outcome)
  }

  #referenceFor(number: number, point: Point): PruningReference | undefined {
    const { seed, settings, folds, foldsInTime, fairSample } = this.#options
    if (!this.#prunes || (fairSample && exemptFromPruning(seed, number))) return
    const { leaders } = this.#history.standings
    if (leaders.length < FEWEST_LEADERS) return
    const theirCost = mean(leaders.map((leader) => this.#costAt(leader.point)))
    return {
      leaders: leaders.map((leader) => leader.folds),
      margin: marginFor(this.#costAt(point) / theirCost, settings.pruner === 'eager'),
      ...(foldsInTime && { fewest: fewestInTime(folds) }),
    }
  }

  #take(point: Point): void {
    this.#taken.add(point)
    this.#history.add(point)
  }

  *#candidates(number: number): Generator<Params> {
    const domain = this.#domain
    const { seed } = this.#options
    // A restored search offers them all again, so that those added since get their turn.
    while (this.#offered < this.#first.length) {
      const given = this.#first[this.#offered]
      const point = completeTrial(domain, given, new Random(seed, 'first', this.#offered++))
      yield withExactValues(domain, domain.decode(point), given)
    }
    const random = new Random(seed, 'trial', number)
    for (const point of this.#sampler(random)) yield domain.decode(point)
    for (let draw = 0; draw < DRAWS_FROM_DISTRIBUTIONS; draw++)
      yield domain.decode(domain.build(random))
    // The likely sets are taken. Drawing by index finds the rare ones: with one set left, all
    // these draws miss it with a chance of e⁻⁴⁰.
    const { size } = this.#enumeration
    for (let draw = 0; draw < 40 * Math.min(size, this.#taken.size + 100); draw++) {
      const listed = size <= Number.MAX_SAFE_INTEGER
      yield domain.decode(
        listed ? this.#enumeration.point(random.below(size)) : domain.build(random),
      )
    }
  }

  #checkTarget({ state, violation, losses }: Outcome): void {
    const targets = this.#targetLosses
    const counts = state === 'complete' && violation === 0 && targets.length > 0
    if (counts && targets.every((target, objective) => losses[objective] <= target))
      this.#reachedTarget = true
  }
}

function targetLosses({ settings, directions }: SearchOptions): number[] {
  const targets = [settings.target ?? []].flat()
  if (targets.length > 0 && targets.length !== directions.length)
    throw new InputError(
      `the target needs one value for each objective: ${directions.length}, not ${targets.length}`,
      ['search', 'target'],
    )
  return targets.map((target, index) => lossOf(directions[index], target))
}
