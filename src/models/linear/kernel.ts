import { Kernel } from '../wasm.ts'

/** kernels/linear/ gives the arguments. */
export type LinearKernel = Kernel<
  Record<
    | 'setDesign'
    | 'setLoss'
    | 'addGradient'
    | 'addHessians'
    | 'dotColumn'
    | 'addColumn'
    | 'writeScores',
    (...values: number[]) => number
  >
>

let shared: LinearKernel | undefined

/** The thread's one kernel, emptied. Its memory is the caller's until the next call. */
export function takeKernel(): LinearKernel {
  shared ??= new Kernel('linear')
  shared.reset()
  return shared
}
