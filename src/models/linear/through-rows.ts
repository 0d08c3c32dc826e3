import { rowOf } from '../../base/vectors.ts'
import { type Columns, columnsOf } from './columns.ts'
import { type LinearKernel, takeKernel } from './kernel.ts'
import type { Problem } from './problem.ts'
import type { SquaredError } from './squared-error.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** The kernel multiplies about so many values of a dense column in the time of one elsewhere. */
const DENSE_SPEED = 5

/**
 * Keeps the weighted fitted values of the uncentred columns, so that a move touches only a column's
 * own entries. The centres take the same amount from every row, which two sums account for. It takes
 * the kernel.
 */
export class ThroughRows implements SquaredError {
  readonly curvatures: Float64Array
  readonly stepCost: number
  readonly #design: WeightedDesign
  readonly #columns: Columns
  readonly #run: LinearKernel['run']
  /** The address of the dense columns. */
  readonly #dense: number
  /** Views of the kernel's memory. `#column` is all zero between uses. */
  readonly #shares: Float64Array
  readonly #fitted: Float64Array
  readonly #column: Float64Array
  /** The fitted values' mean, and what the centres take from each. */
  #mean = 0
  #centre = 0

  constructor(
    { cache, design: designOf }: Problem,
    readonly covariances: Float64Array,
  ) {
    const design = designOf()
    const columns = cache.get(`${design.key}/columns`, () => columnsOf(design))
    const { stride, dense, values } = columns
    const kernel = takeKernel()
    this.#design = design
    this.#columns = columns
    this.#run = kernel.run
    this.#dense = kernel.copyIn(dense)
    const address = kernel.allocate(3 * stride * 8)
    const vectors = new Float64Array(kernel.buffer, address, 3 * stride).fill(0)
    vectors.set(design.shares)
    this.#shares = rowOf(vectors, 0, stride)
    this.#fitted = rowOf(vectors, 1, stride)
    this.#column = rowOf(vectors, 2, stride)
    this.stepCost = 10 + (2 * (dense.length / DENSE_SPEED + values.length)) / design.width
    this.curvatures = cache.get(`${design.key}/curvatures`, () =>
      covariances.map((_, feature) => this.hessian([feature])[0]),
    )
  }

  hessianCost(size: number): number {
    return (size ** 2 * this.stepCost) / 4
  }

  restart(coefficients: Float64Array): void {
    this.#fitted.fill(0)
    this.#mean = 0
    this.#centre = 0
    for (let feature = 0; feature < coefficients.length; feature++) {
      if (coefficients[feature] !== 0) this.move(feature, coefficients[feature])
    }
  }

  pull(feature: number): number {
    const product = this.#meanProduct(feature, this.#fitted, this.#mean, this.#centre)
    return this.covariances[feature] - product
  }

  move(feature: number, change: number): void {
    this.#add(feature, change, this.#fitted)
    this.#mean += change * this.#design.means[feature]
    this.#centre += change * this.#design.centres[feature]
  }

  hessian(features: readonly number[]): Float64Array {
    const { means, centres } = this.#design
    const column = this.#column
    const hessian = new Float64Array(features.length ** 2)
    features.forEach((feature, row) => {
      this.#add(feature, 1, column)
      for (let at = 0; at <= row; at++) {
        const product = this.#meanProduct(features[at], column, means[feature], centres[feature])
        hessian[row * features.length + at] = product
      }
      this.#add(feature, -1, column)
    })
    return hessian
  }

  /** Of a centred column with `vector` less `centre`, given the vector's own mean. */
  #meanProduct(feature: number, vector: Float64Array, mean: number, centre: number): number {
    const { means, centres } = this.#design
    return this.#dot(feature, vector) - centre * means[feature] - centres[feature] * (mean - centre)
  }

  #dot(feature: number, vector: Float64Array): number {
    const { stride, starts, positions, values } = this.#columns
    const slot = this.#design.slots[feature]
    if (slot < this.#design.columns) {
      return this.#run.dotColumn(this.#dense + slot * stride * 4, stride, vector.byteOffset)
    }
    let sum = 0
    for (let entry = starts[slot]; entry < starts[slot + 1]; entry++) {
      sum += vector[positions[entry]] * values[entry]
    }
    return sum
  }

  /** Adds `factor` times a column to `into`, each row times its share. */
  #add(feature: number, factor: number, into: Float64Array): void {
    const { stride, starts, positions, values } = this.#columns
    const shares = this.#shares
    const slot = this.#design.slots[feature]
    if (slot < this.#design.columns) {
      const column = this.#dense + slot * stride * 4
      this.#run.addColumn(column, stride, factor, shares.byteOffset, into.byteOffset)
    }
    for (let entry = starts[slot]; entry < starts[slot + 1]; entry++) {
      into[positions[entry]] += factor * values[entry] * shares[positions[entry]]
    }
  }
}
