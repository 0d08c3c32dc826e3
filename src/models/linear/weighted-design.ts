import { sha256 } from '../../base/hash.ts'
import { sum } from '../../base/moments.ts'
import { oncePer } from '../../base/once-per.ts'
import { gather } from '../../base/rows.ts'
import type { Sample } from '../numeric/standardise.ts'
import { designOf } from './design.ts'
import { type Centred, meanProducts } from './loss.ts'

/** A design with the weights of its rows. With an intercept its centres are weighted means. */
export interface WeightedDesign extends Centred {
  /** Names the features, the rows, their weights and the centres. */
  readonly key: string
  readonly intercept: boolean
  readonly totalWeight: number
}

/** Names an array by its contents, for a cache key. */
export const fingerprint = oncePer((values: Float64Array): string =>
  sha256(new Uint8Array(values.buffer, values.byteOffset, values.byteLength)).slice(0, 24),
)

export function weightingKey(
  { key }: Sample,
  weights: Float64Array | undefined,
  intercept: boolean,
): string {
  return `${key}/${weights ? fingerprint(weights) : 'even'}/${intercept}`
}

/** `weights` are indexed by row of the data set. */
export function weightedDesignOf(
  sample: Sample,
  weights: Float64Array | undefined,
  intercept: boolean,
): WeightedDesign {
  const design = designOf(sample)
  const key = weightingKey(sample, weights, intercept)
  const { means, ...weighting } = sample.cache.get(key, () => {
    const ones = new Float64Array(design.rows).fill(1)
    const shares = weights ? gather(weights, sample.rows) : ones.slice()
    const totalWeight = sum(shares)
    for (let at = 0; at < shares.length; at++) shares[at] /= totalWeight
    const means = meanProducts({ ...design, shares, centres: new Float64Array(design.width) }, ones)
    return { shares, totalWeight, means }
  })
  const centres = intercept ? means : design.origin
  return { ...design, ...weighting, key, intercept, centres }
}
