import type { Scanner } from './scanner.ts'

export const MOST_SCANS = 32

/**
 * In 32-bit words: first how often scans were posted, then for each scan its state, its count of
 * rows and the arguments of the kernel's `scanRows`. A scan fills a cache line.
 */
const POSTINGS = 0
const SCAN = 16
const COUNT = 1
const ARGUMENTS = 2

const DONE = 0
const OPEN = 1
const TAKEN = 2

/** Scans in shared memory, each of which is made by whichever thread takes it first. */
export class ScanQueue {
  constructor(
    private readonly scanner: Scanner,
    readonly words = new Int32Array(new SharedArrayBuffer(4 * SCAN * (1 + MOST_SCANS))),
  ) {}

  /** All earlier scans must be done. */
  post(scans: readonly (readonly number[])[]): void {
    const { words } = this
    for (const [index, values] of scans.entries()) {
      words[placeOf(index) + COUNT] = 0
      words.set(values, placeOf(index) + ARGUMENTS)
      Atomics.store(words, placeOf(index), OPEN)
    }
    Atomics.add(words, POSTINGS, 1)
    Atomics.notify(words, POSTINGS)
  }

  /** What `scanRows` returned. While another thread is at that scan, this one makes later ones. */
  countOf(index: number): number {
    const { words } = this
    const place = placeOf(index)
    while (Atomics.load(words, place) !== DONE) {
      if (!this.#scanNext()) Atomics.wait(words, place, TAKEN)
    }
    return words[place + COUNT]
  }

  /** Makes scans as they are posted, until the thread is ended. */
  serve(): never {
    for (;;) {
      const postings = Atomics.load(this.words, POSTINGS)
      if (!this.#scanNext()) Atomics.wait(this.words, POSTINGS, postings)
    }
  }

  /** False if no scan is open. */
  #scanNext(): boolean {
    const { words } = this
    for (let place = placeOf(0); place < words.length; place += SCAN) {
      if (Atomics.compareExchange(words, place, OPEN, TAKEN) !== OPEN) continue
      try {
        const values = words.subarray(place + ARGUMENTS, place + SCAN)
        words[place + COUNT] = this.scanner.kernel.run.scanRows(...values)
      } finally {
        // A scan that fails has found no rows, and keeps nobody waiting.
        Atomics.store(words, place, DONE)
        Atomics.notify(words, place)
      }
      return true
    }
    return false
  }
}

function placeOf(index: number): number {
  return SCAN * (1 + index)
}
