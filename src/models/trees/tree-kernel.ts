import { Kernel } from '../wasm.ts'

export type Settings = Readonly<Record<string, number | bigint | boolean | ArrayBufferView>>

/** A kernel that takes its inputs through exported variables. */
export class TreeKernel<Exports> extends Kernel<Exports> {
  /** Sets variables. An array is copied in, and its variable set to the address. */
  set(settings: Settings): void {
    for (const [name, value] of Object.entries(settings)) {
      this.#variable(name).value = ArrayBuffer.isView(value) ? this.copyIn(value) : value
    }
  }

  /** Points a variable at `length` zeros to fill in. The view lasts until the next allocation. */
  floats(name: string, length: number): Float32Array {
    this.set({ [name]: this.allocate(length * 4) })
    return new Float32Array(this.buffer, this.address(name), length).fill(0)
  }

  /** The address in a variable. */
  address(name: string): number {
    return this.#variable(name).value >>> 0
  }

  #variable(name: string): WebAssembly.Global {
    return (this.run as Record<string, WebAssembly.Global>)[name]
  }
}

/** Gives this thread's instance, emptied. It is loaded when first wanted. */
export function treeKernel<Exports>(name: string): () => TreeKernel<Exports> {
  let kernel: TreeKernel<Exports> | undefined
  return () => {
    kernel ??= new TreeKernel<Exports>(name)
    kernel.reset()
    return kernel
  }
}
