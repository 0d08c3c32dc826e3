import type { Random } from '../base/random.ts'
import type { Observation } from './standings.ts'

/** An observation with its objectives reduced to one number. */
export interface Ranked extends Observation {
  /** NaN for a trial that failed or broke a constraint. */
  readonly loss: number
}

/** Best first: feasible trials by loss, then the others by violation, failed ones last. */
export function rank(observations: readonly Observation[], random: Random): Ranked[] {
  const feasible = observations.filter(({ violation }) => violation === 0)
  const combined = scalarisation(feasible, random)
  return observations
    .map(({ number, point, losses, violation, pruned }) => {
      const loss = violation === 0 ? combined(losses) : Number.NaN
      return { number, point, losses, violation, pruned, loss }
    })
    .sort((a, b) => a.violation - b.violation || a.loss - b.loss || a.number - b.number)
}

/**
 * Several objectives become one by Chebyshev's norm under random weights, as in Knowles's ParEGO:
 * each trial aims at another part of the front, and concave parts are reached too.
 */
function scalarisation(
  feasible: readonly Observation[],
  random: Random,
): (losses: readonly number[]) => number {
  if (feasible.length === 0 || feasible[0].losses.length === 1) return (losses) => losses[0]
  const scales = feasible[0].losses.map((_, objective) => {
    const sorted = new Float64Array(feasible.map(({ losses }) => losses[objective])).sort()
    // A quartile, since a few wild losses would flatten the rest.
    const span = sorted[Math.floor(sorted.length * 0.75)] - sorted[0]
    const weight = -Math.log(1 - random.float())
    return {
      best: sorted[0],
      weight: weight / (span || sorted[sorted.length - 1] - sorted[0] || 1),
    }
  })
  return (losses) => {
    const terms = scales.map(({ best, weight }, objective) => weight * (losses[objective] - best))
    return Math.max(...terms) + 0.05 * terms.reduce((sum, term) => sum + term)
  }
}
