// The quadratic's Hessian is a Gram matrix, f64[size][size], or is implied by a working set of
// columns. Either way a change of the coefficients has an image, from which its product with any
// row of the Hessian is cheap. With a Gram matrix the image is those products, f64[size].

import { addScaled, DOUBLE, get, set } from '../../doubles'
import {
  curvatures,
  imageBytes,
  layOut,
  moved,
  placeOf,
  pulls,
  size,
  stateBytes,
  values,
} from './state'
import { addMember, memberCost, memberProduct, writeMemberProducts } from './working-set'

/** 0 for a working set. */
let gram: usize = 0

export function gramRoom(count: usize): usize {
  return stateBytes(count, count * DOUBLE)
}

/** `covariances` are the pulls while all coefficients are 0. */
export function useGram(
  at: usize,
  count: usize,
  covariances: usize,
  start: usize,
  room: usize,
): void {
  gram = at
  layOut(room, count, count * DOUBLE)
  memory.fill(moved, 0, imageBytes)
  for (let place: usize = 0; place < size; place++) {
    set(pulls, place, get(covariances, place))
    set(curvatures, place, get(gram, place * size + place))
    set(values, place, 0)
    moveTo(place, get(start, place))
  }
}

/** The set is empty, so no coefficient can move from `start` yet. */
export function useWorkingSet(start: usize): void {
  gram = 0
  memory.copy(values, start, size * DOUBLE)
  memory.fill(curvatures, 0, size * DOUBLE)
  memory.fill(moved, 0, imageBytes)
}

/** The time of an `addTo` and a `productWith`, in multiplications of f64. */
export function stepCost(): f64 {
  return gram ? f64(size) : memberCost()
}

/** That of `writeHessianRow` for the first `count` ranks. */
export function hessianCost(count: f64): f64 {
  return count * count * (gram ? 1 : memberCost() / 2)
}

export function addTo(image: usize, place: usize, change: f64): void {
  if (gram) addScaled(image, change, gram + place * size * DOUBLE, size)
  else addMember(image, place, change)
}

export function productWith(image: usize, place: usize): f64 {
  return gram ? get(image, place) : memberProduct(image, place)
}

/** Minus the quadratic's first derivative. */
export function pullOf(place: usize): f64 {
  return get(pulls, place) - productWith(moved, place)
}

export function moveTo(place: usize, value: f64): void {
  const change = value - get(values, place)
  if (change === 0) return
  set(values, place, value)
  addTo(moved, place, change)
}

/** A free coefficient's second derivatives with those up to it, f64[rank + 1]. */
export function writeHessianRow(rank: usize, into: usize): void {
  if (gram) {
    const row = gram + placeOf(rank) * size * DOUBLE
    for (let other: usize = 0; other <= rank; other++) set(into, other, get(row, placeOf(other)))
  } else writeMemberProducts(rank, into)
}
