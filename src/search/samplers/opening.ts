import { Random } from '../../base/random.ts'
import type { Domain, Point } from '../domain.ts'

const STRATA = 8
/** The ends of a range are often disasters, which teach little, so the first trials keep off them. */
const FIRST_MARGIN = 0.15

/**
 * The trials before there is anything to learn from: each model at its start values, then Latin
 * hypercubes, in which every eight trials cover each eighth of each range.
 */
export function openingPoint(domain: Domain, seed: number, index: number, random: Random): Point {
  const defaults = defaultTrials(domain)
  if (index < defaults) return domain.build(random, (axis) => defaultOf(domain, axis, index))
  const place = index - defaults
  const cube = new Random(seed, 'hypercube', Math.floor(place / STRATA))
  const strata = domain.axes.map(() => cube.shuffle([...Array(STRATA).keys()])[place % STRATA])
  return domain.build(random, (axis) => {
    const margin = place < STRATA && domain.axes[axis].ordered ? FIRST_MARGIN : 0
    return domain.at(axis, margin + ((1 - 2 * margin) * (strata[axis] + random.float())) / STRATA)
  })
}

/** As many as the widest choice that other dimensions depend on has values. */
export function defaultTrials(domain: Domain): number {
  const forks = domain.axes.filter((_, axis) => forksAt(domain, axis))
  return Math.max(1, ...forks.map(({ levels }) => levels))
}

function defaultOf(domain: Domain, axis: number, index: number): number {
  const { start } = domain.space[axis]
  const { ordered, levels, coordinate } = domain.axes[axis]
  const usual = start === undefined ? Number.NaN : coordinate(start)
  if (forksAt(domain, axis)) return ((usual || 0) + index) % levels
  return Number.isNaN(usual) && ordered ? 0.5 : usual
}

function forksAt(domain: Domain, axis: number): boolean {
  return !domain.axes[axis].ordered && domain.parents.includes(axis)
}
