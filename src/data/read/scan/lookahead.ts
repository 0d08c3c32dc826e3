import { Worker } from 'node:worker_threads'
import { packageFile } from '../../../base/package.ts'
import { MOST_SCANS, ScanQueue } from './scan-queue.ts'
import { type Batch, LF, Scanner } from './scanner.ts'

/** From after a line feed up to after another, as addresses. */
export interface Stretch {
  readonly start: number
  readonly stop: number
  readonly batch: Batch
}

/** A stretch of still shorter cells is scanned ahead only in part. */
const BYTES_PER_CELL = 2

/**
 * Scans stretches of a text with a second thread, while this one stores their cells. That a row
 * starts where a stretch does is a guess, since the line feed may be quoted. A stretch counts only
 * if the rows before it end just there, so no result depends on the guess or on the thread.
 */
export class Lookahead {
  readonly scanner = new Scanner()
  readonly #queue = new ScanQueue(this.scanner)
  readonly #thread = new Worker(packageFile('dist/scan-thread.js'), {
    workerData: { memory: this.scanner.memory, words: this.#queue.words },
    // Flags such as --input-type describe the host's own script.
    execArgv: [],
    // Without the thread, this one makes every scan.
  }).on('error', () => {})
  #stretches: Stretch[] = []
  #passed = 0

  /** Starts on the text from `start` up to its last line feed at `end`. */
  begin(start: number, end: number, argumentsOf: (stretch: Stretch) => number[]): void {
    const { scanner } = this
    const least = Math.ceil((end - start) / MOST_SCANS)
    this.#stretches = []
    this.#passed = 0
    while (start < end) {
      const stop = Math.min(scanner.bytes.indexOf(LF, Math.min(start + least, end)) + 1, end)
      const batch = scanner.allocateBatch(Math.ceil((stop - start) / BYTES_PER_CELL))
      this.#stretches.push({ start, stop, batch })
      start = stop
    }
    this.#queue.post(this.#stretches.map(argumentsOf))
  }

  /** The stretch in which a row starts at `address`, and how many rows were scanned from there. */
  at(address: number): { stretch: Stretch; count: number } | undefined {
    for (; this.#passed < this.#stretches.length; this.#passed++) {
      const stretch = this.#stretches[this.#passed]
      const count = this.#queue.countOf(this.#passed)
      if (address < stretch.stop) return { stretch, count: address === stretch.start ? count : 0 }
    }
    return undefined
  }

  /** After this, no thread reads the text. */
  finish(): void {
    this.at(Number.POSITIVE_INFINITY)
  }

  close(): void {
    void this.#thread.terminate()
  }
}
