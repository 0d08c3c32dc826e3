import type { Random } from '../../base/random.ts'
import type { Domain, Point } from '../domain.ts'
import { normalCdf } from '../normal.ts'

const LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI)
const NARROWEST = 0.01
/** A kernel's mass beyond this many bandwidths is too small to matter. */
const REACH = 3

/** One axis of every kernel. A kernel whose trial lacks the axis is uniform on it. */
interface Column {
  readonly centres: Float64Array
  /** One over each bandwidth; 0 for a uniform kernel. */
  readonly sharpness: Float64Array
  /** The logarithm of each kernel's density at its centre. */
  readonly peaks: Float64Array
}

/** An even mixture of one kernel around each point and a uniform one, which keeps all places possible. */
export class Parzen {
  readonly #domain: Domain
  readonly #points: readonly Point[]
  readonly #columns: (Column | undefined)[]
  readonly #terms: Float64Array

  constructor(domain: Domain, points: readonly Point[]) {
    this.#domain = domain
    this.#points = [...points, domain.axes.map(() => Number.NaN)]
    this.#columns = domain.axes.map(() => undefined)
    this.#terms = new Float64Array(this.#points.length)
  }

  draw(random: Random): Point {
    const kernel = Math.floor(random.float() * this.#points.length)
    return this.#domain.build(random, (axis) => {
      const centre = this.#points[kernel][axis]
      if (Number.isNaN(centre)) return centre
      if (!this.#domain.axes[axis].ordered)
        return random.float() < this.#straying(axis) ? Number.NaN : centre
      const sharpness = this.#column(axis).sharpness[kernel]
      for (;;) {
        const drawn = centre + random.normal() / sharpness
        if (drawn >= 0 && drawn <= 1) return drawn
      }
    })
  }

  /** Relative to the uniform distribution. */
  logDensity(point: Point): number {
    const terms = this.#terms
    terms.fill(Math.log(1 / terms.length))
    for (let axis = 0; axis < point.length; axis++) {
      if (Number.isNaN(point[axis])) continue
      if (this.#domain.axes[axis].ordered) addGaussians(terms, this.#column(axis), point[axis])
      else this.#addChoices(axis, point[axis])
    }
    return logSumExp(terms)
  }

  /** The chance that a kernel forgets its own choice and takes any. */
  #straying(axis: number): number {
    const { levels } = this.#domain.axes[axis]
    return levels / (levels + this.#points.length)
  }

  #addChoices(axis: number, choice: number): void {
    const straying = this.#straying(axis)
    const same = Math.log(straying + (1 - straying) * this.#domain.axes[axis].levels)
    const other = Math.log(straying)
    for (let kernel = 0; kernel < this.#terms.length; kernel++) {
      const centre = this.#points[kernel][axis]
      if (!Number.isNaN(centre)) this.#terms[kernel] += centre === choice ? same : other
    }
  }

  #column(axis: number): Column {
    this.#columns[axis] ??= columnOf(this.#points, axis, this.#domain.axes[axis].levels)
    return this.#columns[axis]
  }
}

/** A bandwidth is the larger gap to a neighbour, above a floor that sinks as points are added. */
function columnOf(points: readonly Point[], axis: number, levels: number): Column {
  const centres = new Float64Array(points.length)
  const sharpness = new Float64Array(points.length)
  const peaks = new Float64Array(points.length)
  for (let kernel = 0; kernel < points.length; kernel++) centres[kernel] = points[kernel][axis]
  const order = ascending(centres)
  const floor = Math.max(NARROWEST, 1 / (order.length + 2), 0.4 / levels)
  const usualPeak = peakOf(0.5, 1 / floor)
  for (let place = 0; place < order.length; place++) {
    const kernel = order[place]
    const centre = centres[kernel]
    const before = place > 0 ? centre - centres[order[place - 1]] : 0
    const after = place + 1 < order.length ? centres[order[place + 1]] - centre : 0
    const width = Math.max(floor, before, after)
    const usual = width === floor && Math.min(centre, 1 - centre) > REACH * width
    sharpness[kernel] = 1 / width
    peaks[kernel] = usual ? usualPeak : peakOf(centre, 1 / width)
  }
  for (let kernel = 0; kernel < points.length; kernel++) centres[kernel] ||= 0
  return { centres, sharpness, peaks }
}

/**
 * The indices of the coordinates that are not NaN, lowest first. Each is packed below its rounded
 * coordinate in one integer, since plain integers sort several times faster than by a callback.
 */
function ascending(coordinates: Float64Array): Uint32Array {
  const bits = 32 - Math.clz32(coordinates.length)
  const keys = new Uint32Array(coordinates.length)
  let count = 0
  for (let index = 0; index < coordinates.length; index++) {
    if (Number.isNaN(coordinates[index])) continue
    keys[count++] = ((coordinates[index] * (1 << (30 - bits))) << bits) | index
  }
  const order = keys.subarray(0, count).sort()
  for (let place = 0; place < count; place++) order[place] &= (1 << bits) - 1
  return order
}

/** Of a normal distribution cut off at 0 and 1. */
function peakOf(centre: number, sharpness: number): number {
  const inside = 1 - tail(centre * sharpness) - tail((1 - centre) * sharpness)
  return Math.log(sharpness / inside) - LOG_ROOT_TWO_PI
}

function tail(z: number): number {
  return z > REACH ? 0 : normalCdf(-z)
}

function addGaussians(terms: Float64Array, column: Column, coordinate: number): void {
  const { centres, sharpness, peaks } = column
  for (let kernel = 0; kernel < terms.length; kernel++) {
    const z = (coordinate - centres[kernel]) * sharpness[kernel]
    terms[kernel] += peaks[kernel] - 0.5 * z * z
  }
}

function logSumExp(terms: Float64Array): number {
  let largest = -Infinity
  for (let index = 0; index < terms.length; index++)
    if (terms[index] > largest) largest = terms[index]
  let sum = 0
  for (let index = 0; index < terms.length; index++)
    if (terms[index] > largest - 20) sum += Math.exp(terms[index] - largest)
  return largest + Math.log(sum)
}
