// The loss and its first derivatives. design.ts describes the layout.

import { addAt, addScaled, get } from '../doubles'
import {
  coefficients,
  columns,
  count,
  entryAt,
  isLogLoss,
  labels,
  scores,
  shares,
  slots,
  spare,
  sparseRows,
  strips,
} from './design'
import { addEntries, dotEntries } from './entry-products'
import { softmaxLoss } from './softmax'
import { addDots, combine, STRIP, TILE_ROWS, widen } from './tile'
import { addCombined, addSingleDots } from './tile-singles'

/** Adds to `sums`, f64[count][slots]. Returns the log loss of the tiles, which lie at `at`. */
export function addGradient(at: usize, firstTile: usize, endTile: usize, sums: usize): f64 {
  let loss: f64 = 0
  for (let tile = firstTile; tile < endTile; tile++, at += columns * TILE_ROWS * 4) {
    // Widening the tile first pays only if several scores read it.
    if (count > 1) widen(at, columns, strips)
    loss += count > 1 ? addTile<f64>(strips, tile, sums) : addTile<f32>(at, tile, sums)
  }
  return loss
}

/**
 * As `addGradient`, mostly in 32 bits. The coefficients are a step from a point whose scores are
 * `known`, f64[tiles][count][16], and which it brings up to date. Rounding so spoils only the step's
 * part in a score, and a line search can tell apart the losses of points however close.
 */
export function addGradientAfterStep(
  at: usize,
  firstTile: usize,
  endTile: usize,
  sums: usize,
  known: usize,
): f64 {
  // The column of ones is among the rest, since its coefficient may cancel large sparse ones.
  const most = (columns - 1) & ~3
  const singles = spare + STRIP
  for (let score: usize = 0; score < count; score++) {
    for (let slot: usize = 0; slot < most; slot++)
      store<f32>(singles + (score * most + slot) * 4, f32(get(coefficients, score * slots + slot)))
  }
  let loss: f64 = 0
  for (let tile = firstTile; tile < endTile; tile++, at += columns * TILE_ROWS * 4) {
    const rest = at + most * TILE_ROWS * 4
    for (let score: usize = 0; score < count; score++) {
      const strip = scores + score * STRIP
      combine<f32>(rest, columns - most, coefficients + (score * slots + most) * 8, strip)
      addCombined(at, most, singles + score * most * 4, strip)
      addSparseScores(tile, score)
    }
    addScaled(scores, 1, known + tile * count * STRIP, count * TILE_ROWS)
    memory.copy(known + tile * count * STRIP, scores, count * STRIP)
    loss += toSlopes(tile)
    for (let score: usize = 0; score < count; score++) {
      const own = sums + score * slots * 8
      addSingleDots(at, most, scores + score * STRIP, own)
      addDots<f32>(rest, columns - most, scores + score * STRIP, own + most * 8)
      addSparseSlopes(tile, score, own)
    }
  }
  return loss
}

function addTile<Value>(at: usize, tile: usize, sums: usize): f64 {
  const loss = findSlopes<Value>(at, tile)
  for (let score: usize = 0; score < count; score++) {
    const own = sums + score * slots * 8
    addDots<Value>(at, columns, scores + score * STRIP, own)
    addSparseSlopes(tile, score, own)
  }
  return loss
}

/** Leaves in `scores` the loss's slope by each of them. Returns the log loss. */
export function findSlopes<Value>(at: usize, tile: usize): f64 {
  for (let score: usize = 0; score < count; score++) {
    combine<Value>(at, columns, coefficients + score * slots * 8, scores + score * STRIP)
    addSparseScores(tile, score)
  }
  return toSlopes(tile)
}

function addSparseScores(tile: usize, score: usize): void {
  const own = coefficients + score * slots * 8
  for (let row: usize = 0, first = tile * TILE_ROWS; row < sparseRows(); row++) {
    const sum = dotEntries<f64>(entryAt(first + row), entryAt(first + row + 1), own)
    addAt(scores + score * STRIP + row * 8, sum)
  }
}

function addSparseSlopes(tile: usize, score: usize, sums: usize): void {
  for (let row: usize = 0, first = tile * TILE_ROWS; row < sparseRows(); row++) {
    const slope = get(scores + score * STRIP, row)
    addEntries<f64>(entryAt(first + row), entryAt(first + row + 1), slope, sums)
  }
}

function toSlopes(tile: usize): f64 {
  const first = tile * STRIP
  if (isLogLoss) return softmaxLoss(scores, count, labels + first, shares + first)
  for (let row: usize = 0; row < STRIP; row += 16) {
    const error = f64x2.sub(v128.load(scores + row), v128.load(labels + first + row))
    v128.store(scores + row, f64x2.mul(error, v128.load(shares + first + row)))
  }
  return 0
}
