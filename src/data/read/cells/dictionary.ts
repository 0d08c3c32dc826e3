import { isAscii } from 'node:buffer'
import { grown } from '../../../base/grown.ts'

/** Up to this size the pool may become one string, of which the texts are slices. */
const ONE_STRING_BYTES = 2 ** 28

/** Room that nothing is written to takes no memory, and each move to fresh memory is slow. */
const GROWTH = 4

/** Takes loads that are made only to fill the cache, which the compiler would otherwise drop. */
const foreseen = new Int32Array(1)

/** Most columns of numbers never need a pool of their own. */
const NO_POOL = Buffer.alloc(0)
const NO_VIEW = viewOf(NO_POOL)

/**
 * The distinct texts of a column, numbered from 0 in order of appearance. They stay UTF-8 bytes,
 * end to end in one pool, so a cell that was seen before costs a hash and makes no string.
 */
export class Dictionary {
  size = 0
  #pool = NO_POOL
  #view = NO_VIEW
  /** Text `code` runs from `starts[code]` to `starts[code + 1]`. */
  #starts = new Int32Array(4)
  /** Open addressing, two entries to a slot: the hash, and the code plus one. */
  #slots = new Int32Array(8)

  get bytes(): number {
    return this.#starts[this.size]
  }

  /** Without outer white space, which includes no-break spaces. */
  text(code: number): string {
    return this.#pool.toString('utf8', this.#starts[code], this.#starts[code + 1]).trim()
  }

  /** Every `text` in its normal form, and whether none was changed, so that all still differ. */
  texts(): { texts: string[]; verbatim: boolean } {
    const starts = this.#starts
    const pool = this.#pool.subarray(0, this.bytes)
    const whole = pool.length <= ONE_STRING_BYTES && isAscii(pool) && pool.toString('latin1')
    const texts = new Array<string>(this.size)
    let verbatim = true
    for (let code = 0; code < texts.length; code++) {
      const written = whole
        ? whole.slice(starts[code], starts[code + 1])
        : pool.toString('utf8', starts[code], starts[code + 1])
      texts[code] = whole ? written.trim() : written.trim().normalize()
      verbatim &&= texts[code] === written
    }
    return { texts, verbatim }
  }

  /**
   * Fetches the slots of `count` hashes, which lie `stride` apart. A large table is beyond the
   * processor's cache, and in so plain a loop the waits overlap.
   */
  foresee(hashes: Int32Array, at: number, stride: number, count: number): void {
    const slots = this.#slots
    const mask = slots.length - 1
    for (; count > 0; count--, at += stride) foreseen[0] = slots[(hashes[at] << 1) & mask]
  }

  /** The text is read four bytes at a time, so up to four after `end` must be there to read. */
  codeOf(view: DataView, start: number, end: number, hash: number): number {
    const slots = this.#slots
    const mask = slots.length - 1
    let slot = (hash << 1) & mask
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const code = slots[slot + 1] - 1
      if (slots[slot] === hash && this.#holds(code, view, start, end)) return code
    }
    this.#append(view, start, end)
    slots[slot] = hash
    slots[slot + 1] = this.size
    if (this.size * 4 > slots.length) this.#spread()
    return this.size - 1
  }

  #holds(code: number, view: DataView, start: number, end: number): boolean {
    const pool = this.#view
    const shift = this.#starts[code] - start
    if (this.#starts[code + 1] !== end + shift) return false
    let at = start
    for (; at + 4 < end; at += 4) {
      if (pool.getInt32(at + shift, true) !== view.getInt32(at, true)) return false
    }
    const last = pool.getInt32(at + shift, true) ^ view.getInt32(at, true)
    return at === end || last << (8 * (at + 4 - end)) === 0
  }

  #append(view: DataView, start: number, end: number): void {
    const shift = this.bytes - start
    if (end + shift + 4 > this.#pool.length) {
      const pool = Buffer.allocUnsafeSlow(GROWTH * (end + shift + 4))
      this.#pool.copy(pool, 0, 0, this.bytes)
      this.#pool = pool
      this.#view = viewOf(pool)
    }
    const pool = this.#view
    for (let at = start; at < end; at += 4) pool.setInt32(at + shift, view.getInt32(at, true), true)
    if (++this.size === this.#starts.length) this.#starts = grown(this.#starts, GROWTH * this.size)
    this.#starts[this.size] = end + shift
  }

  #spread(): void {
    const old = this.#slots
    const slots = new Int32Array(2 * old.length)
    const mask = slots.length - 1
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      let slot = (old[from] << 1) & mask
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask
      slots[slot] = old[from]
      slots[slot + 1] = old[from + 1]
    }
    this.#slots = slots
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length)
}
