/** One trial's folds. */
export interface LaneSpec<Result> {
  readonly folds: number
  /** How many of them will surely be asked for. Pruning may spare the rest. */
  readonly certain: number
  /** Set if its folds may not wait for their own threads, as when a time limit is running. */
  readonly urgent?: boolean
  /** Once it aborts, no fold starts, and whatever waits for one rejects. */
  readonly signal: AbortSignal
  /** Computes these folds in order. A fold that fails gives its error, and is the last. */
  compute(folds: readonly number[], thread: number): Promise<readonly (Result | Error)[]>
}

export interface Lane<Result> {
  /** Resolves when the first of its folds gets a thread. */
  readonly started: Promise<unknown>
  /** Asks for a fold, which may have been computed already. */
  result(fold: number): Promise<Result>
  close(): void
}

interface LaneState<Result> {
  readonly spec: LaneSpec<Result>
  /** The folds that have not started, ascending. */
  waiting: number[]
  /** By fold, once it has started: its place in a batch. */
  readonly places: { readonly batch: Promise<readonly (Result | Error)[]>; readonly at: number }[]
  /** How long its latest folds took. */
  foldMs?: number
  wanted: number
  ended: number
  /** Tells whoever waits that a fold has started. */
  wake?: () => void
}

/** A message to a thread costs about 0.3 ms, so quick folds travel in batches that take about this long. */
const BATCH_MS = 25
/** For the same reason, a batch this short is filled up with folds that pruning may yet spare. */
const GAMBLE_MS = 3
/** How many of the oldest trials a thread searches for its own folds, before it takes another's. */
const LOOK_AHEAD = 3

/**
 * Hands folds to a fixed number of threads, oldest trial first. Each fold has its own thread, which
 * then finds that fold's features and bins in its cache. A fold that pruning may yet spare runs only
 * on a thread that would otherwise be idle.
 */
export class FoldScheduler<Result> {
  readonly #lanes = new Set<LaneState<Result>>()
  readonly #idle: Set<number>
  /** A cautious guess at the folds of a trial that has ended none. */
  #foldMs = BATCH_MS
  #planned = false

  /** `onSpare` is called whenever a change leaves threads to spare. */
  constructor(
    readonly size: number,
    readonly onSpare?: () => void,
  ) {
    this.#idle = new Set(Array(size).keys())
  }

  get busy(): number {
    return this.size - this.#idle.size
  }

  /** How many threads have no fold ahead of them that a trial is sure to need. */
  get spare(): number {
    let needed = 0
    for (const { wanted, ended } of this.#lanes) needed += Math.max(1, wanted - ended)
    return Math.max(0, this.size - needed)
  }

  add(spec: LaneSpec<Result>): Lane<Result> {
    const waiting = [...Array(spec.folds).keys()]
    const lane: LaneState<Result> = { spec, waiting, places: [], wanted: spec.certain, ended: 0 }
    this.#lanes.add(lane)
    spec.signal.addEventListener('abort', () => {
      this.#lanes.delete(lane)
      lane.wake?.()
    })
    const until = async (condition: () => unknown): Promise<void> => {
      this.#plan()
      while (!condition()) {
        spec.signal.throwIfAborted()
        await new Promise<void>((resolve) => {
          lane.wake = resolve
        })
      }
    }
    return {
      started: until(() => lane.places.length),
      async result(fold) {
        lane.wanted = Math.max(lane.wanted, fold + 1)
        if (!lane.places[fold]) await until(() => lane.places[fold])
        const { batch, at } = lane.places[fold]
        const result = (await batch)[at]
        if (result instanceof Error) throw result
        return result
      },
      close: () => this.#lanes.delete(lane),
    }
  }

  /** Waits a turn, so that a trial whose fold has just ended can ask for its next one first. */
  #plan(): void {
    if (this.#planned) return
    this.#planned = true
    setImmediate(() => {
      this.#planned = false
      while (this.#idle.size > 0 && (this.#startOwn() || this.#startAny()));
      if (this.onSpare && this.spare > 0) this.onSpare()
    })
  }

  /** The oldest trials that wait for a fold which they are sure to need. */
  #needy(): LaneState<Result>[] {
    const lanes = []
    for (const lane of this.#lanes) {
      if (lane.waiting[0] < lane.wanted && lanes.push(lane) === LOOK_AHEAD) break
    }
    return lanes
  }

  #startOwn(): boolean {
    for (const lane of this.#needy()) {
      // With more threads than folds, several threads share a fold.
      const owners = lane.spec.urgent ? 1 : Math.min(this.size, lane.spec.folds)
      for (const thread of this.#idle) {
        const own = lane.waiting.filter((fold) => fold % owners === thread % owners)
        if (own[0] < lane.wanted) return this.#start(lane, own, thread)
      }
    }
    return false
  }

  #startAny(): boolean {
    const [thread] = this.#idle
    // Taking the highest fold leaves the others to one thread each, trial after trial.
    const [highest] = this.#needy()
      .map((lane) => ({ lane, fold: lane.waiting.findLast((fold) => fold < lane.wanted) ?? 0 }))
      .sort((a, b) => b.fold - a.fold)
    if (highest) return this.#start(highest.lane, [highest.fold], thread)
    for (const lane of this.#lanes) {
      if (lane.waiting.length > 0) return this.#start(lane, lane.waiting.slice(0, 1), thread)
    }
    return false
  }

  /** Starts as many of `offered` as make a batch. */
  #start(lane: LaneState<Result>, offered: readonly number[], thread: number): true {
    const foldMs = lane.foldMs ?? (lane.spec.urgent ? BATCH_MS : this.#foldMs)
    const folds = offered.filter(
      (fold, at) => at === 0 || (at + 1) * foldMs <= (fold < lane.wanted ? BATCH_MS : GAMBLE_MS),
    )
    const startedAt = performance.now()
    const batch = lane.spec.compute(folds, thread)
    for (const [at, fold] of folds.entries()) lane.places[fold] = { batch, at }
    lane.waiting = lane.waiting.filter((fold) => !lane.places[fold])
    lane.wake?.()
    this.#idle.delete(thread)
    const free = (): void => {
      lane.foldMs = (performance.now() - startedAt) / folds.length
      this.#foldMs = Math.max(lane.foldMs, this.#foldMs / 2)
      lane.ended += folds.length
      this.#idle.add(thread)
      this.#plan()
    }
    batch.then(free, free)
    return true
  }
}
