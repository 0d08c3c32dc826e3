import { addAt } from '../doubles'
import { firstEntry } from '../entries'
import { dotEntries } from './entry-products'
import { combine, TILE_ROWS } from './tile'

/**
 * Writes f64[rows][count], padded to whole tiles, from tiles of dense columns and their coefficients,
 * f64[count][columns]. `strip` is room for one.
 */
export function writeScores(
  tile: usize,
  rows: usize,
  columns: usize,
  coefficients: usize,
  count: usize,
  strip: usize,
  into: usize,
): void {
  for (let first: usize = 0; first < rows; first += TILE_ROWS, tile += columns * TILE_ROWS * 4) {
    for (let score: usize = 0; score < count; score++) {
      combine<f32>(tile, columns, coefficients + score * columns * 8, strip)
      for (let row: usize = 0; row < TILE_ROWS; row++) {
        store<f64>(into + ((first + row) * count + score) * 8, load<f64>(strip + row * 8))
      }
    }
  }
}

/** Adds to one score of each row, in f64[rows][count], the row's entries times their coefficients. */
export function addEntryScores(
  starts: usize,
  entries: usize,
  rows: usize,
  coefficients: usize,
  count: usize,
  into: usize,
): void {
  for (let row: usize = 0; row < rows; row++, into += count * 8) {
    const first = firstEntry(starts, entries, row)
    addAt(into, dotEntries<f64>(first, firstEntry(starts, entries, row + 1), coefficients))
  }
}
