import { Random } from '../base/random.ts'
import { type Rows, range } from '../base/rows.ts'
import { membersByGroup } from '../evaluate/splits/by-group.ts'

/** Observations in blocks that are nearly independent of each other. */
export interface Partition {
  readonly blocks: number
  readonly blockOf: Int32Array
  /** Widens the standard error for the dependence that still crosses the blocks' edges. */
  readonly inflation: number
}

/** Fewer blocks say too little about their own spread. */
const FEWEST_BLOCKS = 5
const MOST_TIME_BLOCKS = 30
const MOST_RANDOM_BLOCKS = 50
/** Each block costs a pass over the holdout, so a large one has fewer, and a slightly wider interval. */
const PREDICTIONS_SCORED = 2_000_000
const ENOUGH_BLOCKS = 10
/** The lengths of a block of time, in reaches of the dependence. */
const WANTED_LENGTH = 5
const SHORTEST_LENGTH = 2

/**
 * Contiguous blocks of time. `periodOf` numbers the observations' periods from 0, ascending, and
 * observations up to `reach` periods apart depend on each other. Undefined if time is too short.
 */
export function timeBlocks(periodOf: Int32Array, reach: number): Partition | undefined {
  const periods = periodOf[periodOf.length - 1] + 1
  const wanted = Math.max(FEWEST_BLOCKS, Math.floor(periods / reach / WANTED_LENGTH))
  const blocks = Math.min(MOST_TIME_BLOCKS, Math.round(Math.sqrt(periods)), wanted)
  const length = periods / blocks
  if (!(blocks >= FEWEST_BLOCKS && length >= SHORTEST_LENGTH * reach)) return undefined
  const blockOf = new Int32Array(periodOf.length)
  for (let at = 0; at < blockOf.length; at++) blockOf[at] = (periodOf[at] * blocks) / periods
  // Overlapping labels correlate as 1 − lag / reach. A block's variance misses this share of that.
  const missed = (reach - 1 / reach) / (3 * length)
  return { blocks, blockOf, inflation: 1 / Math.sqrt(1 - missed) }
}

/**
 * Deals whole groups, or else single rows, to blocks at random. Undefined if they are too few.
 * `width` is the number of predictions for each row.
 */
export function randomBlocks(
  rows: Rows,
  width: number,
  groups?: Int32Array,
): Partition | undefined {
  const members = groups && membersByGroup(rows, groups)
  const affordable = Math.floor(PREDICTIONS_SCORED / (rows.length * width))
  const units = members?.length ?? rows.length
  const blocks = Math.min(MOST_RANDOM_BLOCKS, units, Math.max(ENOUGH_BLOCKS, affordable))
  if (blocks < FEWEST_BLOCKS) return undefined
  const blockOf = new Int32Array(rows.length)
  const order = new Random('blocks').shuffle(range(0, units))
  for (let unit = 0; unit < units; unit++) {
    if (!members) blockOf[unit] = order[unit] % blocks
    else for (const at of members[unit]) blockOf[at] = order[unit] % blocks
  }
  return { blocks, blockOf, inflation: 1 }
}
