/**
 * A node of few rows would leave most bins empty. Its histogram is *ranked* instead: an ordered
 * lane's codes are replaced by their ranks within the node, so it has only as many bins as rows.
 */

import { Branch, rowsAt } from '../tree-growth'
import { reserve } from '../tree-memory'
import { clearQuad } from './histogram'
import { BAND, laneCount, orderedCount, orderedMask, quadAt, quadCount } from './lanes'
import { addBatch, BATCH, batchCodes, gather } from './node-histogram'

/** Ranking takes the square of the rows, so it pays up to about here. */
const MOST_RANKED = 56

/** Like `batchCodes`, for the node last ranked. */
let ranks: usize = 0

export function prepareRanks(mostLanes: i32): void {
  ranks = reserve((mostLanes + BAND) * BATCH)
}

export function isRanked(branch: Branch): bool {
  const rows = branch.end - branch.start
  return orderedCount > 0 && rows <= min(MOST_RANKED, quadAt(0).orderedBins >> 1)
}

export function buildRankedHistogram(histogram: usize, branch: Branch): void {
  const count = branch.end - branch.start
  gather(rowsAt(branch.depth) + branch.start * 4, count)
  for (let quad = 0; quad < quadCount; quad++) {
    clearQuad(histogram, quad, max(count + 1, quadAt(quad).levelBins))
  }
  for (let band = 0; band < laneCount; band += BAND) {
    rankBand(batchCodes + band * BATCH, ranks + band * BATCH, count, v128.load(orderedMask + band))
  }
  addBatch(histogram, ranks, count)
}

/** The greatest code among the `count` rows last ranked whose rank is at most `rank`. */
export function codeOfRank(lane: i32, rank: i32, count: i32): i32 {
  const first = (lane & -BAND) * BATCH
  const limit = i8x16.splat(i8(rank))
  let codes = i8x16.splat(0)
  for (let at = first; at < first + count * BAND; at += BAND) {
    codes = i8x16.max_u(
      codes,
      v128.andnot(v128.load(batchCodes + at), i8x16.gt_s(v128.load(ranks + at), limit)),
    )
  }
  return i8x16.extract_lane_u(i8x16.swizzle(codes, i8x16.splat(i8(lane & (BAND - 1)))), 0)
}

/** A code's rank is 1 plus the number of smaller ones, but 0 stays 0. Four rows go at a time. */
function rankBand(codes: usize, to: usize, count: i32, ordered: v128): void {
  // Only signed bytes have a single instruction to compare them.
  const flip = i8x16.splat(-128)
  const end = codes + count * BAND
  for (let at = codes; at < end; at += 4 * BAND, to += 4 * BAND) {
    const a = v128.xor(v128.load(at), flip)
    const b = v128.xor(v128.load(at, BAND), flip)
    const c = v128.xor(v128.load(at, 2 * BAND), flip)
    const d = v128.xor(v128.load(at, 3 * BAND), flip)
    let belowA = i8x16.splat(0)
    let belowB = belowA
    let belowC = belowA
    let belowD = belowA
    for (let other = codes; other < end; other += BAND) {
      const code = v128.xor(v128.load(other), flip)
      belowA = i8x16.sub(belowA, i8x16.gt_s(a, code))
      belowB = i8x16.sub(belowB, i8x16.gt_s(b, code))
      belowC = i8x16.sub(belowC, i8x16.gt_s(c, code))
      belowD = i8x16.sub(belowD, i8x16.gt_s(d, code))
    }
    v128.store(to, rankOf(v128.load(at), belowA, ordered))
    v128.store(to + BAND, rankOf(v128.load(at, BAND), belowB, ordered))
    v128.store(to + 2 * BAND, rankOf(v128.load(at, 2 * BAND), belowC, ordered))
    v128.store(to + 3 * BAND, rankOf(v128.load(at, 3 * BAND), belowD, ordered))
  }
}

function rankOf(codes: v128, below: v128, ordered: v128): v128 {
  return v128.bitselect(i8x16.add(below, i8x16.min_u(codes, i8x16.abs(ordered))), codes, ordered)
}
