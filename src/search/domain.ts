import { InputError } from '../base/input-error.ts'
import type { Random } from '../base/random.ts'
import { type Axis, axisOf, clamp } from './axis.ts'
import type { Params, Space, Value } from './space.ts'

const MOST_DIMENSIONS = 1000

/** A coordinate on each axis of a domain; NaN where the dimension does not exist. */
export type Point = number[]

/** A space in numbers: it turns parameters into points and back, and knows which axes exist when. */
export class Domain {
  readonly axes: readonly Axis[]
  /** The axis that each one depends on, or −1, and the coordinate that this parent must have. */
  readonly parents: readonly number[]
  readonly required: readonly number[]

  constructor(
    readonly space: Space,
    makeAxis: typeof axisOf = axisOf,
  ) {
    if (space.length > MOST_DIMENSIONS)
      throw new InputError(
        `the search has ${space.length} parameters and can take ${MOST_DIMENSIONS}; fix the values of some`,
      )
    this.axes = space.map(({ distribution }) => makeAxis(distribution))
    this.parents = space.map(({ name, when }, axis) => {
      const parent = space.findIndex((other) => other.name === when?.name)
      if (when && (parent < 0 || parent >= axis))
        throw new InputError(`"${name}" depends on "${when.name}", which must come before it`)
      return parent
    })
    this.required = space.map(({ when }, axis) =>
      when ? this.axes[this.parents[axis]].coordinate(when.is) : Number.NaN,
    )
  }

  /** Whether `axis` exists, given the coordinates before it. */
  exists(point: Point, axis: number): boolean {
    const parent = this.parents[axis]
    return parent < 0 || point[parent] === this.required[axis]
  }

  /** A valid point near the coordinates that `pick` gives; where it gives NaN, a random one. */
  build(random: Random, pick: (axis: number) => number = () => Number.NaN): Point {
    const point: Point = []
    for (let axis = 0; axis < this.axes.length; axis++) {
      if (!this.exists(point, axis)) {
        point.push(Number.NaN)
        continue
      }
      const picked = pick(axis)
      point.push(this.#snap(axis, Number.isNaN(picked) ? this.at(axis, random.float()) : picked))
    }
    return point
  }

  /** The coordinate at a quantile, from 0 up to 1, of an axis's distribution. */
  at(axis: number, quantile: number): number {
    const { ordered, levels } = this.axes[axis]
    return ordered ? quantile : Math.floor(quantile * levels)
  }

  encode(params: Params): Point {
    return this.space.map(({ name }, axis) =>
      Object.hasOwn(params, name) ? this.axes[axis].coordinate(params[name]) : Number.NaN,
    )
  }

  decode(point: Point): Params {
    const entries: [string, Value][] = []
    point.forEach((coordinate, axis) => {
      if (!Number.isNaN(coordinate))
        entries.push([this.space[axis].name, this.axes[axis].value(coordinate)])
    })
    return Object.fromEntries(entries)
  }

  #snap(index: number, coordinate: number): number {
    const axis = this.axes[index]
    if (!axis.ordered) return coordinate
    if (Number.isFinite(axis.levels)) return axis.coordinate(axis.value(coordinate))
    return clamp(coordinate, 0, 1)
  }
}
