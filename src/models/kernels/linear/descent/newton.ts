// A loss with a single score, over a design by column, and its proximal Newton steps.
//
//   columns           column[width], as column.ts has them
//   labels, shares    f64[rows], as design.ts has them
//   point, gradient   f64[width + 1]      the last belongs to the constant that every score has
//   slopes, wide      f64[rows]
//   roots             f32[rows]

import { get, set } from '../../doubles'
import { addColumn, COLUMN, dotColumn } from '../column'
import { softmaxLoss } from '../softmax'
import { STRIP } from '../tile'
import { descend, forgetHessian } from './descend'
import { useWorkingSet } from './quadratic'
import { layOut, pulls, stateBytes, values } from './state'
import { admit, centreOf, IMAGE_HEAD, MEMBER, startSet } from './working-set'

/** A row that is all but certain still has this much, so that no step is endless. */
const LEAST_CURVATURE = 1e-9

let columns: usize = 0
let width: usize = 0
let rows: usize = 0
let isLogLoss = false
let labels: usize = 0
let shares: usize = 0
let slopes: usize = 0
let wide: usize = 0
let roots: usize = 0
let workingSet: usize = 0

/** Takes the columns, whose starts and ends count from `base`. */
export function setColumns(at: usize, count: usize, base: usize, paddedRows: usize): void {
  columns = at
  width = count
  rows = paddedRows
  for (const end = at + width * COLUMN; at < end; at += COLUMN) {
    store<u32>(at, load<u32>(at) + u32(base))
    store<u32>(at, load<u32>(at, 4) + u32(base), 4)
  }
}

/** The bytes that `setColumnLoss` needs, besides as many as the columns' values take. */
export function columnRoom(): usize {
  return rows * 20 + stateBytes(width, IMAGE_HEAD + rows * 4) + (width + 4) * MEMBER
}

export function setColumnLoss(logLoss: bool, labelsAt: usize, sharesAt: usize, room: usize): void {
  isLogLoss = logLoss
  labels = labelsAt
  shares = sharesAt
  slopes = room
  wide = slopes + rows * 8
  roots = wide + rows * 8
  const state = roots + rows * 4
  workingSet = (state + stateBytes(width, IMAGE_HEAD + rows * 4) + 63) & ~63
  memory.fill(wide, 0, rows * 8)
  layOut(state, width, IMAGE_HEAD + rows * 4)
  forgetHessian()
}

/** The log loss, or half the squared error. The other functions work at the last point it saw. */
export function columnLoss(point: usize): f64 {
  for (let row: usize = 0; row < rows; row++) set(slopes, row, get(point, width))
  for (let feature: usize = 0; feature < width; feature++) {
    const value = get(point, feature)
    if (value !== 0) addColumn<f64>(columns + feature * COLUMN, value, slopes)
  }
  let loss: f64 = 0
  if (isLogLoss) {
    for (let at: usize = 0; at < rows * 8; at += STRIP) {
      loss += softmaxLoss(slopes + at, 1, labels + at, shares + at)
    }
    return loss
  }
  for (let row: usize = 0; row < rows; row++) {
    const error = get(slopes, row) - get(labels, row)
    set(slopes, row, error * get(shares, row))
    loss += error * get(slopes, row)
  }
  return loss / 2
}

export function writeColumnGradient(gradient: usize): void {
  for (let feature: usize = 0; feature < width; feature++) {
    set(gradient, feature, dotColumn<f64>(columns + feature * COLUMN, slopes))
  }
  let sum: f64 = 0
  for (let row: usize = 0; row < rows; row++) sum += get(slopes, row)
  set(gradient, width, sum)
}

/**
 * Writes the step of `count` features, u32[count], and then that of the constant to `step`. With
 * `origin`, f64[width], the score stays 0 there; with 0 the constant is free. Returns the passes
 * over all features that its work amounts to.
 */
export function writeNewtonStep(
  features: usize,
  count: usize,
  point: usize,
  gradient: usize,
  origin: usize,
  enough: f64,
  mostPasses: f64,
  step: usize,
): f64 {
  const weight = writeRoots()
  if (isLogLoss) forgetHessian()
  startSet(workingSet, roots, weight, wide)
  useWorkingSet(point)
  for (let at: usize = 0; at < count; at++) {
    const feature = usize(load<u32>(features + at * 4))
    const centre = admit(
      feature,
      columns + feature * COLUMN,
      origin ? get(origin, feature) : f64.NaN,
    )
    set(pulls, feature, centre * get(gradient, width) - get(gradient, feature))
  }
  const passes = descend(enough, mostPasses)
  let ofConstant = origin ? 0 : -get(gradient, width) / weight
  for (let at: usize = 0; at < count; at++) {
    const feature = usize(load<u32>(features + at * 4))
    set(step, at, get(values, feature) - get(point, feature))
    ofConstant -= get(step, at) * centreOf(feature)
  }
  set(step, count, ofConstant)
  return passes
}

/** Of the rows' curvatures, whose sum it returns. A log loss's slope is the share times p or 1 − p. */
function writeRoots(): f64 {
  let weight: f64 = 0
  for (let row: usize = 0; row < rows; row++) {
    let curvature = get(shares, row)
    if (isLogLoss && curvature > 0) {
      const miss = abs(get(slopes, row)) / curvature
      curvature *= miss * (1 - miss) + LEAST_CURVATURE
    }
    const root = f32(sqrt(curvature))
    store<f32>(roots + row * 4, root)
    weight += f64(root) * f64(root)
  }
  return weight
}
