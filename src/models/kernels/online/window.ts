// The latest labelled rows of a series, and the centres of their dense features and labels.
//
//   columns  f32[pairs * 2][rows]     the dense features as they are, by row of the data set
//   scales   { means: f64x2, gains: f64x2 }[pairs]
//   record   { weight: f64, row: u32, features: f64x2[pairs] at 16, labels: f64[outputs] }
//   ring     record[capacity + 1]     the last one holds the weighted sums of the others

const WEIGHT: usize = 0
const ROW: usize = 8
const FEATURES: usize = 16

let columns: usize = 0
let columnBytes: usize = 0
let scales: usize = 0
export let featureBytes: usize = 0

let ring: usize = 0
let capacity: i32 = 0
let recordBytes: usize = 0
export let outputs: usize = 0
let newest: i32 = 0
export let size: i32 = 0
/** The record of sums. Times `share`, they are means. */
export let sums: usize = 0
export let share: f64 = 0

export function setColumns(columnsAt: usize, rows: usize, pairs: usize, scalesAt: usize): void {
  columns = columnsAt
  columnBytes = rows * 4
  featureBytes = pairs * 16
  scales = scalesAt
}

/** Starts an empty window. */
export function setRing(ringAt: usize, records: i32, bytes: usize, labels: usize): void {
  ring = ringAt
  capacity = records
  recordBytes = bytes
  outputs = labels
  newest = -1
  size = 0
  sums = ring + usize(capacity) * recordBytes
  share = 0
  memory.fill(ring, 0, usize(capacity + 1) * recordBytes)
}

/** Takes the oldest row's record, or an empty one, whose weight is 0. `weight` is positive. */
export function add(row: usize, labels: usize, weight: f64): usize {
  newest = newest + 1 < capacity ? newest + 1 : 0
  size = min(size + 1, capacity)
  const record = recordAt(0)
  const dropped = weightOf(record)
  for (let at: usize = 0; at < featureBytes; at += 16) {
    const pair = inline.always(scaledPair(row, at))
    const old = f64x2.mul(f64x2.splat(dropped), v128.load(record + at, FEATURES))
    const change = f64x2.sub(f64x2.mul(f64x2.splat(weight), pair), old)
    v128.store(sums + at, f64x2.add(v128.load(sums + at, FEATURES), change), FEATURES)
    v128.store(record + at, pair, FEATURES)
  }
  for (let output: usize = 0; output < outputs; output++) {
    const label = load<f64>(labels + output * 8)
    const change = weight * label - dropped * load<f64>(labelAt(record, output))
    store<f64>(labelAt(sums, output), load<f64>(labelAt(sums, output)) + change)
    store<f64>(labelAt(record, output), label)
  }
  store<f64>(record, weight, WEIGHT)
  store<u32>(record, row, ROW)
  store<f64>(sums, weightOf(sums) + (weight - dropped), WEIGHT)
  share = 1 / weightOf(sums)
  return record
}

/** Writes a row's features to a record outside the ring. */
export function writeFeatures(row: usize, record: usize): void {
  for (let at: usize = 0; at < featureBytes; at += 16) {
    v128.store(record + at, inline.always(scaledPair(row, at)), FEATURES)
  }
  store<u32>(record, row, ROW)
}

/** The newest row has age 0. */
export function recordAt(age: i32): usize {
  const slot = newest - age
  return ring + usize(slot + ((slot >> 31) & capacity)) * recordBytes
}

/** How far the pair of features at byte `at` lies from the window's means. */
export function deviationOf(record: usize, at: usize): v128 {
  const centre = f64x2.mul(v128.load(sums + at, FEATURES), f64x2.splat(share))
  return f64x2.sub(v128.load(record + at, FEATURES), centre)
}

export function weightOf(record: usize): f64 {
  return load<f64>(record, WEIGHT)
}

export function rowOf(record: usize): usize {
  return load<u32>(record, ROW)
}

export function labelAt(record: usize, output: usize): usize {
  return record + FEATURES + featureBytes + output * 8
}

/** A missing value is at the mean. */
function scaledPair(row: usize, at: usize): v128 {
  const first = columns + (at / 8) * columnBytes + row * 4
  const raw = f64x2.promote_low_f32x4(
    v128.load32_lane(first + columnBytes, v128.load32_zero(first), 1),
  )
  const scaled = f64x2.mul(
    f64x2.sub(raw, v128.load(scales + at * 2)),
    v128.load(scales + at * 2, 16),
  )
  return v128.and(scaled, f64x2.eq(f64x2.sub(raw, raw), f64x2.splat(0)))
}
