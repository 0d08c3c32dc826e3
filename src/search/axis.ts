import { canonical } from './distribution.ts'
import type { Distribution, Value } from './space.ts'

/** How far `bentAxisOf` goes toward a logarithmic scale, and the most that it favours the low end. */
const BEND = 0.6
const MOST_STRETCH = 16
/** Above this, bending could round a whole number to its neighbour. */
const LARGEST_BENT = 1e12

/**
 * A distribution as the samplers see it. The coordinate of a number lies from 0 to 1, where a
 * uniform draw follows the distribution unless the axis is bent; that of a choice is its index.
 */
export interface Axis {
  /** Whether nearby coordinates mean similar values. A choice has no such order. */
  readonly ordered: boolean
  /** The number of distinct values; infinity for a continuous range. */
  readonly levels: number
  /** The value with this index, if `levels` is finite. */
  level(index: number): Value
  value(coordinate: number): Value
  /** Of the nearest value in the range; NaN for the wrong type or an unlisted choice. */
  coordinate(value: Value): number
}

export function axisOf(distribution: Distribution): Axis {
  if ('choice' in distribution) return choiceAxis(distribution.choice)
  const whole = 'int' in distribution
  const [low, high] = whole ? distribution.int : distribution.float
  const step = distribution.step ?? (whole || low === high ? 1 : 0)
  const log = Boolean(distribution.log) && low < high
  return step > 0 ? steppedAxis(low, high, step, log) : continuousAxis(low, high, log)
}

/**
 * A linear range above 0, such as a learning rate's or a number of trees, mostly matters by ratios:
 * 0.01 and 0.02 differ more than 0.41 and 0.42. This axis gives its low end more room.
 */
export function bentAxisOf(distribution: Distribution): Axis {
  const axis = axisOf(distribution)
  if ('choice' in distribution || distribution.log) return axis
  const [low, high] = 'int' in distribution ? distribution.int : distribution.float
  if (low <= 0 || low === high || high > LARGEST_BENT) return axis
  const bend = Math.min(BEND * Math.log(high / low), Math.log(MOST_STRETCH))
  const span = Math.expm1(bend)
  return {
    ...axis,
    value: (coordinate) => axis.value(Math.expm1(bend * coordinate) / span),
    coordinate: (value) => Math.log1p(span * axis.coordinate(value)) / Math.log1p(span),
  }
}

function choiceAxis(choices: readonly Value[]): Axis {
  const indices = new Map(choices.map((choice, index) => [canonical(choice), index]))
  return {
    ordered: false,
    levels: choices.length,
    level: (index) => choices[index],
    value: (index) => choices[index],
    coordinate: (value) => indices.get(canonical(value)) ?? Number.NaN,
  }
}

function continuousAxis(low: number, high: number, log: boolean): Axis {
  const from = log ? Math.log(low) : low
  const width = (log ? Math.log(high) : high) - from
  return {
    ordered: true,
    levels: Number.POSITIVE_INFINITY,
    level: () => low,
    value(coordinate) {
      if (coordinate <= 0) return low
      if (coordinate >= 1) return high
      const scaled = from + coordinate * width
      return clamp(log ? Math.exp(scaled) : scaled, low, high)
    },
    coordinate(value) {
      if (typeof value !== 'number') return Number.NaN
      const inside = clamp(value, low, high)
      return ((log ? Math.log(inside) : inside) - from) / width || 0
    },
  }
}

/** Each level owns the half step on either side of it, so the ends are as likely as the rest. */
function steppedAxis(low: number, high: number, step: number, log: boolean): Axis {
  const decimals = Math.max(decimalsOf(low), decimalsOf(step))
  const level = (index: number): number => {
    const value = low + index * step
    // 0.1 + 2 × 0.1 must read 0.3, and no level may be −0, which JSON would lose.
    return (decimals === 0 || decimals > 100 ? value : Number(value.toFixed(decimals))) + 0
  }
  const steps = Math.round((high - low) / step)
  const last = level(steps) > high ? steps - 1 : steps
  const cells = continuousAxis(low - step / 2, low + (last + 0.5) * step, log)
  const nearest = (value: number): number => level(clamp(Math.round((value - low) / step), 0, last))
  return {
    ordered: true,
    levels: last + 1,
    level,
    value: (coordinate) => nearest(cells.value(coordinate) as number),
    coordinate: (value) => cells.coordinate(typeof value === 'number' ? nearest(value) : value),
  }
}

function decimalsOf(value: number): number {
  const [digits, exponent] = Math.abs(value).toExponential().split('e')
  return Math.max(0, digits.replace('.', '').length - 1 - Number(exponent))
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value))
}
