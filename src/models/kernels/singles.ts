// Vectors of four f32, and their passage to and from pairs of f64.

export function plusSingles(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b))
}

export function lowPair(four: v128): v128 {
  return f64x2.promote_low_f32x4(four)
}

export function highPair(four: v128): v128 {
  return lowPair(f32x4.shuffle(four, four, 2, 3, 2, 3))
}

/** The two f32 at an address. */
export function widened(address: usize): v128 {
  return lowPair(v128.load64_zero(address))
}

export function narrowed(low: v128, high: v128): v128 {
  return i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2)
}
