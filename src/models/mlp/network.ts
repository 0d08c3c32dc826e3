import { roundUp } from '../../base/vectors.ts'
import { ENTRY, SINGLE, WORD } from '../numeric/bytes.ts'
import { threadKernel } from '../numeric/thread-kernel.ts'
import { Kernel } from '../wasm.ts'
import type { RowInputs } from './row-inputs.ts'

export const ACTIVATIONS = ['relu', 'tanh', 'logistic', 'identity'] as const

export interface Architecture {
  /** The number of features, of units in each hidden layer, and of outputs. */
  readonly sizes: readonly number[]
  readonly activation: (typeof ACTIVATIONS)[number]
}

/** `rate` has the bias correction in it; `decay` times a weight adds to its gradient. */
export type AdamStep = [rate: number, beta1: number, beta2: number, epsilon: number, decay: number]

/** kernels/mlp/index.ts gives the arguments. */
type MlpKernel = Record<
  'useLayer' | 'forward' | 'activate' | 'transpose' | 'backward' | 'setAdam',
  (...values: number[]) => void
>

/** Sizes, then addresses in the kernel's memory. */
interface Layer {
  readonly inputs: number
  readonly units: number
  readonly span: number
  readonly stride: number
  readonly starts: number
  readonly entries: number
  readonly weights: number
  readonly sums: number
}

const VECTOR = 4 * SINGLE
/** The kernel works on this many units at once. */
const PANEL = 16

const takeKernel = threadKernel(() => new Kernel<MlpKernel>('mlp'))

/** A perceptron at work on batches of rows. It owns the kernel's memory until the next one is made. */
export class Network {
  /** A row of `outputStride` for each row of the batch. `update` expects the loss's slopes here. */
  readonly outputs: Float32Array
  readonly outputStride: number
  readonly #kernel: Kernel<MlpKernel>
  readonly #activation: number
  readonly #layers: Layer[]
  /** The first layer's input. */
  readonly #starts: Int32Array
  readonly #words: Int32Array
  readonly #values: Float32Array
  readonly #scratch: { starts: number; entries: number; gradient: number; dots: number }
  #rows = 0
  #steps = 0

  constructor(
    { sizes, activation }: Architecture,
    readonly batchSize: number,
    longestRow: number,
  ) {
    const kernel = takeKernel()
    const entryBytes = (count: number): number => batchSize * (count + 1) * ENTRY
    this.#layers = sizes.slice(1).map((units, index) => {
      const span = roundUp(units, PANEL) * SINGLE
      // Rows a power of two apart would crowd into a few sets of the processor's cache.
      const stride = span % 256 === 0 ? span + 64 : span
      return {
        inputs: sizes[index],
        units,
        span,
        stride,
        starts: kernel.allocate((batchSize + 1) * WORD),
        entries: kernel.allocate(entryBytes(index === 0 ? longestRow : sizes[index])),
        weights: kernel.allocate(3 * (sizes[index] + 1) * stride),
        sums: kernel.allocate(batchSize * stride),
      }
    })
    const widest = Math.max(...sizes.slice(1))
    this.#scratch = {
      starts: kernel.allocate((Math.max(...sizes) + 3) * WORD),
      entries: kernel.allocate(entryBytes(Math.max(longestRow, widest))),
      gradient: kernel.allocate(roundUp(widest, PANEL) * SINGLE),
      dots: kernel.allocate(batchSize * VECTOR),
    }
    const [first] = this.#layers
    const last = this.#layers[this.#layers.length - 1]
    new Uint8Array(kernel.buffer).fill(0, first.starts, this.#scratch.dots + batchSize * VECTOR)
    this.#kernel = kernel
    this.#activation = ACTIVATIONS.indexOf(activation)
    this.#starts = new Int32Array(kernel.buffer, first.starts)
    this.#words = new Int32Array(kernel.buffer, first.entries)
    this.#values = new Float32Array(kernel.buffer, first.entries + WORD)
    this.outputs = new Float32Array(kernel.buffer, last.sums)
    this.outputStride = last.stride / SINGLE
  }

  /** For each layer, (inputs + 1) × units: the biases come last. */
  get weights(): Float32Array[] {
    return this.#layers.map(({ inputs, units, weights, stride }) => {
      const padded = new Float32Array(this.#kernel.buffer, weights)
      const plain = new Float32Array((inputs + 1) * units)
      copyRows(padded, stride / SINGLE, plain, units, inputs + 1, units)
      return plain
    })
  }

  set weights(layers: readonly Float32Array[]) {
    this.#layers.forEach(({ inputs, units, weights, stride }, index) => {
      const padded = new Float32Array(this.#kernel.buffer, weights)
      copyRows(layers[index], units, padded, stride / SINGLE, inputs + 1, units)
    })
  }

  /** Fills `outputs` for the rows at the given places of `inputs`. */
  forward(inputs: RowInputs, places: Int32Array): void {
    const { run } = this.#kernel
    const rows = places.length
    this.#rows = rows
    this.#load(inputs, places)
    this.#layers.forEach((layer, index) => {
      this.#use(layer)
      run.forward(layer.starts, layer.entries, rows)
      const next = this.#layers[index + 1]
      if (next) run.activate(rows, layer.units, this.#activation, next.starts, next.entries)
    })
  }

  /** Takes one step on the batch that `forward` saw last. */
  update(step: AdamStep): void {
    const { run } = this.#kernel
    const { starts, entries, gradient, dots } = this.#scratch
    run.setAdam(...step)
    this.#steps++
    for (let index = this.#layers.length - 1; index >= 0; index--) {
      const layer = this.#layers[index]
      const { sums, stride } = index > 0 ? this.#layers[index - 1] : { sums: 0, stride: 0 }
      this.#use(layer)
      run.transpose(layer.starts, layer.entries, this.#rows, layer.inputs + 1, starts, entries)
      run.backward(starts, entries, gradient, dots, sums, stride, this.#activation, this.#steps)
    }
  }

  #use({ inputs, weights, sums, stride, span }: Layer): void {
    this.#kernel.run.useLayer(inputs, weights, sums, stride, span)
  }

  /** The inner loops go across the rows, so that the processor waits for all of them at once. */
  #load({ denseFeatures, dense, starts, entries }: RowInputs, places: Int32Array): void {
    const width = denseFeatures.length
    const firsts = this.#starts
    const words = this.#words
    const loaded = this.#values
    for (let row = 0; row < places.length; row++) {
      let word = 2 * (firsts[row] + width)
      const end = 2 * starts[places[row] + 1]
      for (let from = 2 * starts[places[row]]; from < end; from++) words[word++] = entries[from]
      words[word] = this.#layers[0].inputs
      loaded[word] = 1
      firsts[row + 1] = word / 2 + 1
    }
    for (let column = 0; column < width; column++) {
      const feature = denseFeatures[column]
      for (let row = 0; row < places.length; row++) {
        const word = 2 * (firsts[row] + column)
        words[word] = feature
        loaded[word] = dense[places[row] * width + column]
      }
    }
  }
}

function copyRows(
  from: Float32Array,
  fromStride: number,
  to: Float32Array,
  toStride: number,
  rows: number,
  width: number,
): void {
  for (let row = 0; row < rows; row++) {
    to.set(from.subarray(row * fromStride, row * fromStride + width), row * toStride)
  }
}
