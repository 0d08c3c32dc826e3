// Two centred windows of length 1 with correlation r lie √(2 − 2r) apart. Their outlines lie no
// further apart, nor do their first values, so either can rule a pair out and never a true one.
// rounded.ts gives the memory layout. Each function thins out the u32[count] `followers` in place,
// and returns how many are left.

import { LINE, WINDOW, windowBytes } from './rounded'
import { blocks, eitherSign, step, threshold } from './shape'

/** The square of a true pair's greatest distance. Rounding moves a value by under 2, an outline by 3. */
export function farthest(): i32 {
  const distance = WINDOW * sqrt(2 - 2 * threshold) + 2 * (2 * sqrt(f64(blocks * step)) + 3)
  return i32(distance * distance)
}

/** Prices often come near the threshold by chance, and their outlines tell most of those apart. */
export function nearOutlines(
  own: usize,
  outlines: usize,
  most: i32,
  followers: usize,
  count: usize,
): usize {
  const a = v128.load(own)
  const b = v128.load(own, 16)
  const c = v128.load(own, 32)
  const d = v128.load(own, 48)
  const signless = eitherSign
  let next = followers
  for (let at = followers, end = followers + count * 4; at < end; at += 4) {
    const follower = usize(load<u32>(at))
    const other = outlines + follower * LINE
    const near = inline.always(lineDistance(a, b, c, d, other, false)) <= most
    if (near || (signless && inline.always(lineDistance(a, b, c, d, other, true)) <= most)) {
      store<u32>(next, follower)
      next += 4
    }
  }
  return (next - followers) / 4
}

export function nearWindows(
  own: usize,
  windows: usize,
  most: i32,
  followers: usize,
  count: usize,
): usize {
  let next = followers
  for (let at = followers, end = followers + count * 4; at < end; at += 4) {
    const follower = usize(load<u32>(at))
    const other = windows + follower * windowBytes()
    const near = inline.always(within(own, other, false, most))
    store<u32>(next, follower)
    next += usize(near || (eitherSign && within(own, other, true, most))) * 4
  }
  return (next - followers) / 4
}

function within(own: usize, other: usize, opposite: bool, most: i32): bool {
  for (const end = own + windowBytes(); own < end && most >= 0; own += LINE, other += LINE) {
    const a = v128.load(own)
    const b = v128.load(own, 16)
    const c = v128.load(own, 32)
    const d = v128.load(own, 48)
    most -= inline.always(lineDistance(a, b, c, d, other, opposite))
  }
  return most >= 0
}

/** The square of the distance from 32 values to those at `other`, or to their opposites. */
function lineDistance(a: v128, b: v128, c: v128, d: v128, other: usize, opposite: bool): i32 {
  let sums = i32x4.add(
    i32x4.add(squares(a, v128.load(other), opposite), squares(b, v128.load(other, 16), opposite)),
    i32x4.add(
      squares(c, v128.load(other, 32), opposite),
      squares(d, v128.load(other, 48), opposite),
    ),
  )
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1))
  return i32x4.extract_lane(i32x4.add(sums, i32x4.shuffle(sums, sums, 1, 0, 3, 2)), 0)
}

function squares(a: v128, b: v128, opposite: bool): v128 {
  const gaps = opposite ? i16x8.add(a, b) : i16x8.sub(a, b)
  return i32x4.dot_i16x8_s(gaps, gaps)
}
