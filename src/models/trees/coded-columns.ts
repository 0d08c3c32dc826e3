import type { Rows } from '../../base/rows.ts'
import type { Matrix } from '../../features/matrix.ts'
import type { Query } from '../model.ts'
import { type Cuts, lowsOf } from './bins.ts'
import { Cutter } from './cutter.ts'
import { NODE_WORDS, THRESHOLD_WORD } from './ensemble.ts'
import { gathererOf } from './gatherer.ts'

/** A level of a one-hot block is 0 or 1, and never missing. */
const LEVEL_LOWS = Float32Array.of(Number.NaN, 0, 1)
const BEYOND_ALL_CODES = 256

/** Rows that are predicted once are coded so many at a time. Fewer do not repay the preparation. */
const ROWS_AT_ONCE = 2 ** 16
/** Coding a column for one use takes about as long as it saves on so many nodes. */
const NODES_PER_COLUMN = 256

/**
 * Writes a byte for each value of the rows from place `start` on to `into`, whose columns are
 * `stride` apart. Calls go through the rows in order.
 */
export type CodeWriter = (start: number, into: Uint8Array, stride: number) => void

/**
 * A fork reads bytes faster than floats. If that pays, this turns the thresholds among `nodes` into
 * codes and gives the rows' codes to match. The forks name places in `used`.
 */
export function codedColumns(
  nodes: Int32Array,
  used: readonly number[],
  query: Query,
  cuts?: Cuts,
): CodeWriter | undefined {
  const { features, rows, fold } = query
  if (cuts && fold) {
    // Every trial predicts a fold's test rows, so they are coded once, in its training rows' bins.
    const lows = used.map((feature) => lowsOf(cuts, feature) ?? LEVEL_LOWS)
    const codesOf = coderOf(features, rows)
    const columns = used.map((feature, column) =>
      fold.cache.get(`${fold.key}/codes/${cuts.maxBin}/${feature}`, () =>
        codesOf(feature, lows[column]),
      ),
    )
    codeThresholds(nodes, lows)
    return (start, into, stride) => copyCodes(columns, start, into, stride)
  }
  const pays =
    rows.length >= ROWS_AT_ONCE / 2 && nodes.length / NODE_WORDS >= NODES_PER_COLUMN * used.length
  if (!pays || features.blocks.some((block) => block.kind === 'sparse')) return undefined
  const lows = lowsOfForks(nodes, used.length)
  if (lows.some(({ length }) => length > BEYOND_ALL_CODES)) return undefined
  codeThresholds(nodes, lows)
  return partByPart(query, used, lows)
}

function partByPart(
  { features, rows }: Query,
  used: readonly number[],
  lows: readonly Float32Array[],
): CodeWriter {
  let columns: Uint8Array[] = []
  let [first, end] = [0, 0]
  return (start, into, stride) => {
    if (start === end) {
      first = start
      end = start + stride * Math.ceil(ROWS_AT_ONCE / stride)
      const codesOf = coderOf(features, rows.subarray(first, end))
      columns = used.map((feature, column) => codesOf(feature, lows[column]))
    }
    copyCodes(columns, start - first, into, stride)
  }
}

function copyCodes(columns: Uint8Array[], start: number, into: Uint8Array, stride: number): void {
  for (const [column, codes] of columns.entries()) {
    into.set(codes.subarray(start, start + stride), column * stride)
  }
}

/** For each column, bins that begin at its thresholds, after those of missing and of lesser values. */
function lowsOfForks(nodes: Int32Array, columns: number): Float32Array[] {
  const floats = floatsOf(nodes)
  const lows = Array.from({ length: columns }, () => new Set([Number.NEGATIVE_INFINITY]))
  for (let at = 0; at < nodes.length; at += NODE_WORDS) {
    const threshold = floats[at + THRESHOLD_WORD]
    if (nodes[at] >= 0 && !Number.isNaN(threshold)) lows[nodes[at] >> 1].add(threshold)
  }
  return lows.map((each) => new Float32Array([Number.NaN, ...new Float32Array(each).sort()]))
}

/** Each threshold must be among the lows of its column. */
function codeThresholds(nodes: Int32Array, lows: readonly Float32Array[]): void {
  const floats = floatsOf(nodes)
  for (let at = 0; at < nodes.length; at += NODE_WORDS) {
    if (nodes[at] < 0) continue
    floats[at + THRESHOLD_WORD] = firstRight(lows[nodes[at] >> 1], floats[at + THRESHOLD_WORD])
  }
}

function floatsOf({ buffer, byteOffset, length }: Int32Array): Float32Array {
  return new Float32Array(buffer, byteOffset, length)
}

function firstRight(lows: Float32Array, threshold: number): number {
  if (Number.isNaN(threshold)) return BEYOND_ALL_CODES
  return threshold === Number.NEGATIVE_INFINITY ? 1 : lows.indexOf(threshold)
}

function coderOf(
  { blocks }: Matrix,
  rows: Rows,
): (feature: number, lows: Float32Array) => Uint8Array {
  const gather = gathererOf(rows)
  return (feature, lows) => {
    const codes = new Uint8Array(rows.length)
    let index = feature
    for (const block of blocks) {
      const isHere = index >= 0 && index < block.names.length
      if (isHere && block.kind === 'one-hot') {
        for (let at = 0; at < rows.length; at++) codes[at] = block.codes[rows[at]] === index ? 2 : 1
      } else if (isHere && block.kind === 'dense') {
        const cutter = new Cutter(Math.max(rows.length, 3 * lows.length), lows.length)
        gather(cutter.values, block.columns[index])
        codes.set(cutter.code(rows.length, lows))
      }
      index -= block.names.length
    }
    return codes
  }
}
