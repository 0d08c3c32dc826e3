/**
 * The columns that could have a lane, in the order of lanes: ordered features, by falling number of
 * bins, and then one-hot blocks. On many rows, two small blocks are *joined* into one column with a
 * code for each combination of their levels, so that a row takes one addition for both.
 */

import { columnCount, featureCount, rowCount, stride } from '../tree-data'
import { beginsBlock, columnAt, featureAt, LEVEL, ORDERED } from '../tree-feature'
import { read, record, reserve, write } from '../tree-memory'

export const MOST_BINS = 256
/** Each node must take a joined histogram apart again. Within these limits that is the lesser cost. */
export const MOST_JOINED_BINS = 64
const FEWEST_JOINED_ROWS = 4096

export class Column {
  codes: usize
  bins: i32
  /** Its feature, or its block's first. */
  feature: i32
  /** The first feature of a block joined to that, or -1. Its code is the low digit of `codes`. */
  joined: i32
}

export let listedCount: i32 = 0
let columns: usize = 0

export function listedColumn(index: i32): Column {
  return record<Column>(columns, index)
}

export function prepareColumns(): void {
  columns = reserve(columnCount * offsetof<Column>())
  listedCount = 0
  const firsts = reserve(columnCount * 4)
  for (let index = 0; index < featureCount; index++) {
    const feature = featureAt(index)
    if (feature.kind === ORDERED || beginsBlock(feature)) write<i32>(firsts, feature.column, index)
  }
  listColumns(firsts, ORDERED)
  const firstBlock = listedCount
  listColumns(firsts, LEVEL)
  if (rowCount >= FEWEST_JOINED_ROWS) joinBlocks(firstBlock)
}

/** `firsts` has the first feature of each column. */
function listColumns(firsts: usize, kind: i32): void {
  for (let bins = MOST_BINS; bins >= 2; bins--) {
    for (let at = 0; at < columnCount; at++) {
      const feature = featureAt(read<i32>(firsts, at))
      if (feature.bins !== bins || feature.kind !== kind) continue
      const column = listedColumn(listedCount++)
      column.codes = columnAt<u8>(at)
      column.bins = bins
      column.feature = read<i32>(firsts, at)
      column.joined = -1
    }
  }
}

/** From the largest down, each block takes in the smallest that is left if there is room. */
function joinBlocks(first: i32): void {
  for (let index = first; index < listedCount - 1; index++) {
    const smallest = listedColumn(listedCount - 1)
    if (listedColumn(index).bins * smallest.bins > MOST_JOINED_BINS) continue
    join(listedColumn(index), smallest)
    listedCount--
  }
}

function join(high: Column, low: Column): void {
  const codes = reserve(stride)
  // No product leaves its byte, so two bytes can be multiplied as one number.
  const base = i16x8.splat(i16(low.bins))
  for (let at = 0; at < stride; at += 16) {
    v128.store(
      codes + at,
      i8x16.add(i16x8.mul(v128.load(high.codes + at), base), v128.load(low.codes + at)),
    )
  }
  high.codes = codes
  high.bins *= low.bins
  high.joined = low.feature
}
