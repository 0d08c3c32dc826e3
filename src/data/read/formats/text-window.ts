import { BYTES_PER_UNIT } from '../../text-buffer.ts'
import { type FileFacts, PIECE_BYTES } from '../file.ts'
import { LIMITS } from '../limits.ts'
import type { Reading } from '../reading.ts'
import { LF } from '../scan/scanner.ts'
import { textPieces } from '../text.ts'

const FEWEST_LINES = 8

/** A window that moves over the text of a file. */
export class TextWindow {
  /** The text in the window as UTF-8, and then one more line feed. */
  bytes = Buffer.from([LF])
  /** Whether the window reaches the end of the file. */
  isLast = false

  #store = this.bytes
  readonly #pieces: AsyncGenerator<string>

  constructor(
    private readonly reading: Reading,
    readonly file: FileFacts,
  ) {
    this.#pieces = textPieces(reading, file)
  }

  /** Takes in the start of the file. A wide table needs several pieces to show a few rows. */
  async open(): Promise<void> {
    do await this.advance(0)
    while (!this.isLast && !this.#hasLines() && this.bytes.length < LIMITS.rowBytes / 2)
  }

  /** Drops the text before `position` and takes in more. */
  async advance(position: number): Promise<void> {
    let length = this.bytes.copy(this.#store, 0, position, this.bytes.length - 1)
    this.reading.checkLimit('rowBytes', length)
    const wanted = length + PIECE_BYTES / 4
    while (length < wanted && !this.isLast) {
      const { done = false, value: piece = '' } = await this.#pieces.next()
      this.isLast = done
      const room = length + BYTES_PER_UNIT * piece.length + 1
      if (room > this.#store.length) {
        const store = Buffer.allocUnsafe(2 * room)
        this.#store.copy(store, 0, 0, length)
        this.#store = store
      }
      length += this.#store.write(piece, length)
    }
    this.#store[length] = LF
    this.bytes = this.#store.subarray(0, length + 1)
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined)
  }

  #hasLines(): boolean {
    let at = 0
    for (let line = 0; line < FEWEST_LINES && at >= 0; line++) at = this.bytes.indexOf(LF, at + 1)
    return at >= 0
  }
}
