import { Kernel } from '../wasm.ts'
import { threadKernel } from './thread-kernel.ts'

/** kernels/vectors/ gives the arguments. */
export type Arithmetic = Record<
  | 'setProblem'
  | 'product'
  | 'add'
  | 'copy'
  | 'multiply'
  | 'scale'
  | 'penaltyAt'
  | 'penalise'
  | 'stepBack'
  | 'ignoreResting',
  (...values: number[]) => number
>

/** The address of a vector in the kernel's memory. */
export type Vector = number

export const takeVectorKernel = threadKernel(() => new Kernel<Arithmetic>('vectors'))
