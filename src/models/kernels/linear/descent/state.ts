// What a descent works on: a quadratic in `size` coefficients, and a penalty. A coefficient is known
// by its place. The free ones are those that are not 0, and have a rank among themselves.
//
//   values, pulls, curvatures   f64[size] by place: the coefficients, and the quadratic's derivatives,
//                               minus the first while nothing has moved, and the second; a
//                               coefficient without curvature stays where it is
//   free                        u32[size], the places by rank
//   freePulls, step             f64[size] by rank
//   spares                      f64[3][size], for any function's own use
//   moved, trial                images, which quadratic.ts describes
//   factor                      a lower triangle of f64, row after row, of at most MOST_FACTORED rows

import { DOUBLE } from '../../doubles'

export const MOST_FACTORED: usize = 2048
const VECTORS: usize = 9

export let size: usize = 0
export let values: usize = 0
export let pulls: usize = 0
export let curvatures: usize = 0
export let free: usize = 0
export let freePulls: usize = 0
export let step: usize = 0
let spares: usize = 0
export let imageBytes: usize = 0
export let moved: usize = 0
export let trial: usize = 0
export let factor: usize = 0

/** The factors of Σ |w| and of Σ w² / 2, and whether coefficients may not be negative. */
export let l1: f64 = 0
export let l2: f64 = 0
export let positive = false

export function setPenalty(ofSizes: f64, ofSquares: f64, isPositive: bool): void {
  l1 = ofSizes
  l2 = ofSquares
  positive = isPositive
}

/** The room for so many coefficients, with images of so many bytes. */
export function stateBytes(count: usize, ofImage: usize): usize {
  const factored = min(count, MOST_FACTORED)
  return 2 * ofImage + (VECTORS * count + (factored * (factored + 1)) / 2) * DOUBLE
}

export function layOut(room: usize, count: usize, ofImage: usize): void {
  size = count
  imageBytes = ofImage
  moved = room
  trial = moved + imageBytes
  values = trial + imageBytes
  pulls = values + size * DOUBLE
  curvatures = pulls + size * DOUBLE
  free = curvatures + size * DOUBLE
  freePulls = free + size * DOUBLE
  step = freePulls + size * DOUBLE
  spares = step + size * DOUBLE
  factor = values + VECTORS * size * DOUBLE
}

export function spare(index: usize): usize {
  return spares + index * size * DOUBLE
}

export function placeOf(rank: usize): usize {
  return load<u32>(free + rank * 4)
}
