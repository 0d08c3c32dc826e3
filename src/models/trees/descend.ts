import { denseRows } from '../../features/matrix.ts'
import type { Query } from '../model.ts'
import { type Ensemble, NODE_WORDS, THRESHOLD_WORD } from './ensemble.ts'

/** The trees from `first` up to `end`. Tree t adds its leaves `t × shift` outputs further on. */
export interface TreeBatch {
  readonly first: number
  readonly end: number
  readonly outputs: number
  readonly shift: number
}

/** A fork's left child and a leaf's further leaf. */
const LINK_WORD = 1
const VALUE_BYTE = 8

/**
 * Adds to `result` the leaves that a few rows reach. It visits only the nodes on their paths, where
 * they lie; the kernel must first be given every node.
 */
export function descend(
  { nodes, starts }: Ensemble,
  { first, end, outputs, shift }: TreeBatch,
  { features, rows }: Query,
  result: Float64Array,
): void {
  const view = new DataView(nodes.buffer, nodes.byteOffset, nodes.byteLength)
  const roots = starts.subarray(first, end)
  const values = new Float32Array(features.names.length)
  for (let row = 0; row < rows.length; row++) {
    const leaves = leavesOf(
      nodes,
      view,
      roots,
      denseRows(features, Int32Array.of(rows[row]), values),
    )
    const sums = new Float64Array(outputs)
    for (let tree = 0; tree < roots.length; tree++) {
      let leaf = leaves[tree]
      do {
        const at = (roots[tree] + leaf) * NODE_WORDS
        sums[(first + tree) * shift + ~nodes[at]] += view.getFloat64(4 * at + VALUE_BYTE, true)
        leaf = nodes[at + LINK_WORD]
      } while (leaf !== 0)
    }
    for (let output = 0; output < outputs; output++) result[row * outputs + output] += sums[output]
  }
}

/** All trees take one step at a time, so that their waits for memory overlap. */
function leavesOf(
  nodes: Int32Array,
  view: DataView,
  roots: Int32Array,
  values: Float32Array,
): number[] {
  const reached = new Array<number>(roots.length).fill(0)
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false
    for (let tree = 0; tree < roots.length; tree++) {
      const at = (roots[tree] + reached[tree]) * NODE_WORDS
      const test = nodes[at]
      if (test < 0) continue
      const value = values[test >> 1]
      const threshold = view.getFloat32(4 * (at + THRESHOLD_WORD), true)
      const isRight = Number.isNaN(value) ? test & 1 : +(value >= threshold)
      reached[tree] = nodes[at + LINK_WORD] + isRight
      hasMoved = true
    }
  }
  return reached
}
