/** Trees, one after another. `kernels/tree-node.ts` gives the layout of a node. */
export interface Ensemble {
  readonly featureCount: number
  readonly nodes: Int32Array
  /** Tree t is the nodes from `starts[t]` up to `starts[t + 1]`. */
  readonly starts: Int32Array
}

export interface Fork {
  readonly feature: number
  /** Values of at least this go right. NaN sends every value left. */
  readonly threshold: number
  readonly missingRight: boolean
  /** Its index within the tree. The right child follows it. */
  readonly left: number
  readonly gain: number
  readonly cover: number
}

export interface Leaf {
  readonly output: number
  readonly value: number
  readonly cover: number
}

export const NODE_WORDS = 5
const NODE_BYTES = 4 * NODE_WORDS
const AT = { test: 0, left: 4, threshold: 8, value: 8, gain: 12, cover: 16 }
export const THRESHOLD_WORD = AT.threshold / 4

/** Collects the trees that a kernel grows. */
export class EnsembleBuilder {
  #nodes = new Int32Array(4096 * NODE_WORDS)
  readonly #starts = [0]
  readonly #featureCount: number
  /** The kernel's memory, from its tree on. */
  readonly #tree: Int32Array

  constructor(featureCount: number, memory: ArrayBuffer, treeAddress: number) {
    this.#featureCount = featureCount
    this.#tree = new Int32Array(memory, treeAddress)
  }

  /** Takes the tree that the kernel holds now. */
  add(nodeCount: number): void {
    const start = this.#starts[this.#starts.length - 1]
    const words = (start + nodeCount) * NODE_WORDS
    if (words > this.#nodes.length) {
      const held = this.#nodes
      this.#nodes = new Int32Array(2 * words)
      this.#nodes.set(held)
    }
    this.#nodes.set(this.#tree.subarray(0, nodeCount * NODE_WORDS), start * NODE_WORDS)
    this.#starts.push(start + nodeCount)
  }

  /** The first `count` trees. */
  build(count: number = this.#starts.length - 1): Ensemble {
    return {
      featureCount: this.#featureCount,
      nodes: this.#nodes.subarray(0, this.#starts[count] * NODE_WORDS),
      starts: new Int32Array(this.#starts.slice(0, count + 1)),
    }
  }
}

export function treeCount({ starts }: Ensemble): number {
  return starts.length - 1
}

function viewOf({ nodes, starts }: Ensemble, tree: number): DataView {
  const bytes = (starts[tree + 1] - starts[tree]) * NODE_BYTES
  return new DataView(nodes.buffer, nodes.byteOffset + starts[tree] * NODE_BYTES, bytes)
}

/** One tree's nodes, the root first. */
export function nodesOf(ensemble: Ensemble, tree: number): (Fork | Leaf)[] {
  const view = viewOf(ensemble, tree)
  return Array.from({ length: view.byteLength / NODE_BYTES }, (_, index) => {
    const at = index * NODE_BYTES
    const test = view.getInt32(at + AT.test, true)
    const cover = view.getFloat32(at + AT.cover, true)
    if (test < 0) return { output: ~test, value: view.getFloat64(at + AT.value, true), cover }
    return {
      feature: test >> 1,
      threshold: view.getFloat32(at + AT.threshold, true),
      missingRight: (test & 1) === 1,
      left: view.getInt32(at + AT.left, true),
      gain: view.getFloat32(at + AT.gain, true),
      cover,
    }
  })
}

/** Multiplies the leaves of each tree by its factor. */
export function scaleLeaves(ensemble: Ensemble, factors: ArrayLike<number>): void {
  for (let tree = 0; tree < treeCount(ensemble); tree++) {
    const view = viewOf(ensemble, tree)
    for (let at = 0; at < view.byteLength; at += NODE_BYTES) {
      if (view.getInt32(at + AT.test, true) >= 0) continue
      view.setFloat64(at + AT.value, view.getFloat64(at + AT.value, true) * factors[tree], true)
    }
  }
}

/**
 * Each feature's share of the gains. With `treeWeight`, every tree counts for its weight whatever
 * it gains, as in scikit-learn.
 */
export function importanceOf(
  ensemble: Ensemble,
  treeWeight?: (tree: number) => number,
): Float64Array {
  const importance = new Float64Array(ensemble.featureCount)
  for (let tree = 0; tree < treeCount(ensemble); tree++) {
    const view = viewOf(ensemble, tree)
    let total = 0
    forEachGain(view, (_, gain) => {
      total += gain
    })
    const scale = treeWeight && total > 0 ? treeWeight(tree) / total : 1
    forEachGain(view, (feature, gain) => {
      importance[feature] += gain * scale
    })
  }
  const sum = importance.reduce((a, b) => a + b, 0)
  return sum > 0 ? importance.map((gain) => gain / sum) : importance
}

function forEachGain(tree: DataView, visit: (feature: number, gain: number) => void): void {
  for (let at = 0; at < tree.byteLength; at += NODE_BYTES) {
    const test = tree.getInt32(at + AT.test, true)
    if (test >= 0) visit(test >> 1, tree.getFloat32(at + AT.gain, true))
  }
}
