import { milliseconds } from '../../base/duration.ts'
import type { Random } from '../../base/random.ts'
import { countAtMost, countBelow, distinct } from '../../base/ranks.ts'
import type { Rows } from '../../base/rows.ts'
import type { Dataset, Timeline } from '../../data/dataset.ts'
import type { Fold } from '../fold.ts'
import type { Span, Validation } from './schema.ts'

const DEFAULT_EMBARGO = 0.01

/** Cuts rows of a time series into contiguous test blocks and the rows that may train for them. */
export class TimeSplitter {
  readonly #dataset: Dataset
  readonly #rows: Rows
  readonly #validation: Validation
  /** The time of each of the rows. */
  readonly #time: Float64Array
  readonly #distinctTimes: Float64Array

  constructor(dataset: Dataset, rows: Rows, validation: Validation) {
    this.#dataset = dataset
    this.#rows = rows
    this.#validation = validation
    this.#time = timesOf(dataset, rows)
    this.#distinctTimes = distinct((dataset.timeline as Timeline).time)
  }

  /** Tests on the last `share` of the rows. */
  tail(share: number): Fold {
    const { length } = this.#rows
    const start = this.#edge(length - Math.max(1, Math.round(length * share)))
    return this.#fold(start, length, false)
  }

  /** scikit-learn's `TimeSeriesSplit`, purged. `random` moves the inner edges, for a repeat. */
  walkForward(random?: Random): Fold[] {
    const { folds, window } = this.#validation
    const { length } = this.#rows
    // Labels that take long to be known would purge the first fold's training rows away.
    const purged = length - 1 - this.#knownBefore(this.#edge(length - 1)).length
    const lead = purged > length / (folds + 1) / 2 ? purged : 0
    const size = Math.floor((length - lead) / (folds + 1))
    const edges = this.#edges((fold) => length - (folds - fold) * size, random)
    return edges.slice(1).map((end, fold) => this.#fold(edges[fold], end, false, window))
  }

  /** scikit-learn's unshuffled `KFold`, purged and embargoed. */
  blocks(random?: Random): Fold[] {
    const { folds } = this.#validation
    const size = Math.floor(this.#rows.length / folds)
    const edges = this.#edges(
      (fold) => fold * size + Math.min(fold, this.#rows.length % folds),
      random,
    )
    return edges.slice(1).map((end, fold) => this.#fold(edges[fold], end, true))
  }

  #edges(startOf: (fold: number) => number, random?: Random): number[] {
    const { folds } = this.#validation
    const reach = (startOf(1) - startOf(0)) / 2
    return Array.from({ length: folds + 1 }, (_, fold) => {
      const inner = random && fold > 0 && fold < folds
      return this.#edge(startOf(fold) + (inner ? Math.round((random.float() - 0.5) * reach) : 0))
    })
  }

  /** The nearest cut that keeps the rows of one time together. */
  #edge(place: number): number {
    if (place >= this.#time.length) return this.#time.length
    const before = countBelow(this.#time, this.#time[place])
    const after = countAtMost(this.#time, this.#time[place])
    const inside =
      before === 0 ? place > 0 : after < this.#time.length && after - place < place - before
    return inside ? after : before
  }

  #fold(start: number, end: number, trainAfter: boolean, window?: Span): Fold {
    const test = this.#rows.slice(start, end)
    if (test.length === 0) return { train: this.#rows, test }
    const before = this.#within(this.#knownBefore(start), window)
    const after = this.#rows.subarray(trainAfter ? this.#resumption(start, end) : this.#rows.length)
    const train = new Int32Array(before.length + after.length)
    train.set(before)
    train.set(after, before.length)
    return { train: withoutGroupsOf(test, train, this.#dataset.groups), test }
  }

  /** The rows whose labels are known at a test block's start. One that ends just then shares no move. */
  #knownBefore(start: number): Rows {
    const knownBy = this.#shift(this.#time[start], this.#validation.embargo ?? 0, -1)
    const earlier = this.#rows.subarray(0, Math.min(start, countBelow(this.#time, knownBy)))
    const { known, ahead } = this.#dataset.target
    if (!known) return earlier
    const mature = ahead ? earlier : earlier.subarray(0, this.#maturity(earlier.length, knownBy))
    return knownAmong(mature, known, knownBy)
  }

  /**
   * Where, among the first `count` rows, most labels stop being known. The few known beyond it are
   * no fair sample: of young loans, only those that defaulted have an outcome.
   */
  #maturity(count: number, knownBy: number): number {
    let end = 0
    let surplus = 0
    let most = 0
    for (let at = 0; at < count; at++) {
      surplus += this.#known(at) <= knownBy ? 1 : -1
      if (surplus < most || this.#time[at] === this.#time[at + 1]) continue
      end = at + 1
      most = surplus
    }
    return end
  }

  /** Where training resumes after a test block. The first rows' features would hold its labels. */
  #resumption(start: number, end: number): number {
    const embargo =
      this.#validation.embargo ?? Math.ceil(this.#distinctTimes.length * DEFAULT_EMBARGO)
    let lastKnown = this.#time[end - 1]
    for (let at = start; at < end; at++) lastKnown = Math.max(lastKnown, this.#known(at))
    return Math.max(
      countBelow(this.#time, this.#shift(lastKnown, embargo, 1)),
      countAtMost(this.#time, this.#shift(this.#time[end - 1], embargo, 1)),
    )
  }

  #within(train: Rows, window?: Span): Rows {
    if (window === undefined || train.length === 0) return train
    const time = timesOf(this.#dataset, train)
    return train.subarray(countAtMost(time, this.#shift(time[time.length - 1], window, -1)))
  }

  #known(at: number): number {
    return this.#dataset.target.known?.[this.#rows[at]] ?? this.#time[at]
  }

  /** The time that lies `span` before or after `time`; infinite beyond the data. */
  #shift(time: number, span: Span, sign: 1 | -1): number {
    if (typeof span === 'string') return time + sign * milliseconds(span)
    if (span === 0) return time
    const place = countAtMost(this.#distinctTimes, time) - 1 + sign * span
    return this.#distinctTimes[place] ?? sign * Number.POSITIVE_INFINITY
  }
}

/** The time of each of the given rows of a time series. */
export function timesOf(dataset: Dataset, rows: Rows): Float64Array {
  const { bar } = dataset
  const { time } = dataset.timeline as Timeline
  const times = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) times[at] = time[bar[rows[at]]]
  return times
}

function knownAmong(rows: Rows, known: Float64Array, by: number): Rows {
  const kept = new Int32Array(rows.length)
  let size = 0
  for (let at = 0; at < rows.length; at++) if (known[rows[at]] <= by) kept[size++] = rows[at]
  return kept.subarray(0, size)
}

function withoutGroupsOf(test: Rows, train: Rows, groups?: Int32Array): Rows {
  if (!groups) return train
  const tested = new Set<number>()
  for (const row of test) tested.add(groups[row])
  return train.filter((row) => !tested.has(groups[row]))
}
