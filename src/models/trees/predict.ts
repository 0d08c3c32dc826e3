import type { Query } from '../model.ts'
import { softmax } from '../numeric/softmax.ts'
import type { Cuts } from './bins.ts'
import { codedColumns } from './coded-columns.ts'
import { type Ensemble, NODE_WORDS, treeCount } from './ensemble.ts'
import { type TreeKernel, treeKernel } from './tree-kernel.ts'
import { UsedColumns } from './used-columns.ts'

interface Walker {
  addTree(firstNode: number, nodeCount: number, count: number, shift: number): void
}

const ensembleKernel = treeKernel<Walker>('ensemble')

/** The one ensemble, if any, that the kernel holds whole. A live program asks it for row after row. */
let inKernel = new WeakMap<Ensemble, UsedColumns>()

/** Trees and rows go to the kernel in batches, so that its memory stays small. */
const BATCH_NODES = 2 ** 20
const BATCH_VALUES = 2 ** 21
/** No power of two, whose columns would contend for the same sets of the cache. */
const BATCH_ROWS = 4032
const SIFTED_AT_ONCE = 64
/** Mirrors `kernels/ensemble/sift.ts`. Only sifting reads codes. */
const MOST_SIFTED = 256

/** Tree t adds its leaves `t × shift` outputs further on. */
interface Job {
  readonly outputs: number
  readonly shift: number
  readonly cuts?: Cuts
}

/**
 * Rows × outputs: the sum of the leaves that each row reaches. `cuts` make it quicker on a fold, if
 * every threshold is the low of one of their bins.
 */
export function sumLeaves(
  ensemble: Ensemble,
  query: Query,
  outputs: number,
  cuts?: Cuts,
): Float64Array {
  return walk(ensemble, query, { outputs, shift: 0, cuts })
}

/** Rows × trees: the leaf that each row reaches in each tree of one output. */
export function eachLeaf(ensemble: Ensemble, query: Query): Float64Array {
  return walk(ensemble, query, { outputs: treeCount(ensemble), shift: 1 })
}

/** Turns each row of scores into probabilities, in place. */
export function toProbabilities(scores: Float64Array, classes: number): Float64Array {
  for (let start = 0; start < scores.length; start += classes) softmax(scores, start, classes)
  return scores
}

function isSifted(starts: Ensemble['starts']): boolean {
  return starts.subarray(1).every((end, tree) => end - starts[tree] <= MOST_SIFTED)
}

function walk(ensemble: Ensemble, query: Query, job: Job): Float64Array {
  const { starts } = ensemble
  const sums = new Float64Array(query.rows.length * job.outputs)
  for (let first = 0, end = 0; first < treeCount(ensemble); first = end) {
    while (end < treeCount(ensemble) && starts[end] - starts[first] < BATCH_NODES) end++
    addTrees(ensemble, { ...job, first, end }, query, sums)
  }
  return sums
}

/** Adds the trees from `first` up to `end`. */
function addTrees(
  ensemble: Ensemble,
  { first, end, outputs, shift, cuts }: Job & { first: number; end: number },
  query: Query,
  result: Float64Array,
): void {
  const { features, rows } = query
  const { starts } = ensemble
  const kernel = ensembleKernel()
  const { copy, used } = place(kernel, ensemble, first, end)
  const columns = used.features.length
  const writeCodes = isSifted(starts) ? codedColumns(copy, used.features, query, cuts) : undefined
  // Coding has rewritten the copy's thresholds.
  if (!writeCodes && end - first === treeCount(ensemble)) inKernel.set(ensemble, used)
  const most = Math.min(rows.length, BATCH_ROWS, BATCH_VALUES / columns)
  const stride = SIFTED_AT_ONCE * Math.ceil(most / SIFTED_AT_ONCE)
  kernel.set({
    stride,
    isCoded: writeCodes !== undefined,
    values: kernel.allocate(stride * columns * 4),
    sums: kernel.allocate(stride * outputs * 8),
    spare: kernel.allocate(stride * 3 * 4),
  })
  const values = new Float32Array(kernel.buffer, kernel.address('values'), stride * columns)
  const codes = new Uint8Array(kernel.buffer, values.byteOffset, values.length)
  const sums = new Float64Array(kernel.buffer, kernel.address('sums'), stride * outputs)
  for (let start = 0; start < rows.length; start += stride) {
    const batch = rows.subarray(start, start + stride)
    if (writeCodes) writeCodes(start, codes, stride)
    else used.write(features, batch, values, stride)
    sums.fill(0)
    // A call for each tree, since V8 optimises a kernel only between calls.
    for (let tree = first; tree < end; tree++) {
      const size = starts[tree + 1] - starts[tree]
      kernel.run.addTree(starts[tree] - starts[first], size, batch.length, tree * shift)
    }
    addTransposed(result.subarray(start * outputs, (start + batch.length) * outputs), sums, outputs)
  }
}

/** Puts the trees first in the kernel's memory, unless they are still there. */
function place(
  kernel: TreeKernel<Walker>,
  ensemble: Ensemble,
  first: number,
  end: number,
): { copy: Int32Array; used: UsedColumns } {
  const { nodes, starts, featureCount } = ensemble
  const trees = nodes.subarray(starts[first] * NODE_WORDS, starts[end] * NODE_WORDS)
  const known = inKernel.get(ensemble)
  inKernel = new WeakMap()
  kernel.set({ nodes: known ? kernel.allocate(trees.byteLength) : trees })
  const copy = new Int32Array(kernel.buffer, kernel.address('nodes'), trees.length)
  return { copy, used: known ?? new UsedColumns(copy, featureCount) }
}

/** `to` is rows × outputs, and `sums` outputs × at least as many rows. */
function addTransposed(to: Float64Array, sums: Float64Array, outputs: number): void {
  const stride = sums.length / outputs
  for (let row = 0, at = 0; at < to.length; row++) {
    for (let output = 0; output < outputs; output++) to[at++] += sums[output * stride + row]
  }
}
