// Compares a sketch with 128 others at a time. Each register holds one binary digit of all 128
// counts of differing bits, and they are added as a circuit would. A sketch is nine chunks of seven
// bits, and the counts within a chunk are tabulated for every value that the leader's may have.
//
//   planes  v128[streams / 128][64]          bit b of the sketches of 128 streams
//   counts  v128[9][128][streams / 128][3]   by chunk and value: the digits of 1, 2 and 4

import { eitherSign, streams } from './shape'

const GROUP: usize = 128
const PLANES: usize = 64 * 16
const CHUNKS: usize = 9
const CHUNK_BITS: usize = 7
const VALUES: usize = 128
const COUNT: usize = 3 * 16

function rowBytes(): usize {
  return ((streams + GROUP - 1) / GROUP) * COUNT
}

/** Fills `counts` from u64[streams, padded to 128], by way of `planes`. */
export function tabulate(sketches: usize, planes: usize, counts: usize): void {
  slice(sketches, planes)
  const row = rowBytes()
  for (let chunk: usize = 0; chunk < CHUNKS; chunk++, counts += VALUES * row) {
    memory.fill(counts, 0, row)
    // Each further bit doubles the values that are tabulated.
    for (let bit: usize = 0, filled = row; bit < CHUNK_BITS; bit++, filled *= 2) {
      for (let value = counts; value < counts + filled; value += row) {
        let plane = planes + (chunk * CHUNK_BITS + bit) * 16
        for (let at = value; at < value + row; at += COUNT, plane += PLANES) {
          addBit(at, v128.not(v128.load(plane)), at + filled)
          addBit(at, v128.load(plane), at)
        }
      }
    }
  }
}

function addBit(count: usize, one: v128, into: usize): void {
  const ones = v128.load(count)
  const twos = v128.load(count, 16)
  const two = v128.and(ones, one)
  v128.store(into, v128.or(v128.load(count, 32), v128.and(twos, two)), 32)
  v128.store(into, v128.xor(twos, two), 16)
  v128.store(into, v128.xor(ones, one))
}

function slice(sketches: usize, planes: usize): void {
  for (let first: usize = 0; first < streams; first += 2 * 8) {
    const into = planes + (first / GROUP) * PLANES + (first % GROUP) / 8
    for (let byte: usize = 0; byte < 8; byte++) {
      let bytes = i64x2(
        gatherBytes(sketches + first * 8 + byte),
        gatherBytes(sketches + first * 8 + 64 + byte),
      )
      for (let bit: usize = 0; bit < 8; bit++, bytes = i8x16.add(bytes, bytes)) {
        store<u16>(into + (byte * 8 + 7 - bit) * 16, i8x16.bitmask(bytes))
      }
    }
  }
}

/** The same byte of eight sketches. */
function gatherBytes(at: usize): u64 {
  let bytes: u64 = 0
  for (let index: usize = 0; index < 8; index++)
    bytes |= u64(load<u8>(at + index * 8)) << (index * 8)
  return bytes
}

/** Lists the followers from `first` on whose sketches differ from `own` in at most `reach` bits. */
export function nearSketches(
  own: usize,
  first: usize,
  counts: usize,
  reach: i32,
  followers: usize,
): usize {
  const sketch = load<u64>(own)
  const row = rowBytes()
  let next = followers
  for (let group = first & ~(GROUP - 1); group < streams; group += GROUP) {
    const column = counts + (group / GROUP) * COUNT
    let far = inline.always(beyond(sketch, column, row, reach))
    if (eitherSign) far = v128.and(far, beyond(~sketch, column, row, reach))
    if (!v128.any_true(v128.not(far))) continue
    next = list(~i64x2.extract_lane(far, 0), group, first, next)
    next = list(~i64x2.extract_lane(far, 1), group + 64, first, next)
  }
  return (next - followers) / 4
}

function list(near: u64, base: usize, first: usize, next: usize): usize {
  if (first >= base + 64 || base >= streams) return next
  if (first > base) near &= u64(-1) << (first - base)
  if (streams < base + 64) near &= ~(u64(-1) << (streams - base))
  for (; near !== 0; near &= near - 1, next += 4) store<u32>(next, base + usize(ctz(near)))
  return next
}

/** The streams that differ in more than `reach` bits: counts start so that these reach 64. */
function beyond(sketch: u64, column: usize, row: usize, reach: i32): v128 {
  const start = 63 - reach
  let ones = digit(start, 0)
  let twos = digit(start, 1)
  let fours = digit(start, 2)
  let eights = digit(start, 3)
  let sixteens = digit(start, 4)
  let thirtyTwos = digit(start, 5)
  let reached = i32x4.splat(0)
  for (let chunk: usize = 0; chunk < CHUNKS; chunk++, sketch >>= CHUNK_BITS) {
    const count = column + (chunk * VALUES + (usize(sketch) % VALUES)) * row
    const two = v128.and(ones, v128.load(count))
    ones = v128.xor(ones, v128.load(count))
    const four = carry(twos, v128.load(count, 16), two)
    twos = sum(twos, v128.load(count, 16), two)
    const eight = carry(fours, v128.load(count, 32), four)
    fours = sum(fours, v128.load(count, 32), four)
    const sixteen = v128.and(eights, eight)
    eights = v128.xor(eights, eight)
    const thirtyTwo = v128.and(sixteens, sixteen)
    sixteens = v128.xor(sixteens, sixteen)
    reached = v128.or(reached, v128.and(thirtyTwos, thirtyTwo))
    thirtyTwos = v128.xor(thirtyTwos, thirtyTwo)
  }
  return reached
}

function digit(count: i32, place: i32): v128 {
  return i32x4.splat(-((count >> place) & 1))
}

function sum(held: v128, a: v128, b: v128): v128 {
  return v128.xor(held, v128.xor(a, b))
}

function carry(held: v128, a: v128, b: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(held, v128.xor(a, b)))
}
