// Moves the free coefficients towards their minimum by conjugate gradients.

import { addScaled, DOUBLE, dot, get, set } from '../../doubles'
import { addTo, moveTo, productWith } from './quadratic'
import {
  curvatures,
  freePulls,
  imageBytes,
  l1,
  l2,
  placeOf,
  positive,
  spare,
  step,
  trial,
  values,
} from './state'

const MOST_PRODUCTS: f64 = 50
const MOST_HALVINGS: f64 = 6

/** Returns how many products with the Hessian it took. */
export function approachMinimum(count: usize, enough: f64): f64 {
  const products = findStep(count, enough)
  const change = spare(0)
  const curved = spare(1)
  for (let tries: f64 = 1, length: f64 = 1; tries <= MOST_HALVINGS; tries++, length /= 2) {
    for (let rank: usize = 0; rank < count; rank++) {
      const value = get(values, placeOf(rank))
      const own = length * get(step, rank)
      set(change, rank, crosses(value, own) ? -value : own)
    }
    multiply(change, count, curved)
    if (!(dot(change, freePulls, count) > dot(change, curved, count) / 2)) continue
    for (let rank: usize = 0; rank < count; rank++) {
      moveTo(placeOf(rank), get(values, placeOf(rank)) + get(change, rank))
    }
    return products + tries
  }
  return products + MOST_HALVINGS
}

/** It ends early once what it takes across zero, which will be cut off, outweighs what is left. */
function findStep(count: usize, enough: f64): f64 {
  const direction = spare(0)
  const curved = spare(1)
  const left = spare(2)
  memory.fill(step, 0, count * DOUBLE)
  memory.fill(direction, 0, count * DOUBLE)
  memory.copy(left, freePulls, count * DOUBLE)
  let products: f64 = 0
  for (let before = f64.POSITIVE_INFINITY; products < MOST_PRODUCTS; products++) {
    let error: f64 = 0
    let overshoot: f64 = 0
    let isSteep = false
    for (let rank: usize = 0; rank < count; rank++) {
      const pull = get(left, rank)
      const value = get(values, placeOf(rank))
      const end = value + get(step, rank)
      error += (pull * pull) / diagonalAt(rank)
      if (crosses(value, get(step, rank))) overshoot += end * end * diagonalAt(rank)
      if (abs(pull) > enough / 2) isSteep = true
    }
    if (!isSteep || overshoot > error) break
    const kept = error / before
    for (let rank: usize = 0; rank < count; rank++) {
      set(direction, rank, get(left, rank) / diagonalAt(rank) + kept * get(direction, rank))
    }
    multiply(direction, count, curved)
    const length = error / dot(direction, curved, count)
    if (!(length > 0 && length < f64.POSITIVE_INFINITY)) break
    addScaled(step, length, direction, count)
    addScaled(left, -length, curved, count)
    before = error
  }
  return products
}

function multiply(vector: usize, count: usize, into: usize): void {
  memory.fill(trial, 0, imageBytes)
  for (let rank: usize = 0; rank < count; rank++) addTo(trial, placeOf(rank), get(vector, rank))
  // Backwards, since the last columns are still in the processor's cache.
  for (let rank = count; rank-- > 0; ) {
    set(into, rank, productWith(trial, placeOf(rank)) + l2 * get(vector, rank))
  }
}

function diagonalAt(rank: usize): f64 {
  return get(curvatures, placeOf(rank)) + l2
}

function crosses(value: f64, change: f64): bool {
  return value * (value + change) < 0 && (l1 > 0 || positive)
}
