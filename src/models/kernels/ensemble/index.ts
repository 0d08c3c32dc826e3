/** Takes a batch of rows through stored trees. */

import { increase, read, record, write } from '../tree-memory'
import { Fork, Leaf } from '../tree-node'
import { isCoded, nodes, spare, stride, sums } from './batch'
import { MOST_SIFTED, sift } from './sift'
import { walk } from './walk'

export * from './batch'

/** So few rows leave most of even a small tree unvisited. */
const FEW_ROWS = 4

/** f64 by node of a sifted tree. */
const LEAF_VALUES = memory.data(MOST_SIFTED * 8, 16)

/** Adds the leaves of a tree to the sums of `count` rows, `shift` outputs further on. */
export function addTree(firstNode: i32, nodeCount: i32, count: i32, shift: i32): void {
  const tree = nodes + usize(firstNode) * offsetof<Fork>()
  if (nodeCount > MOST_SIFTED || (count <= FEW_ROWS && !isCoded)) {
    walk(tree, nodeCount, count, spare)
    addLeaves<i32>(tree, spare, count, shift)
    return
  }
  sift(tree, nodeCount, count, spare)
  const output = listValues(tree, nodeCount)
  if (output < 0) addLeaves<u8>(tree, spare, count, shift)
  else addValues(spare, count, sumsOf(output + shift))
}

function sumsOf(output: i32): usize {
  return sums + usize(output * stride) * 8
}

/** Fills `LEAF_VALUES`. Returns the output that all leaves add to, or -1 if they differ. */
function listValues(tree: usize, nodeCount: i32): i32 {
  const notOutput = record<Leaf>(tree, nodeCount - 1).notOutput
  let differences = 0
  for (let node = 0; node < nodeCount; node++) {
    const leaf = record<Leaf>(tree, node)
    write<f64>(LEAF_VALUES, node, leaf.value)
    differences |= (leaf.notOutput ^ notOutput) & (leaf.notOutput >> 31)
  }
  return differences === 0 ? ~notOutput : -1
}

function addValues(reached: usize, count: i32, to: usize): void {
  for (const end = reached + count; reached < end; reached += 4, to += 32) {
    v128.store(to, f64x2.add(v128.load(to), valuesOfTwo(reached, 0)))
    v128.store(to, f64x2.add(v128.load(to, 16), valuesOfTwo(reached, 2)), 16)
  }
}

function valuesOfTwo(reached: usize, row: usize): v128 {
  const first = v128.load64_zero(usize(load<u8>(reached + row)) * 8, LEAF_VALUES)
  return v128.load64_lane(usize(load<u8>(reached + row, 1)) * 8, first, 1, LEAF_VALUES)
}

function addLeaves<Node>(tree: usize, reached: usize, count: i32, shift: i32): void {
  const first = sumsOf(shift)
  const apart = stride
  for (let row = 0; row < count; row++) {
    let node = i32(read<Node>(reached, row))
    do {
      const leaf = record<Leaf>(tree, node)
      increase<f64>(first, ~leaf.notOutput * apart + row, leaf.value)
      node = leaf.next
    } while (node !== 0)
  }
}
