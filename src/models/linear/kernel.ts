import { DOUBLE } from '../numeric/bytes.ts'
import { threadKernel } from '../numeric/thread-kernel.ts'
import { Kernel } from '../wasm.ts'

/** kernels/linear/ gives the arguments. */
type Exports = Record<
  | 'setDesign'
  | 'setLoss'
  | 'addGradient'
  | 'addGradientAfterStep'
  | 'addHessians'
  | 'writeScores'
  | 'addEntryScores'
  | 'setPenalty'
  | 'gramRoom'
  | 'descendByGram'
  | 'setColumns'
  | 'columnRoom'
  | 'setColumnLoss'
  | 'columnLoss'
  | 'writeColumnGradient'
  | 'writeNewtonStep',
  (...values: number[]) => number
>

export class LinearKernel extends Kernel<Exports> {
  #singles = new Float32Array(0)
  #doubles = new Float64Array(0)

  /** All the memory. A small fit would spend more on views of its own than on arithmetic. */
  get doubles(): Float64Array {
    // Growing the memory leaves its views empty.
    if (this.#doubles.length === 0) this.#doubles = new Float64Array(this.buffer)
    return this.#doubles
  }

  get singles(): Float32Array {
    if (this.#singles.length === 0) this.#singles = new Float32Array(this.buffer)
    return this.#singles
  }

  /** The address of a copy of `values`, followed by zeros up to `length`. */
  copyPadded(values: ArrayLike<number>, length: number): number {
    const address = this.allocate(length * DOUBLE)
    new Float64Array(this.buffer, address, length).fill(0, values.length).set(values)
    return address
  }
}

export const takeKernel = threadKernel(() => new LinearKernel('linear'))
