import { readFileSync } from 'node:fs'
import { packageFile } from '../base/package.ts'

const PAGE = 65_536

/** An instance of `kernels/NAME`, whose memory the caller lays out afresh for each piece of work. */
export class Kernel<Exports> {
  readonly run: Exports
  readonly #memory: WebAssembly.Memory
  /** The kernel's own constants lie in the pages that it starts with. */
  readonly #floor: number
  #top: number

  /** `memory` is for a kernel that imports its own, so that threads can share it. */
  constructor(name: string, memory?: WebAssembly.Memory) {
    const code = new WebAssembly.Module(readFileSync(packageFile(`dist/kernels/${name}.wasm`)))
    const { exports } = new WebAssembly.Instance(code, memory && { env: { memory } })
    this.run = exports as Exports
    this.#memory = exports.memory as WebAssembly.Memory
    this.#floor = Math.max(64, this.#memory.buffer.byteLength)
    this.#top = this.#floor
  }

  /** Growing the memory replaces this, so take views after the last `allocate`. */
  get buffer(): ArrayBuffer {
    return this.#memory.buffer
  }

  /** Frees every allocation. */
  reset(): void {
    this.#top = this.#floor
  }

  /** The address of `bytes` bytes of any content, aligned to a cache line. */
  allocate(bytes: number): number {
    const address = this.#top
    this.#top += Math.ceil(bytes / 64) * 64
    const lacking = this.#top - this.buffer.byteLength
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE))
    return address
  }

  /** The address of a copy of `array`. */
  copyIn(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength)
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
    new Uint8Array(this.buffer, address).set(bytes)
    return address
  }
}
