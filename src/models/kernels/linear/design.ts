// The design and the loss in hand.
//
// The rows come in tiles of 16. All the work on a tile is done while it is in the cache, so that one
// pass over the design gives the scores, the loss and its gradient.
//
//   tile          f32[columns][16]        the dense columns; the last one holds ones
//   entries                               the sparse columns by row, each index a slot
//   labels        f64[rows]
//   shares        f64[rows]               the weights of the rows; 0 in the last tile's padding
//   coefficients  f64[count][slots]       a slot for each dense column, then each sparse one
//   scratch       f64[columns + count + 1][16], then f32[count][columns]

import { firstEntry } from '../entries'
import { STRIP, TILE_ROWS } from './tile'

export let columns: usize = 0
export let slots: usize = 0
let starts: usize = 0
let entries: usize = 0
export let shares: usize = 0
export let isLogLoss = false
export let count: usize = 0
export let labels: usize = 0
export let coefficients: usize = 0
/** The parts of the scratch: the tile in hand, a strip for each score, and a spare one. */
export let strips: usize = 0
export let scores: usize = 0
export let spare: usize = 0

export function setDesign(
  denseColumns: usize,
  allColumns: usize,
  startsAt: usize,
  entriesAt: usize,
  sharesAt: usize,
): void {
  columns = denseColumns
  slots = allColumns
  starts = startsAt
  entries = entriesAt
  shares = sharesAt
}

/** The loss is the log loss, or else half the squared error of a single score. */
export function setLoss(
  logLoss: bool,
  scoreCount: usize,
  labelsAt: usize,
  coefficientsAt: usize,
  scratch: usize,
): void {
  isLogLoss = logLoss
  count = scoreCount
  labels = labelsAt
  coefficients = coefficientsAt
  strips = scratch
  scores = strips + columns * STRIP
  spare = scores + count * STRIP
}

/** How many of a tile's rows may have entries. */
export function sparseRows(): usize {
  return slots > columns ? TILE_ROWS : 0
}

export function entryAt(row: usize): usize {
  return firstEntry(starts, entries, row)
}
