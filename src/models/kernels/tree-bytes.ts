/** Sixteen rows at a time, with a byte for each. */

/** Four comparisons of four rows as one. */
export function toBytes(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d))
}

/** Of the rows whose nodes are at `address`, moves those that are `here` on by their `steps`. */
export function moveOn(address: usize, here: v128, steps: v128): void {
  const nodes = v128.load(address)
  v128.store(address, i8x16.add(nodes, v128.and(i8x16.eq(nodes, here), steps)))
}
