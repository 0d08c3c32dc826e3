import type { Rows } from '../../../base/rows.ts'
import type { Training } from '../../model.ts'
import type { BoostingParams } from './schema.ts'

/** A bit for each training row, as `kernels/boosting/row-set.ts` reads them. */
export type RowSet = Uint8Array

/** The rows that trees learn from, and those that judge them if it stops early. The rest are purged. */
export function rowSetsOf(
  training: Training,
  params: BoostingParams,
  stride: number,
): { kept: RowSet; heldBack?: RowSet } {
  const { rows, weights } = training
  const split = params.early_stopping_rounds ? training.holdBack(params.validation_fraction) : null
  const counts = (row: number): boolean => (weights?.[row] ?? 1) > 0
  if (!split?.train.some(counts) || !split.test.some(counts)) {
    return { kept: firstRows(rows.length, stride) }
  }
  return { kept: setOf(split.train, rows, stride), heldBack: setOf(split.test, rows, stride) }
}

/** 1 if the set has the training row in this place, else 0. */
export function bitAt(set: RowSet, place: number): number {
  return (set[place >> 3] >> (place & 7)) & 1
}

function firstRows(count: number, stride: number): RowSet {
  const set = new Uint8Array(stride / 8).fill(0xff, 0, count >> 3)
  if (count % 8 > 0) set[count >> 3] = 2 ** (count % 8) - 1
  return set
}

function setOf(some: Rows, all: Rows, stride: number): RowSet {
  const set = new Uint8Array(stride / 8)
  for (let place = 0, found = 0; found < some.length && place < all.length; place++) {
    if (all[place] !== some[found]) continue
    set[place >> 3] |= 1 << (place & 7)
    found++
  }
  return set
}
