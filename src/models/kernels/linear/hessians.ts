// The loss's second derivatives. design.ts describes the layout.

import { addAt, get } from '../doubles'
import { ENTRY, indexAt, valueAt } from '../entries'
import {
  columns,
  count,
  entryAt,
  isLogLoss,
  scores,
  shares,
  slots,
  spare,
  sparseRows,
  strips,
} from './design'
import { addEntries } from './entry-products'
import { findSlopes } from './gradient'
import { addDots, STRIP, TILE_ROWS, widen } from './tile'

/**
 * Adds each score's own block of the Hessian to `sums`, f64[count][slots][slots]. What belongs to
 * two different slots goes to only one of their two places.
 */
export function addHessians(at: usize, firstTile: usize, endTile: usize, sums: usize): void {
  for (let tile = firstTile; tile < endTile; tile++, at += columns * TILE_ROWS * 4) {
    widen(at, columns, strips)
    findSlopes<f64>(strips, tile)
    for (let score: usize = 0; score < count; score++) {
      const own = sums + score * slots * slots * 8
      toCurvatures(scores + score * STRIP, shares + tile * STRIP)
      addDenseProducts(scores + score * STRIP, own)
      for (let row: usize = 0; row < sparseRows(); row++)
        addEntryProducts(tile * TILE_ROWS + row, scores + score * STRIP, own)
    }
  }
}

/** The size of a log loss's slope is the share times p or 1 − p, and its curvature has both. */
function toCurvatures(slopes: usize, ownShares: usize): void {
  for (let row: usize = 0; row < STRIP; row += 16) {
    const share = v128.load(ownShares + row)
    const size = f64x2.abs(v128.load(slopes + row))
    const rest = f64x2.div(f64x2.sub(share, size), f64x2.pmax(share, f64x2.splat(1e-300)))
    v128.store(slopes + row, isLogLoss ? f64x2.mul(size, rest) : share)
  }
}

function addDenseProducts(curvatures: usize, sums: usize): void {
  for (let column: usize = 0; column < columns; column++) {
    const strip = strips + column * STRIP
    for (let row: usize = 0; row < STRIP; row += 16) {
      v128.store(spare + row, f64x2.mul(v128.load(strip + row), v128.load(curvatures + row)))
    }
    addDots<f64>(strips, column + 1, spare, sums + column * slots * 8)
  }
}

/** Of each of a row's entries with its dense columns, with itself, and with the later entries. */
function addEntryProducts(row: usize, curvatures: usize, sums: usize): void {
  const end = entryAt(row + 1)
  for (let entry = entryAt(row); entry < end; entry += ENTRY) {
    const factor = valueAt(entry) * get(curvatures, row % TILE_ROWS)
    const own = sums + indexAt(entry) * slots * 8
    for (let column: usize = 0; column < columns; column++) {
      addAt(own + column * 8, factor * get(strips + column * STRIP, row % TILE_ROWS))
    }
    addEntries<f64>(entry, end, factor, own)
  }
}
