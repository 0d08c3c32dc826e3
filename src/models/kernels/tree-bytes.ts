/** Sixteen rows at a time, with a byte for each. */

/** `moveOnByCodes` goes on to a multiple of this many rows. */
export const MOVED_AT_ONCE = 64

/** Four comparisons of four rows as one. */
export function toBytes(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d))
}

/** Of the rows whose nodes are at `address`, moves those that are `here` on by their `steps`. */
export function moveOn(address: usize, here: v128, steps: v128): void {
  const nodes = v128.load(address)
  v128.store(address, i8x16.add(nodes, v128.and(i8x16.eq(nodes, here), steps)))
}

/**
 * Of the rows whose nodes lie from `at` up to `end`, moves those at `node` on to its children. Those
 * whose code is at most `span` above `first` go to the right one.
 */
export function moveOnByCodes(
  at: usize,
  end: usize,
  node: i32,
  left: i32,
  codes: usize,
  first: i32,
  span: i32,
): void {
  const shift = shiftFor(first)
  const lastRight = lastRightFor(span)
  const here = i8x16.splat(i8(node))
  const toRight = i8x16.splat(i8(left + 1 - node))
  do {
    moveOn(at, here, stepsOf(codes, shift, lastRight, toRight))
    moveOn(at + 16, here, stepsOf(codes + 16, shift, lastRight, toRight))
    moveOn(at + 32, here, stepsOf(codes + 32, shift, lastRight, toRight))
    moveOn(at + 48, here, stepsOf(codes + 48, shift, lastRight, toRight))
    codes += MOVED_AT_ONCE
    at += MOVED_AT_ONCE
  } while (at < end)
}

function stepsOf(codes: usize, shift: v128, lastRight: v128, toRight: v128): v128 {
  return i8x16.add(toRight, goLeft(codes, shift, lastRight))
}

/**
 * All ones for the codes that go left. Only signed bytes have a single instruction to compare them,
 * so codes are shifted until the first that goes right is the least of those.
 */
export function goLeft(codes: usize, shift: v128, lastRight: v128): v128 {
  return i8x16.gt_s(i8x16.add(v128.load(codes), shift), lastRight)
}

export function shiftFor(first: i32): v128 {
  return i8x16.splat(i8(128 - first))
}

export function lastRightFor(span: i32): v128 {
  return i8x16.splat(i8(span - 128))
}
