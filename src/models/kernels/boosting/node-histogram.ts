/**
 * Sums the histogram of one node from its list of rows. They are gathered a *batch* at a time before
 * they are added. In a loop that short their cache misses overlap, and the additions then know their
 * addresses early.
 */

import { Branch, rowsAt } from '../tree-growth'
import { reserve } from '../tree-memory'
import { pairs } from './gradients'
import { addToBin, clearHistogram, laneOf, QUAD_BYTES } from './histogram'
import { BAND, laneCount } from './lanes'
import { packed, rowBytes } from './packing'

export const BATCH = 512

/** Bands × `BATCH` vectors of codes, and `BATCH` pairs. */
export let batchCodes: usize = 0
let batchPairs: usize = 0

export function prepareBatch(mostLanes: i32): void {
  batchCodes = reserve((mostLanes + BAND) * BATCH)
  batchPairs = reserve(BATCH * 8)
}

export function buildHistogram(histogram: usize, branch: Branch): void {
  clearHistogram(histogram)
  addRows(histogram, branch, 1)
}

/** With a `sign` of -1, takes the rows out. */
export function addRows(histogram: usize, branch: Branch, sign: i32): void {
  if (laneCount === 0) return
  for (let start = branch.start; start < branch.end; start += BATCH) {
    const count = min(BATCH, branch.end - start)
    gather(rowsAt(branch.depth) + usize(start) * 4, count)
    if (sign < 0) negatePairs(count)
    addBatch(histogram, batchCodes, count)
  }
}

/** Makes a batch of the `count` rows listed at `rows`, which are at least one. */
export function gather(rows: usize, count: i32): void {
  const end = rows + usize(count) * 4
  gatherPairsAndBand(rows, end, batchPairs, batchCodes)
  for (let band = BAND; band < rowBytes; band += BAND) {
    gatherBand(rows, end, packed + band, rowBytes, batchCodes + band * BATCH)
  }
}

/** Most trees have only the first band, so it shares the loop of the pairs. */
function gatherPairsAndBand(rows: usize, end: usize, toPair: usize, toCodes: usize): void {
  const rowPairs = pairs
  const rowCodes = packed
  const apart = usize(rowBytes)
  do {
    const row = load<usize>(rows)
    store<i64>(toPair, load<i64>(rowPairs + row * 8))
    v128.store(toCodes, v128.load(rowCodes + row * apart))
    toPair += 8
    toCodes += BAND
    rows += 4
  } while (rows < end)
}

function gatherBand(rows: usize, end: usize, from: usize, apart: usize, to: usize): void {
  do {
    v128.store(to, v128.load(from + load<usize>(rows) * apart))
    to += BAND
    rows += 4
  } while (rows < end)
}

function negatePairs(count: i32): void {
  for (let at = batchPairs, end = at + count * 8; at < end; at += 16) {
    v128.store(at, i64x2.neg(v128.load(at)))
  }
}

/** Adds the batch's pairs by `codes`, which are laid out like its own. */
export function addBatch(histogram: usize, codes: usize, count: i32): void {
  for (let band = 0; band < laneCount; band += BAND) {
    addBand(laneOf(histogram, band), codes + band * BATCH, count, laneCount - band)
  }
}

/** The hottest loop of boosting. It is unrolled so that every offset is a constant. */
function addBand(histogram: usize, codes: usize, count: i32, lanes: i32): void {
  for (let at = batchPairs, end = at + count * 8; at < end; at += 8, codes += BAND) {
    const pair = load<i64>(at)
    inline.always(addTwo(histogram, codes, 0, pair))
    if (lanes <= 2) continue
    inline.always(addTwo(histogram, codes, 2, pair))
    if (lanes <= 4) continue
    inline.always(addTwo(histogram, codes, 4, pair))
    if (lanes <= 6) continue
    inline.always(addTwo(histogram, codes, 6, pair))
    if (lanes <= 8) continue
    inline.always(addTwo(histogram, codes, 8, pair))
    if (lanes <= 10) continue
    inline.always(addTwo(histogram, codes, 10, pair))
    if (lanes <= 12) continue
    inline.always(addTwo(histogram, codes, 12, pair))
    if (lanes <= 14) continue
    inline.always(addTwo(histogram, codes, 14, pair))
  }
}

function addTwo(histogram: usize, codes: usize, lane: i32, pair: i64): void {
  const offset = (lane >> 2) * QUAD_BYTES + (lane & 3) * 8
  inline.always(addToBin(histogram, offset, load<u8>(codes + lane), pair))
  inline.always(addToBin(histogram, offset + 8, load<u8>(codes + lane + 1), pair))
}
