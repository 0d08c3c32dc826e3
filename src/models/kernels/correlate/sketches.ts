// StatStream's sketches, cut down to their signs.
//
//   vectors      i16[step / 2][64][2]       the short random vectors of ±1, two rows at a time
//   signs        f32[blocks][64]            their signs in each basic window, oldest first
//   projections  f32[streams][blocks][64]   the ring: a centred basic window's dot products with them
//   sketches     u64[streams]

import { BLOCK, roundedBlock } from './rounded'
import { blockOf, blocks, SPREAD, step, streams, windowOf } from './shape'

const ROW: usize = 64 * 4
/** The bytes of the dot products that are summed at once, in four registers. */
const LANES: usize = 64

/** Takes in each stream's newest basic window, from the ring of rounded ones. */
export function project(
  rounded: usize,
  moments: usize,
  slot: usize,
  vectors: usize,
  projections: usize,
): void {
  for (let stream: usize = 0; stream < streams; stream++) {
    const values = roundedBlock(rounded, stream, slot)
    const unit = f32(sqrt(load<f64>(blockOf(moments, stream, slot), SPREAD)) / BLOCK)
    const into = projections + (stream * blocks + slot) * ROW
    for (let lanes: usize = 0; lanes < ROW; lanes += LANES) {
      projectSixteen(values, unit, vectors + lanes, into + lanes)
    }
  }
}

/** After an odd step it reads one more value, which the vectors multiply by 0. */
function projectSixteen(values: usize, unit: f32, vectors: usize, into: usize): void {
  let a = i32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (const end = values + step * 2; values < end; values += 4, vectors += ROW) {
    const pair = v128.load32_splat(values)
    a = i32x4.add(a, i32x4.dot_i16x8_s(pair, v128.load(vectors)))
    b = i32x4.add(b, i32x4.dot_i16x8_s(pair, v128.load(vectors, 16)))
    c = i32x4.add(c, i32x4.dot_i16x8_s(pair, v128.load(vectors, 32)))
    d = i32x4.add(d, i32x4.dot_i16x8_s(pair, v128.load(vectors, 48)))
  }
  const units = f32x4.splat(unit)
  v128.store(into, f32x4.mul(f32x4.convert_i32x4_s(a), units))
  v128.store(into, f32x4.mul(f32x4.convert_i32x4_s(b), units), 16)
  v128.store(into, f32x4.mul(f32x4.convert_i32x4_s(c), units), 32)
  v128.store(into, f32x4.mul(f32x4.convert_i32x4_s(d), units), 48)
}

/** Puts each window's sketch together from the ring. Every short vector sums to `vectorSum`. */
export function sketch(
  moments: usize,
  oldest: usize,
  signs: usize,
  vectorSum: f64,
  projections: usize,
  sketches: usize,
  shifts: usize,
): void {
  for (let stream: usize = 0; stream < streams; stream++) {
    // What centring on the whole window adds to the dot products of each basic window.
    const mean = load<f64>(windowOf(moments, stream))
    for (let slot: usize = 0; slot < blocks; slot++) {
      const offset = load<f64>(blockOf(moments, stream, slot)) - mean
      store<f32>(shifts + slot * 4, f32(offset * vectorSum))
    }
    const ring = projections + stream * blocks * ROW
    for (let lanes: usize = 0; lanes < ROW; lanes += LANES) {
      const bits = sixteenSigns(ring + lanes, oldest, shifts, signs + lanes)
      store<u16>(sketches + stream * 8 + (lanes / LANES) * 2, bits)
    }
  }
}

function sixteenSigns(ring: usize, slot: usize, shifts: usize, signs: usize): i32 {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (const slots = blocks, end = signs + slots * ROW; signs < end; signs += ROW) {
    const block = ring + slot * ROW
    const shift = v128.load32_splat(shifts + slot * 4)
    a = f32x4.add(a, f32x4.mul(f32x4.add(v128.load(block), shift), v128.load(signs)))
    b = f32x4.add(b, f32x4.mul(f32x4.add(v128.load(block, 16), shift), v128.load(signs, 16)))
    c = f32x4.add(c, f32x4.mul(f32x4.add(v128.load(block, 32), shift), v128.load(signs, 32)))
    d = f32x4.add(d, f32x4.mul(f32x4.add(v128.load(block, 48), shift), v128.load(signs, 48)))
    slot = select<usize>(0, slot + 1, slot + 1 === slots)
  }
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)))
}
