/** Finds bins by sorting. An *item* is a value's sort key above its place in the column. */

import { read, reserve, write } from '../tree-memory'
import { codes, highs, lows, values } from './column'
import { keyOf, SIGN, sortItems, valueOfKey } from './sort'

/** 2^32 over the golden ratio. Its multiples spread evenly, and keep step with no period. */
const GOLDEN: u32 = 0x9e3779b9

/** Whether the last cut gave each distinct value its bin. */
export let isLossless = false
let items: usize = 0
let spare: usize = 0

export function prepareQuantiles(places: usize): void {
  items = reserve(places * 8)
  spare = reserve(places * 8)
}

/** Bins `count` values and `zeros` further zeros, whose code is put after the others. */
export function cutAll(count: i32, zeros: i32, most: i32): i32 {
  if (zeros > 0) write<f32>(values, count++, 0)
  let present = 0
  for (let place = 0; place < count; place++) present += listItem(present, place)
  return cutItems(present, present + max(zeros - 1, 0), most)
}

/** Bins about `wanted` of the values that are not missing, one from each stretch of the column. */
export function cutSample(count: i32, wanted: i32, most: i32): i32 {
  const stretch = max(1, countPresent(count) / wanted)
  let present = 0
  let phase: u32 = 0
  for (let start = 0; start + stretch <= count; start += stretch, phase += GOLDEN) {
    present += listItem(present, start + i32((u64(phase) * stretch) >> 32))
  }
  return cutItems(present, present, most)
}

function countPresent(count: i32): i32 {
  let present = 0
  let place = 0
  for (const from = values; place + 4 <= count; place += 4) {
    const four = v128.load(from + usize(place) * 4)
    present += popcnt(i32x4.bitmask(f32x4.eq(four, four)))
  }
  for (; place < count; place++) present += i32(!isNaN(read<f32>(values, place)))
  return present
}

/** Returns 1, or 0 if the value is missing, and so has its code already. */
function listItem(index: i32, place: i32): i32 {
  const value = read<f32>(values, place)
  write<u64>(items, index, (u64(keyOf(value)) << 32) | u64(place))
  write<u16>(codes, place, 0)
  return i32(!isNaN(value))
}

/**
 * If there are few enough distinct values, each has its bin. Otherwise bins start at quantiles, and
 * a value that spans several keeps its bin to itself. What `total` has beyond the items is zeros.
 */
function cutItems(count: i32, total: i32, most: i32): i32 {
  const sorted = sortItems(items, spare, count)
  isLossless = countDistinct(sorted, count) <= most
  const step = isLossless ? 0 : f64(total) / f64(most)
  let bin = 0
  let seen = 0
  let quantile: f64 = 0
  let isClosed = true
  for (let at = 0; at < count; ) {
    const first = at
    const key = keyAt(sorted, at)
    while (at < count && keyAt(sorted, at) === key) at++
    seen += at - first + (key === SIGN ? total - count : 0)
    const value = valueOfKey(key)
    let spanned = 0
    for (; step > 0 && quantile <= f64(seen - 1); quantile += step) spanned++
    if ((isClosed || spanned > 0) && bin < most) write<f32>(lows, ++bin, value)
    isClosed = step === 0 || spanned > 1
    write<f32>(highs, bin, value)
    for (let item = first; item < at; item++)
      write<u16>(codes, read<i32>(sorted, 2 * item), u16(bin))
  }
  return bin + 1
}

function keyAt(sorted: usize, at: i32): u32 {
  return read<u32>(sorted + 4, 2 * at)
}

function countDistinct(sorted: usize, count: i32): i32 {
  let distinct = 1
  for (let at = 1; at < count; at++) distinct += i32(keyAt(sorted, at) !== keyAt(sorted, at - 1))
  return distinct
}
