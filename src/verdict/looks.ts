import { Random } from '../base/random.ts'
import { distinct } from '../base/ranks.ts'
import { scramble } from '../base/scramble.ts'
import type { Dataset } from '../data/dataset.ts'
import type { FoldPlan } from '../evaluate/fold.ts'

const SIGNATURE_SIZE = 256
const LEAST_IN_COMMON = 0.5
/** One class label says little about which data it is from; a run of them does. */
const LABELS_IN_A_MARK = 16

/** A sample of a holdout's rows that does not depend on which others it holds. Plain JSON. */
export type HoldoutSignature = readonly number[]

/**
 * Identifies a holdout, so that looks at it can be counted: the smallest hashes of its rows (a
 * MinHash sketch). It is empty without a holdout. Stores keep these, so the hash may never change.
 */
export function holdoutSignature(dataset: Dataset, { holdout }: FoldPlan): HoldoutSignature {
  if (!holdout) return []
  const { timeline, bar, target } = dataset
  const width = target.outputs.length
  const salt = new Random(target.outputs[0].toLowerCase()).uint32()
  // A move is marked by the price that it starts from: a new horizon looks at the same prices again.
  const marks = target.ahead?.start ?? target.values
  const run = target.ahead ? 1 : LABELS_IN_A_MARK
  const hashes = new Float64Array(holdout.test.length)
  for (const [at, row] of holdout.test.entries()) {
    let hash = mix(salt, timeline ? timeline.time[bar[row]] : row)
    for (let back = 0; back < run && back <= row; back++)
      hash = mix(hash, marks[(row - back) * width] || 0)
    hashes[at] = hash >>> 0
  }
  return [...distinct(hashes.sort()).subarray(0, SIGNATURE_SIZE)]
}

/** Whether at least about half of the smaller holdout's rows are in the other too. */
export function sameHoldout(a: HoldoutSignature, b: HoldoutSignature): boolean {
  if (a.length === 0 || b.length === 0) return false
  // Below the end of the sketch that was cut off first, both list all of their hashes.
  const limit = Math.min(
    ...[a, b].map((hashes) => hashes[SIGNATURE_SIZE - 1] ?? Number.POSITIVE_INFINITY),
  )
  const [some, others] = [a, b].map((hashes) => new Set(hashes.filter((hash) => hash <= limit)))
  const shared = [...some].filter((hash) => others.has(hash)).length
  return shared > 0 && shared >= LEAST_IN_COMMON * Math.min(some.size, others.size)
}

const bytes = new DataView(new ArrayBuffer(8))

function mix(hash: number, value: number): number {
  bytes.setFloat64(0, value)
  return scramble(scramble(hash ^ bytes.getInt32(0)) ^ bytes.getInt32(4))
}
