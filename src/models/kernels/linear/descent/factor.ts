// Moves the free coefficients to their minimum through the Cholesky factor of their Hessian.
//
// The factor has a row for each of the first ranks. It lasts as long as the Hessian does: gaining or
// losing a row costs about one product with the Hessian, and a new factor hundreds.

import { addScaled, DOUBLE, dot, get, set } from '../../doubles'
import { hessianCost, moveTo, writeHessianRow } from './quadratic'
import { factor, free, freePulls, l2, MOST_FACTORED, placeOf, spare, step, values } from './state'

/** Among dependent features, this sends a step far along the dependence, until one drops out. */
const DAMPING = 1e-10

/** The number of rows. */
export let factored: usize = 0

export function emptyFactor(): void {
  factored = 0
}

/** The time that it takes to have `count` rows. */
export function factorCost(count: usize): f64 {
  return count > MOST_FACTORED
    ? f64.MAX_VALUE
    : costOfFirst(f64(count)) - costOfFirst(f64(factored))
}

function costOfFirst(rows: f64): f64 {
  return hessianCost(rows) + (rows * rows * rows) / 6
}

/** Wherever a coefficient reaches zero on the way, it goes on without it. */
export function reachMinimum(count: usize): void {
  const point = spare(0)
  for (let rank: usize = 0; rank < count; rank++) set(point, rank, get(values, placeOf(rank)))
  while (factored < count) addRow()
  for (;;) {
    solve()
    const blocked = firstToZero(point)
    if (blocked === factored) break
    const length = -get(point, blocked) / get(step, blocked)
    addScaled(point, length, step, factored)
    addScaled(freePulls, -length, freePulls, factored)
    moveTo(placeOf(blocked), 0)
    closeGap<f64>(point, blocked)
    closeGap<f64>(freePulls, blocked)
    dropRow(blocked)
  }
  for (let rank: usize = 0; rank < factored; rank++) {
    moveTo(placeOf(rank), get(point, rank) + get(step, rank))
  }
}

/** The rank that the step takes across zero first, or `factored`. */
function firstToZero(point: usize): usize {
  let first = factored
  let least: f64 = 1
  for (let rank: usize = 0; rank < factored; rank++) {
    const reach = -get(point, rank) / get(step, rank)
    if (!(reach > 0 && reach <= least)) continue
    least = reach
    first = rank
  }
  return first
}

function addRow(): void {
  const row = rowAt(factored)
  writeHessianRow(factored, row)
  const diagonal = get(row, factored) + l2
  substitute(row)
  set(row, factored, sqrt(max(diagonal - dot(row, row, factored), 0) + DAMPING * diagonal))
  factored++
}

/** The later ranks move up. Rotations fold what they have in its column into their other columns. */
export function dropRow(dropped: usize): void {
  const cosines = spare(1)
  const sines = spare(2)
  for (let rank = dropped + 1; rank < factored; rank++) {
    const row = rowAt(rank)
    const into = rowAt(rank - 1)
    memory.copy(into, row, dropped * DOUBLE)
    let rest = get(row, dropped)
    for (let other = dropped + 1; other < rank; other++) {
      const own = get(row, other)
      set(into, other - 1, get(cosines, other) * own + get(sines, other) * rest)
      rest = get(cosines, other) * rest - get(sines, other) * own
    }
    const pivot = get(row, rank)
    const length = sqrt(pivot * pivot + rest * rest)
    set(into, rank - 1, length)
    set(cosines, rank, pivot / length)
    set(sines, rank, rest / length)
  }
  closeGap<u32>(free, dropped)
  factored--
}

function closeGap<Value>(byRank: usize, gap: usize): void {
  const at = byRank + gap * sizeof<Value>()
  memory.copy(at, at + sizeof<Value>(), (factored - gap - 1) * sizeof<Value>())
}

/** Divides `vector` by the factor. */
function substitute(vector: usize): void {
  for (let rank: usize = 0; rank < factored; rank++) {
    const row = rowAt(rank)
    set(vector, rank, (get(vector, rank) - dot(row, vector, rank)) / get(row, rank))
  }
}

/** Writes the step that removes the pulls. */
function solve(): void {
  memory.copy(step, freePulls, factored * DOUBLE)
  substitute(step)
  for (let rank = factored; rank-- > 0; ) {
    const row = rowAt(rank)
    set(step, rank, get(step, rank) / get(row, rank))
    addScaled(step, -get(step, rank), row, rank)
  }
}

function rowAt(rank: usize): usize {
  return factor + ((rank * (rank + 1)) / 2) * DOUBLE
}
