/**
 * The columns that a tree uses.
 *
 * A column's place among them is its *lane*. Four lanes are a *quad*, which is searched for splits
 * as one vector; sixteen are a *band*, whose codes are one vector and whose histograms fit in the
 * first-level cache.
 */

import { featureAt, LEVEL, ORDERED } from '../tree-feature'
import { read, record, reserve, write } from '../tree-memory'
import { Column, listedColumn, listedCount } from './columns'
import { isInNode, isInTree } from './sampling'
import { directions } from './settings'

export const BAND = 16

export class Quad {
  /** All ones in the lanes of ordered features that the node may split on. */
  open: v128
  directions: v128
  /** The most bins of any of its lanes, of its ordered ones, and of its one-hot ones. */
  bins: i32
  orderedBins: i32
  levelBins: i32
  padding: i32
}

export let laneCount: i32 = 0
export let orderedCount: i32 = 0
export let quadCount: i32 = 0
/** u8 by lane: all ones if it is ordered. */
export let orderedMask: usize = 0
/** By lane: the address of its `Column`. */
let laneColumns: usize = 0
let quads: usize = 0

export function prepareLanes(mostLanes: i32): void {
  const padded = wholeBands(mostLanes)
  orderedMask = reserve(padded)
  laneColumns = reserve(padded * 4)
  quads = reserve((padded / 4) * offsetof<Quad>())
}

export function wholeBands(lanes: i32): i32 {
  return (lanes + BAND - 1) & -BAND
}

export function columnOfLane(lane: i32): Column {
  return changetype<Column>(read<usize>(laneColumns, lane))
}

/** A lane that pads the last quad repeats the last column. No search looks at it. */
export function paddedColumn(lane: i32): Column {
  return columnOfLane(min(lane, laneCount - 1))
}

export function quadAt(index: i32): Quad {
  return record<Quad>(quads, index)
}

/** Gives the tree's features their lanes. */
export function assignLanes(): void {
  laneCount = 0
  orderedCount = 0
  for (let index = 0; index < listedCount; index++) {
    const column = listedColumn(index)
    if (!isUsed(column.feature) && !(column.joined >= 0 && isUsed(column.joined))) continue
    write<usize>(laneColumns, laneCount++, changetype<usize>(column))
    orderedCount += i32(featureAt(column.feature).kind === ORDERED)
  }
  quadCount = (laneCount + 3) / 4
  describeQuads()
  openLanes()
}

function isUsed(first: i32): bool {
  const feature = featureAt(first)
  const end = first + (feature.kind === LEVEL ? feature.bins - 1 : 1)
  for (let index = first; index < end; index++) if (isInTree(index)) return true
  return false
}

function describeQuads(): void {
  memory.fill(quads, 0, quadCount * offsetof<Quad>())
  for (let lane = 0; lane < wholeBands(laneCount); lane++)
    write<i8>(orderedMask, lane, -i8(lane < orderedCount))
  for (let lane = 0; lane < laneCount; lane++) {
    const quad = quadAt(lane >> 2)
    const bins = columnOfLane(lane).bins
    quad.bins = max(quad.bins, bins)
    if (lane < orderedCount) quad.orderedBins = max(quad.orderedBins, bins)
    else quad.levelBins = max(quad.levelBins, bins)
    const lanes = changetype<usize>(quad) + offsetof<Quad>('directions')
    write<f32>(lanes, lane & 3, read<f32>(directions, columnOfLane(lane).feature))
  }
}

export function openLanes(): void {
  for (let lane = 0; lane < orderedCount; lane++) {
    write<i32>(
      changetype<usize>(quadAt(lane >> 2)),
      lane & 3,
      -i32(isInNode(columnOfLane(lane).feature)),
    )
  }
}
