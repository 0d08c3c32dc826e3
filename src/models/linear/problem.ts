import { Cache } from '../../base/cache.ts'
import { dot, rowOf } from '../../base/vectors.ts'
import type { Training } from '../model.ts'
import { meanProducts, meanSquare } from './loss.ts'
import {
  fingerprint,
  type WeightedDesign,
  weightedDesignOf,
  weightingKey,
} from './weighted-design.ts'

/** All that a least-squares fit needs to know of one output. */
export interface Response {
  /** The labels' weighted mean, or 0 without an intercept. */
  readonly centre: number
  /** The labels' root mean square about the centre. */
  readonly spread: number
  /** The weighted mean product of the centred labels with each centred column. */
  readonly covariances: Float64Array
}

/** Only these are cached: they are small, and the rows of a few large folds would push them out. */
export interface Sums
  extends Pick<
    WeightedDesign,
    'rows' | 'width' | 'scaling' | 'origin' | 'centres' | 'totalWeight'
  > {
  readonly responses: readonly Response[]
  /** Absent for wide data, whose solvers go through the rows. */
  readonly gram?: Float64Array
}

/** A fold's regression, whatever the penalty. */
export interface Problem {
  /** Names the design and the labels. */
  readonly key: string
  readonly cache: Cache
  readonly sums: Sums
  design(): WeightedDesign
}

export function problemOf(training: Training, intercept: boolean): Problem {
  const { target, weights, cache } = training
  const key = `${weightingKey(training, weights, intercept)}/${fingerprint(target.values)}`
  const sums = cache.get(key, () => {
    const design = weightedDesignOf({ ...training, cache: new Cache() }, weights, intercept)
    const { rows, width, scaling, origin, centres, totalWeight } = design
    const responses = target.outputs.map((_, output) => responseOf(design, training, output))
    const gram = gramPays(design) ? gramOf(design) : undefined
    return { rows, width, scaling, origin, centres, totalWeight, responses, gram }
  })
  return { key, cache, sums, design: () => weightedDesignOf(training, weights, intercept) }
}

function responseOf(design: WeightedDesign, { target, rows }: Training, output: number): Response {
  const { shares } = design
  const labels = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) {
    labels[at] = target.values[rows[at] * target.outputs.length + output]
  }
  const centre = design.intercept ? dot(shares, labels) : 0
  let square = 0
  for (let at = 0; at < rows.length; at++) {
    labels[at] -= centre
    square += shares[at] * labels[at] * labels[at]
  }
  return { centre, spread: Math.sqrt(square), covariances: meanProducts(design, labels) }
}

/** Whether one Gram matrix costs less than the passes over the rows that it saves. */
function gramPays({ width, rows, tiles, entries }: WeightedDesign): boolean {
  const values = tiles.length + entries.length / 2
  return width <= 128 || (width <= 1024 && width < rows && width ** 2 < values)
}

/** The weighted mean product of every two centred columns, width × width. */
function gramOf(design: WeightedDesign): Float64Array {
  const { width } = design
  const [withOnes] = meanSquare(design).hessians(new Float64Array(width + 1))
  const gram = new Float64Array(width * width)
  for (let row = 0; row < width; row++) {
    gram.set(rowOf(withOnes, row, width + 1).subarray(0, width), row * width)
  }
  return gram
}
