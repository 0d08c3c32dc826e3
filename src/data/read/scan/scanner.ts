import { Kernel } from '../../../models/wasm.ts'
import { BYTES_PER_UNIT } from '../../text-buffer.ts'

/** A cell's form: an ISO time, text, or else what a plain number's spelling says of its mark. */
export const TIME = -2
export const TEXT_WITH_QUOTES = -1
export const TEXT = 0
/** The forms of numbers are bits, so that a column can gather them. */
export const NO_MARK = 1
export const DECIMAL_MARK = 2
/** Such as 1.234, whose mark might also set off thousands. */
export const EITHER_MARK = 4

/** A cell's record, in 32-bit words. models/kernels/delimited/cell.ts lays it out. */
export const CELL = 6
export const START = 2
export const END = 3
export const FORM = 4
export const HASH = 5
export const OFFSET = HASH

/** A row's record, in 32-bit words. models/kernels/delimited/index.ts lays it out. */
export const ROW = 4
export const FILLED = 1
export const LINES = 2
export const NEXT = 3

/** The kernel may read so far past a text. */
const SLACK = 16
export const LF = 10

/** As in the kernel's asconfig.json. */
const MEMORY = { initial: 1, maximum: 65_536, shared: true }

/** models/kernels/delimited gives the arguments. */
type DelimitedKernel = Record<
  'scanRows' | 'scanAlone' | 'hashCells',
  (...values: number[]) => number
>

/** The addresses at which one scan records its rows and cells, with `room` for so many cells. */
export interface Batch {
  readonly rows: number
  readonly cells: number
  readonly room: number
}

/** The kernel that finds cells, plain numbers and ISO times in text, and views of its memory. */
export class Scanner {
  readonly kernel: Kernel<DelimitedKernel>
  bytes = Buffer.alloc(0)
  view = new DataView(this.bytes.buffer)
  /** A cell is known by the index of its record here. Its value is at half that in `numbers`. */
  words = new Int32Array(0)
  floats = new Float32Array(0)
  numbers = new Float64Array(0)

  /** Given another's `memory`, it scans that one's text, and must not allocate. */
  constructor(readonly memory = new WebAssembly.Memory(MEMORY)) {
    this.kernel = new Kernel('delimited', memory)
  }

  allocate(bytes: number): number {
    const address = this.kernel.allocate(bytes + SLACK)
    const { buffer } = this.kernel
    if (buffer !== this.bytes.buffer) {
      this.bytes = Buffer.from(buffer)
      this.view = new DataView(buffer)
      this.words = new Int32Array(buffer)
      this.floats = new Float32Array(buffer)
      this.numbers = new Float64Array(buffer)
    }
    return address
  }

  allocateBatch(room: number): Batch {
    return { rows: this.allocate(4 * ROW * room), cells: this.allocate(4 * CELL * room), room }
  }

  /** Scans a cell that stands in no row, in place of all else. `mark` is the decimal mark's byte. */
  scanAlone(text: string, mark: number): number {
    this.kernel.reset()
    const record = this.allocate(4 * CELL + BYTES_PER_UNIT * text.length + 1)
    const start = record + 4 * CELL
    const end = start + this.bytes.write(text, start)
    this.bytes[end] = LF
    this.kernel.run.scanAlone(start, end, mark, record)
    return record / 4
  }

  /** Fills in the `HASH` of `count` cells that lie `stride` apart. */
  hash(cell: number, stride: number, count: number): void {
    this.kernel.run.hashCells(4 * cell, 4 * stride, count)
  }

  text(cell: number): string {
    const { bytes, words } = this
    return this.#tidy(bytes.toString('utf8', words[cell + START], words[cell + END]), cell)
  }

  /** The `text` of `count` cells in a row. Slicing one string is much faster than decoding each. */
  texts(first: number, count: number): string[] {
    const { bytes, words } = this
    const start = words[first + START]
    const end = words[first + (count - 1) * CELL + END]
    const whole = bytes.toString('utf8', start, end)
    const isBytePerLetter = whole.length === end - start
    const texts: string[] = []
    for (let cell = first; texts.length < count; cell += CELL) {
      texts.push(
        isBytePerLetter
          ? this.#tidy(whole.slice(words[cell + START] - start, words[cell + END] - start), cell)
          : this.text(cell),
      )
    }
    return texts
  }

  #tidy(written: string, cell: number): string {
    const text = written.trim()
    return this.words[cell + FORM] === TEXT_WITH_QUOTES ? text.replaceAll('""', '"') : text
  }
}
