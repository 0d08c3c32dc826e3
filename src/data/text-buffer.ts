import { decimalsOfNine, POWERS_OF_TEN } from '../base/decimals.ts'

const MINUS = 45
const POINT = 46
const ZERO = 48
const LAST_ASCII = 127
/** The most bytes of UTF-8 that one unit of a string takes. */
export const BYTES_PER_UNIT = 3
/** Up to this length, copying ASCII costs less than a call of `write`. */
const LONGEST_BY_LETTER = 16
const LONGEST_NUMBER = '-0.0000012345678901234567'.length
/** `String` writes smaller numbers with an exponent. */
const MOST_DECIMALS = decimalsOfNine(1e-6)
const EXPONENTS = Array.from(POWERS_OF_TEN, (_, decimals) => `e${8 - decimals}`)

/** Text that is built as bytes, since a string for each of millions of cells is slow. */
export class TextBuffer {
  /** In bytes. */
  length = 0
  #bytes = Buffer.allocUnsafe(0)

  /** Empties the buffer. */
  take(): string {
    const text = this.#bytes.toString('utf8', 0, this.length)
    this.length = 0
    return text
  }

  addByte(byte: number): void {
    this.#withRoom(1)[this.length++] = byte
  }

  addText(text: string): void {
    const bytes = this.#withRoom(BYTES_PER_UNIT * text.length)
    const start = this.length
    let at = 0
    if (text.length <= LONGEST_BY_LETTER) {
      for (; at < text.length && text.charCodeAt(at) <= LAST_ASCII; at++)
        bytes[start + at] = text.charCodeAt(at)
    }
    this.length += at === text.length ? at : bytes.write(text, start)
  }

  /** Adds `values[row]` as `String` writes it. Passed alone, a fraction would be put on the heap. */
  addNumber(values: Float64Array, row: number): void {
    const value = values[row]
    const size = Math.abs(value)
    const decimals = decimalsOfNine(size)
    const digits = decimals < 0 ? 0 : Math.floor(size * POWERS_OF_TEN[decimals] + 0.5) | 0
    // No two decimals of nine digits are the same double, so one that gives it back is its shortest.
    if (decimals < 0 || digits / POWERS_OF_TEN[decimals] !== size) {
      this.addText(numberText(value))
      return
    }
    this.#withRoom(LONGEST_NUMBER)[this.length] = MINUS
    this.length += Number(value < 0)
    if (decimals <= MOST_DECIMALS) this.#addDigits(digits, decimals)
    else {
      this.#addDigits(digits, 8)
      this.addText(EXPONENTS[decimals])
    }
  }

  /** Nine `digits`, with a point before the last `decimals`, and no zeros after those that count. */
  #addDigits(digits: number, decimals: number): void {
    const bytes = this.#bytes
    const start = this.length
    const point = start + Math.max(1, 9 - decimals)
    let end = point + decimals
    bytes[point] = POINT
    for (let at = end; at >= start; at--) {
      if (at === point) continue
      const rest = (digits / 10) | 0
      bytes[at] = ZERO + digits - 10 * rest
      digits = rest
    }
    while (bytes[end] === ZERO) end--
    this.length = end === point ? end : end + 1
  }

  #withRoom(more: number): Buffer {
    const needed = this.length + more
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * needed)
    return this.#bytes
  }
}

function numberText(value: number): string {
  // JSON has the same digits, but does not cache them, which for fractions only takes time.
  return Number.isFinite(value) && !Number.isInteger(value) ? JSON.stringify(value) : String(value)
}
