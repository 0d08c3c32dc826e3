import { Ranker } from '../../base/ranker.ts'
import { countAtMost } from '../../base/ranks.ts'

export const ACROSS_STATS = ['rank', 'zscore'] as const
export type AcrossStat = (typeof ACROSS_STATS)[number]

/** Calls `visit` with the start and end of each run of equal times. */
export function forEachTime(time: Float64Array, visit: (start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < time.length; start = end) {
    end = countAtMost(time, time[start])
    visit(start, end)
  }
}

/**
 * Each value against the others of its time. Ranks lie between -0.5 and 0.5, and ties share their
 * mean rank; z-scores use the sample standard deviation. Missing values take no part.
 */
export function acrossEntities(
  time: Float64Array,
  values: Float64Array,
  stat: AcrossStat,
): Float64Array {
  return stat === 'rank' ? ranksAcross(time, values) : zscoresAcross(time, values)
}

function ranksAcross(time: Float64Array, values: Float64Array): Float64Array {
  const ranks = new Float64Array(values.length)
  let longest = 0
  forEachTime(time, (start, end) => {
    longest = Math.max(longest, end - start)
  })
  const ranker = new Ranker(longest)
  forEachTime(time, (start, end) => {
    const count = ranker.rank(values, start, end, ranks)
    for (let at = start; at < end; at++) ranks[at] = (ranks[at] + 0.5) / count - 0.5
  })
  return ranks
}

function zscoresAcross(time: Float64Array, values: Float64Array): Float64Array {
  const zscores = new Float64Array(values.length)
  forEachTime(time, (start, end) => {
    // Measured from the first value, equal values have a spread of exactly zero.
    let origin = Number.NaN
    let count = 0
    let sum = 0
    for (let at = start; at < end; at++) {
      if (Number.isNaN(values[at])) continue
      if (count++ === 0) origin = values[at]
      sum += values[at] - origin
    }
    let squares = 0
    for (let at = start; at < end; at++) {
      zscores[at] = values[at] - origin - sum / count
      if (!Number.isNaN(values[at])) squares += zscores[at] * zscores[at]
    }
    const std = Math.sqrt(squares / (count - 1))
    for (let at = start; at < end; at++) {
      if (!Number.isNaN(values[at])) zscores[at] = std > 0 ? zscores[at] / std : 0
    }
  })
  return zscores
}
