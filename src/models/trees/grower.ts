import type { Random } from '../../base/random.ts'
import { type ClassWeight, rowWeights } from '../class-weight.ts'
import type { Training } from '../model.ts'
import type { Bins } from './bins.ts'
import { EnsembleBuilder } from './ensemble.ts'
import type { Settings, TreeKernel } from './tree-kernel.ts'

/** A limit as the kernels take it: in 32 bits, and the largest of those for none. */
export function limitOf(limit: number | null): number {
  return Math.min(limit || Number.POSITIVE_INFINITY, 2 ** 31 - 1)
}

/** The weights of the training rows, in their order. */
export function weightsOf<Weights extends Float32Array | Float64Array>(
  training: Training,
  classWeight: ClassWeight,
  into: Weights,
): Weights {
  const { rows } = training
  const byRow = rowWeights(training, classWeight)
  if (byRow) for (let at = 0; at < rows.length; at++) into[at] = byRow[rows[at]]
  else into.fill(1, 0, rows.length)
  if (!into.some((weight) => weight > 0)) throw new Error('no training row has any weight')
  return into
}

/** Readies a kernel to grow trees. Its memory does not move after this. */
export function prepareGrower(
  kernel: TreeKernel<{ prepare(top: number): void }>,
  bins: Bins,
  random: Random,
  settings: Settings,
): EnsembleBuilder {
  const seed = (BigInt(random.uint32()) << 32n) | BigInt(random.uint32())
  kernel.set({ ...bins, ...settings, seed })
  kernel.run.prepare(kernel.allocate(0))
  return new EnsembleBuilder(bins.featureCount, kernel.buffer, kernel.address('tree'))
}
