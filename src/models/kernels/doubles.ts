// Arrays of f64, by address and index.

export const DOUBLE: usize = 8

export function get(array: usize, at: usize): f64 {
  return load<f64>(array + at * DOUBLE)
}

export function set(array: usize, at: usize, value: f64): void {
  store<f64>(array + at * DOUBLE, value)
}

export function addAt(address: usize, amount: f64): void {
  store<f64>(address, load<f64>(address) + amount)
}

export function dot(a: usize, b: usize, count: usize): f64 {
  let low = f64x2.splat(0)
  let high = low
  for (; count >= 4; count -= 4, a += 32, b += 32) {
    low = plusProduct(low, v128.load(a), v128.load(b))
    high = plusProduct(high, v128.load(a, 16), v128.load(b, 16))
  }
  let sum = total(f64x2.add(low, high))
  for (let at: usize = 0; at < count; at++) sum += get(a, at) * get(b, at)
  return sum
}

export function addScaled(into: usize, factor: f64, step: usize, count: usize): void {
  const times = f64x2.splat(factor)
  for (; count >= 4; count -= 4, into += 32, step += 32) {
    v128.store(into, plusProduct(v128.load(into), times, v128.load(step)))
    v128.store(into, plusProduct(v128.load(into, 16), times, v128.load(step, 16)), 16)
  }
  for (let at: usize = 0; at < count; at++) set(into, at, get(into, at) + factor * get(step, at))
}

export function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1)
}

export function plusProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b))
}
