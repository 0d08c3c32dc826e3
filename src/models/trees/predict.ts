import type { Query } from '../model.ts'
import { softmax } from '../numeric/softmax.ts'
import { type Ensemble, NODE_WORDS, treeCount } from './ensemble.ts'
import { treeKernel } from './tree-kernel.ts'
import { UsedColumns } from './used-columns.ts'

interface Walker {
  addTree(firstNode: number, nodeCount: number, count: number, shift: number): void
}

const ensembleKernel = treeKernel<Walker>('ensemble')

/** Trees and rows go to the kernel in batches, so that its memory stays small. */
const BATCH_NODES = 2 ** 20
const BATCH_VALUES = 2 ** 21
/** No power of two, whose columns would contend for the same sets of the cache. */
const BATCH_ROWS = 4000
const SWEPT_AT_ONCE = 16

/** Rows × outputs: the sum of the leaves that each row reaches. */
export function sumLeaves(ensemble: Ensemble, query: Query, outputs: number): Float64Array {
  return walk(ensemble, query, outputs, 0)
}

/** Rows × trees: the leaf that each row reaches in each tree of one output. */
export function eachLeaf(ensemble: Ensemble, query: Query): Float64Array {
  return walk(ensemble, query, treeCount(ensemble), 1)
}

/** Turns each row of scores into probabilities, in place. */
export function toProbabilities(scores: Float64Array, classes: number): Float64Array {
  for (let start = 0; start < scores.length; start += classes) softmax(scores, start, classes)
  return scores
}

function walk(ensemble: Ensemble, query: Query, outputs: number, shift: number): Float64Array {
  const { starts } = ensemble
  const sums = new Float64Array(query.rows.length * outputs)
  for (let first = 0, end = 0; first < treeCount(ensemble); first = end) {
    while (end < treeCount(ensemble) && starts[end] - starts[first] < BATCH_NODES) end++
    addTrees(ensemble, { first, end, outputs, shift }, query, sums)
  }
  return sums
}

/** Tree t, from `first` up to `end`, adds its leaves `t × shift` outputs further on. */
function addTrees(
  { nodes, starts, featureCount }: Ensemble,
  { first, end, outputs, shift }: { first: number; end: number; outputs: number; shift: number },
  { features, rows }: Query,
  result: Float64Array,
): void {
  const kernel = ensembleKernel()
  const trees = nodes.subarray(starts[first] * NODE_WORDS, starts[end] * NODE_WORDS)
  kernel.set({ nodes: trees })
  const used = new UsedColumns(
    new Int32Array(kernel.buffer, kernel.address('nodes'), trees.length),
    featureCount,
  )
  const most = Math.min(rows.length, BATCH_ROWS, BATCH_VALUES / used.count)
  const stride = SWEPT_AT_ONCE * Math.ceil(most / SWEPT_AT_ONCE)
  kernel.set({
    stride,
    values: kernel.allocate(stride * used.count * 4),
    sums: kernel.allocate(stride * outputs * 8),
    spare: kernel.allocate(stride * 3 * 4),
  })
  const values = new Float32Array(kernel.buffer, kernel.address('values'), stride * used.count)
  const sums = new Float64Array(kernel.buffer, kernel.address('sums'), stride * outputs)
  for (let start = 0; start < rows.length; start += stride) {
    const batch = rows.subarray(start, start + stride)
    used.write(features, batch, values, stride)
    sums.fill(0)
    // A call for each tree, since V8 optimises a kernel only between calls.
    for (let tree = first; tree < end; tree++) {
      const size = starts[tree + 1] - starts[tree]
      kernel.run.addTree(starts[tree] - starts[first], size, batch.length, tree * shift)
    }
    addTransposed(result.subarray(start * outputs, (start + batch.length) * outputs), sums, outputs)
  }
}

/** `to` is rows × outputs, and `sums` outputs × at least as many rows. */
function addTransposed(to: Float64Array, sums: Float64Array, outputs: number): void {
  const stride = sums.length / outputs
  for (let row = 0, at = 0; at < to.length; row++) {
    for (let output = 0; output < outputs; output++) to[at++] += sums[output * stride + row]
  }
}
