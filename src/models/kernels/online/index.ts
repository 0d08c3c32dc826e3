// A linear model of how labels deviate from a window's centres, given how the features do. The
// centres are its intercept, and they follow a price wherever it wanders.
//
//   entries       the one-hot and sparse features, as ../entries.ts has them
//   coefficients  f64[outputs][stride]      the dense ones, padded to pairs, then one for each feature
//   passed        f64[outputs]         labels on their way in, predictions on their way out

export { setColumns, setRing } from './window'

import { plusProduct, total } from '../doubles'
import { ENTRY, firstEntry, indexAt, valueAt } from '../entries'
import { stepped } from '../tree-random'
import {
  add,
  deviationOf,
  featureBytes,
  labelAt,
  outputs,
  recordAt,
  rowOf,
  share,
  size,
  sums,
  weightOf,
  writeFeatures,
} from './window'

const AGE_BITS = 10
/** For evenly spaced chances, the share of the window that a draw goes back. */
const AGES = memory.data(8 << AGE_BITS)

let starts: usize = 0
let entries: usize = 0
let coefficients: usize = 0
let strideBytes: usize = 0
let passed: usize = 0
/** When the labels are moves their centre is 0: a window's mean move is nearly all noise. */
let areMoves = false
let learningRate: f64 = 0
let alpha: f64 = 0
let chances: u64 = 0
/** The sum of squares of the deviations and values that were scored last. */
let square: f64 = 0

/** Without any entries, `startsAt` is 0. */
export function setEntries(startsAt: usize, entriesAt: usize): void {
  starts = startsAt
  entries = entriesAt
}

export function setModel(coefficientsAt: usize, stride: usize, passedAt: usize, moves: bool): void {
  coefficients = coefficientsAt
  strideBytes = stride * 8
  passed = passedAt
  areMoves = moves
}

/** A row's chance to be drawn falls by e^`decay` over the window. */
export function setDescent(rate: f64, penalty: f64, decay: f64): void {
  learningRate = rate
  alpha = penalty
  const mass = Math.expm1(-decay)
  for (let at = 0; at < 1 << AGE_BITS; at++) {
    const chance = (f64(at) + 0.5) / f64(1 << AGE_BITS)
    store<f64>(AGES + at * 8, decay > 0 ? -Math.log1p(chance * mass) / decay : chance)
  }
}

export function reseed(seed: u32): void {
  chances = seed
}

/** Adds a row with the labels passed, and takes a step on each of so many rows of the window. */
export function learn(row: usize, weight: f64, samples: i32): void {
  add(row, passed, weight)
  for (let sample = 0; sample < samples; sample++) {
    chances = stepped(chances)
    const age = load<f64>(AGES + usize(chances >> (64 - AGE_BITS)) * 8)
    const record = recordAt(i32(age * f64(size)))
    for (let output: usize = 0; output < outputs; output++) step(record, output)
  }
}

/** `record` is room for one. */
export function predict(row: usize, record: usize): void {
  writeFeatures(row, record)
  for (let output: usize = 0; output < outputs; output++) {
    const score = scoreOf(record, coefficients + output * strideBytes)
    store<f64>(passed + output * 8, labelCentre(output) + score)
  }
}

/** Adds a row, and its squared deviations to `squares`. */
export function measure(row: usize, squares: usize): void {
  const record = add(row, passed, 1)
  for (let at: usize = 0; at < featureBytes; at += 16) {
    const deviation = deviationOf(record, at)
    v128.store(squares + at, plusProduct(v128.load(squares + at), deviation, deviation))
  }
}

/** The gradient is taken where the step ends, not where it starts, so no rate can overshoot. */
function step(record: usize, output: usize): void {
  const own = coefficients + output * strideBytes
  const rate = learningRate * weightOf(record)
  const kept = 1 / (1 + rate * alpha)
  const label = load<f64>(labelAt(record, output)) - labelCentre(output)
  const error = label - kept * inline.always(scoreOf(record, own))
  const length = error * (rate / (1 + rate * kept * square))
  for (let at: usize = 0; at < featureBytes; at += 16) {
    const change = f64x2.mul(f64x2.splat(length), deviationOf(record, at))
    v128.store(own + at, f64x2.mul(f64x2.add(v128.load(own + at), change), f64x2.splat(kept)))
  }
  for (let entry = entryAt(record, 0), end = entryAt(record, 1); entry < end; entry += ENTRY) {
    const coefficient = sparseCoefficient(own, entry)
    store<f64>(coefficient, (load<f64>(coefficient) + length * valueAt(entry)) * kept)
  }
}

function scoreOf(record: usize, own: usize): f64 {
  let scores = f64x2.splat(0)
  let squares = scores
  for (let at: usize = 0; at < featureBytes; at += 16) {
    const deviation = deviationOf(record, at)
    scores = plusProduct(scores, deviation, v128.load(own + at))
    squares = plusProduct(squares, deviation, deviation)
  }
  let score = total(scores)
  square = total(squares)
  for (let entry = entryAt(record, 0), end = entryAt(record, 1); entry < end; entry += ENTRY) {
    const value: f64 = valueAt(entry)
    score += value * load<f64>(sparseCoefficient(own, entry))
    square += value * value
  }
  return score
}

function labelCentre(output: usize): f64 {
  return areMoves ? 0 : load<f64>(labelAt(sums, output)) * share
}

/** The first entry of a record's row, or of the row after. */
function entryAt(record: usize, after: usize): usize {
  return starts === 0 ? 0 : firstEntry(starts, entries, rowOf(record) + after)
}

function sparseCoefficient(own: usize, entry: usize): usize {
  return own + featureBytes + indexAt(entry) * 8
}
