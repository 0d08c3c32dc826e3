import { scramble } from '../base/scramble.ts'
import type { Point } from './domain.ts'

const double = new Float64Array(1)
const halves = new Int32Array(double.buffer)

/** A set of points that keeps a 53-bit hash of each, so that a million of them take little room. */
export class PointSet {
  readonly #hashes = new Set<number>()

  get size(): number {
    return this.#hashes.size
  }

  add(point: Point): void {
    this.#hashes.add(hash(point))
  }

  has(point: Point): boolean {
    return this.#hashes.has(hash(point))
  }
}

function hash(point: Point): number {
  let a = 0x9e3779b9 | 0
  let b = 0x243f6a88 | 0
  for (const coordinate of point) {
    // NaN has many bit patterns, and zero has two.
    double[0] = Number.isNaN(coordinate) ? -1 : coordinate + 0
    a = scramble(a ^ halves[0])
    b = scramble(b ^ halves[1]) + a
    a = scramble(a ^ b)
  }
  return (a >>> 0) * 2 ** 21 + (scramble(b) >>> 11)
}
