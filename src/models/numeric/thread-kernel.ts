import type { Kernel } from '../wasm.ts'

/**
 * Returns a function that takes the thread's one instance of a kernel, emptied. Its memory is the
 * caller's until the next call.
 */
export function threadKernel<Taken extends Kernel<unknown>>(make: () => Taken): () => Taken {
  let kernel: Taken | undefined
  return () => {
    kernel ??= make()
    kernel.reset()
    return kernel
  }
}
