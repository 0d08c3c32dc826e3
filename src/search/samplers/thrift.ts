import { mean } from '../../base/moments.ts'
import { Random } from '../../base/random.ts'
import type { Domain, Point } from '../domain.ts'
import type { SamplerContext } from './sampler.ts'

/**
 * The expected improvement is divided by the cost to this power. More of it where results are mostly
 * noise saved no more time, and found worse trials.
 */
const THRIFT = 0.7
const COSTED_DRAWS = 64
/** Long enough to cross a step of most whole-number ranges. */
const PROBE = 0.25

/** What a trial's cost takes off the logarithm of its expected improvement. */
export type Price = (point: Point) => number

/**
 * Even a free trial uses up one of the sweep's, so each is charged the cost of an average one on top
 * of its own. The dear then lose much, and the cheap gain little.
 */
export function pricing({ domain, cost, seed }: SamplerContext): Price {
  if (!cost) return () => 0
  const costAt = (point: Point): number => cost(domain.decode(point))
  let average: number | undefined
  return (point) => {
    average ??= mean(randomPoints(domain, seed).map(costAt).filter(Number.isFinite))
    const price = THRIFT * Math.log1p(costAt(point) / average)
    return Number.isFinite(price) ? price : 0
  }
}

/** The slope of the price along each numeric axis, measured from `point` toward the middle. */
export function tollsAt(domain: Domain, price: Price, point: Point): number[] {
  const here = price(point)
  return point.map((coordinate, axis) => {
    if (!domain.axes[axis].ordered || Number.isNaN(coordinate)) return 0
    const probe = coordinate < 0.5 ? PROBE : -PROBE
    return (price(point.with(axis, coordinate + probe)) - here) / probe
  })
}

function randomPoints(domain: Domain, seed: number): Point[] {
  const random = new Random(seed, 'cost')
  return Array.from({ length: COSTED_DRAWS }, () => domain.build(random))
}
