import { Ranker } from './ranker.ts'

/** How many values of an ascending array are less than `value`: at least `least`, at most `most`. */
export function countBelow(
  sorted: Float64Array | Int32Array,
  value: number,
  least = 0,
  most: number = sorted.length,
): number {
  let low = least
  // The comparison is a coin toss, so it goes into the arithmetic and not into a branch.
  for (let left = most - least; left > 0; left >>>= 1) {
    low += ((left + 1) >>> 1) & -Number(sorted[low + (left >>> 1)] < value)
  }
  return low
}

/** How many values of an ascending array are at most `value`. */
export function countAtMost(sorted: Float64Array | Int32Array, value: number): number {
  let low = 0
  for (let left = sorted.length; left > 0; left >>>= 1) {
    low += ((left + 1) >>> 1) & -Number(sorted[low + (left >>> 1)] <= value)
  }
  return low
}

/** The different values of an ascending array. */
export function distinct(sorted: Float64Array): Float64Array {
  const values = new Float64Array(sorted.length)
  let size = 0
  for (let at = 0; at < sorted.length; at++) {
    if (sorted[at] !== sorted[at - 1]) values[size++] = sorted[at]
  }
  return values.slice(0, size)
}

/** Ranks from 0, with ties sharing their mean rank. */
export function ranksOf(values: Float64Array): Float64Array {
  const ranks = new Float64Array(values.length)
  new Ranker(values.length).rank(values, 0, values.length, ranks)
  return ranks
}
