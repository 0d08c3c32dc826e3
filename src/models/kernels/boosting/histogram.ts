/**
 * Histograms of the tree's lanes: quads × bins × 4 lanes of pairs. They are numbered, and a grower
 * keeps one for each node that waits.
 */

import { clearVectors, reserve } from '../tree-memory'
import { MOST_BINS } from './columns'
import { quadAt, quadCount } from './lanes'

export const BIN_BYTES = 32
/** Bins are cleared and searched in runs of this many. */
export const RUN = 8
/** A little more than the bins need, so that the same bin of two quads has two cache sets. */
export const QUAD_BYTES = MOST_BINS * BIN_BYTES + 320

let histograms: usize = 0
let histogramBytes: usize = 0

export function prepareHistograms(mostLanes: i32, count: i32): void {
  histogramBytes = usize((mostLanes + 3) / 4) * QUAD_BYTES
  histograms = reserve(u64(histogramBytes) * count)
}

export function histogramAt(index: i32): usize {
  return histograms + histogramBytes * index
}

/** The address of a lane's pair in bin 0. */
export function laneOf(histogram: usize, lane: i32): usize {
  return histogram + usize(lane >> 2) * QUAD_BYTES + usize(lane & 3) * 8
}

export function clearHistogram(histogram: usize): void {
  for (let quad = 0; quad < quadCount; quad++) clearQuad(histogram, quad, quadAt(quad).bins)
}

export function subtractHistogram(whole: usize, part: usize): void {
  for (let quad = 0; quad < quadCount; quad++) {
    let from = part + quad * QUAD_BYTES
    let at = whole + quad * QUAD_BYTES
    for (const end = at + quadAt(quad).bins * BIN_BYTES; at < end; at += 64, from += 64) {
      v128.store(at, i64x2.sub(v128.load(at), v128.load(from)))
      v128.store(at, i64x2.sub(v128.load(at, 16), v128.load(from, 16)), 16)
      v128.store(at, i64x2.sub(v128.load(at, 32), v128.load(from, 32)), 32)
      v128.store(at, i64x2.sub(v128.load(at, 48), v128.load(from, 48)), 48)
    }
  }
}

export function clearQuad(histogram: usize, quad: i32, bins: i32): void {
  const bytes = ((bins + RUN - 1) & -RUN) * BIN_BYTES
  if (bins > 2 * RUN) memory.fill(histogram + quad * QUAD_BYTES, 0, bytes)
  else clearVectors(histogram + quad * QUAD_BYTES, bytes)
}

/** Inlined with a constant `offset`, which then costs nothing. */
export function addToBin(quad: usize, offset: usize, code: usize, pair: i64): void {
  const bin = quad + code * BIN_BYTES
  store<i64>(bin + offset, load<i64>(bin + offset) + pair)
}
