import { InputError } from '../base/input-error.ts'
import { Kernel } from '../models/wasm.ts'
import type { Settings } from './options.ts'

/** models/kernels/correlate gives the arguments. */
type CorrelateKernel = Record<
  | 'configure'
  | 'slide'
  | 'check'
  | 'pack'
  | 'updateProducts'
  | 'productCandidates'
  | 'project'
  | 'sketch'
  | 'tabulate'
  | 'nearSketches'
  | 'roundBlocks'
  | 'roundWindows'
  | 'farthest'
  | 'nearOutlines'
  | 'nearWindows',
  (...values: number[]) => number
>

/** The windows of all streams that end `lag` rows before the present. */
export interface View {
  readonly lag: number
  readonly moments: number
}

/** A way to narrow down a leader's followers before the exact check. */
export interface Sieve {
  /** Follows view `index` on to its basic window that starts at `row`, which takes `slot` of the ring. */
  slide(index: number, row: number, slot: number): void
  /**
   * Lists candidates from `first` on in the workspace's `followers`, and returns how many. After each
   * slide it is asked about every leader in turn, even while the windows are still filling.
   */
  candidates(index: number, leader: number, first: number): number
}

const MAX_BYTES = 2 ** 31
/** The streams are copied in stretches of about this size, or as long as the windows need. */
const STRETCH_BYTES = 2 ** 24

/** A kernel of its own, since a search pauses between windows, and a stretch of the streams in it. */
export class Workspace {
  readonly kernel = new Kernel<CorrelateKernel>('correlate')
  /** The first has no lag: it holds the followers. */
  readonly views: readonly View[]
  readonly blocks: number
  /** Addresses of u32[streams] and f64[streams]. */
  readonly followers: number
  readonly correlations: number
  readonly #values: number
  readonly #stride: number
  /** How far back from the end of a step the windows and the sieves read. */
  readonly #reach: number
  #first = 0
  #end = 0
  #bytes = 0

  constructor(
    readonly streams: readonly Float64Array[],
    readonly settings: Settings,
  ) {
    const { window, step, lags, threshold, negative } = settings
    const count = streams.length
    this.blocks = window / step
    this.#reach = window + step + lags[lags.length - 1]
    const wanted = Math.max(2 * this.#reach, Math.floor(STRETCH_BYTES / 8 / count))
    // An odd number of cache lines spreads the streams over the processor's cache.
    this.#stride = (Math.ceil(Math.min(wanted, streams[0].length) / 8) | 1) * 8
    this.#values = this.allocate(count * this.#stride * 8)
    this.followers = this.allocate((count + 1) * 4)
    this.correlations = this.allocate(count * 8)
    this.views = [...new Set([0, ...lags])].map((lag) => ({
      lag,
      moments: this.allocate(count * (1 + this.blocks) * 16),
    }))
    this.kernel.run.configure(count, this.#stride, step, this.blocks, threshold, Number(negative))
  }

  /** The memory is fresh, and so holds zeros. */
  allocate(bytes: number): number {
    this.#bytes += bytes
    if (this.#bytes < MAX_BYTES) return this.kernel.allocate(bytes)
    throw new InputError(
      `${this.streams.length} streams need over 2 GB this way; use sketches, fewer lags or a shorter window`,
    )
  }

  /** Brings in the rows that the step ending before row `end` reads. */
  load(end: number): void {
    if (end <= this.#end) return
    this.#first = Math.max(0, end - this.#reach)
    this.#end = this.#first + this.#stride
    const values = new Float64Array(this.kernel.buffer, this.#values)
    this.streams.forEach((stream, index) => {
      values.set(stream.subarray(this.#first, this.#end), index * this.#stride)
    })
  }

  /** The address of a loaded row in the first stream. */
  addressOf(row: number): number {
    return this.#values + (row - this.#first) * 8
  }
}
