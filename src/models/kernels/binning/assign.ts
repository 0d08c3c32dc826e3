/** Puts a column's values into bins that were found on some of them. */

import { increase, read, write } from '../tree-memory'
import { codes, highs, lows, values } from './column'
import { keyOf } from './sort'

/** Values whose sort keys agree in so many upper bits share a *cell*. Few bins begin in any one. */
const CELL_BITS = 16
/** u16 by cell: the last bin that begins before it, where a search starts. 0 for missing values. */
const STARTS = memory.data(2 << CELL_BITS, 16)

/** Gives each value its code, and widens the bins to hold them. Returns whether any was widened. */
export function assignCodes(count: i32, bins: i32): bool {
  findCodes(count, bins)
  return widen(count)
}

/** Gives each value the last bin whose low it reaches, or else the first. */
export function findCodes(count: i32, bins: i32): void {
  const least = read<f32>(lows, 1)
  write<f32>(lows, 1, -Infinity)
  const places = 1 << (32 - clz(indexCells(bins)))
  // No value reaches NaN, so the search stops short of these, and a missing value stays in bin 0.
  for (let bin = bins; bin < bins + places; bin++) write<f32>(lows, bin, NaN)
  search(count, usize(places) * 2)
  write<f32>(lows, 1, least)
}

function cellOf(value: f32): i32 {
  return keyOf(value) >> (32 - CELL_BITS)
}

/** Fills `STARTS`. Returns the most lows that share a cell, and at least 1. */
function indexCells(bins: i32): i32 {
  memory.fill(STARTS, 0, 2 << CELL_BITS)
  let most = 1
  for (let bin = 1; bin < bins; bin++) {
    const cell = cellOf(read<f32>(lows, bin))
    increase<u16>(STARTS, cell, 1)
    most = max(most, i32(read<u16>(STARTS, cell)))
  }
  for (let cell = 0, before = 0; cell <= cellOf(Infinity); cell++) {
    const within = i32(read<u16>(STARTS, cell))
    write<u16>(STARTS, cell, u16(before))
    before += within
  }
  return most
}

/** Four binary searches at a time, since each waits for its own last step. `half` is in bytes. */
function search(count: i32, half: usize): void {
  const first = lows
  for (let at = values, to = codes, end = at + usize(count) * 4; at < end; at += 16, to += 8) {
    const valueA = load<f32>(at)
    const valueB = load<f32>(at, 4)
    const valueC = load<f32>(at, 8)
    const valueD = load<f32>(at, 12)
    let a = startOf(first, valueA)
    let b = startOf(first, valueB)
    let c = startOf(first, valueC)
    let d = startOf(first, valueD)
    let step = half
    do {
      a = advance(a, step, valueA)
      b = advance(b, step, valueB)
      c = advance(c, step, valueC)
      d = advance(d, step, valueD)
      step >>= 1
    } while (step >= 4)
    store<u16>(to, (a - first) >> 2)
    store<u16>(to, (b - first) >> 2, 2)
    store<u16>(to, (c - first) >> 2, 4)
    store<u16>(to, (d - first) >> 2, 6)
  }
}

function startOf(first: usize, value: f32): usize {
  return first + usize(read<u16>(STARTS, cellOf(value))) * 4
}

function advance(low: usize, step: usize, value: f32): usize {
  return select<usize>(low + step, low, value >= load<f32>(low + step))
}

function widen(count: i32): bool {
  // V8 would read a variable of the module anew for every value.
  const binLows = lows
  const binHighs = highs
  let isWidened = false
  for (let at = values, code = codes, end = at + usize(count) * 4; at < end; at += 4, code += 2) {
    const bin = load<u16>(code)
    const value = load<f32>(at)
    // Adding zero turns -0 into 0.
    if (value < read<f32>(binLows, bin)) write<f32>(binLows, bin, value + 0)
    else if (value > read<f32>(binHighs, bin)) write<f32>(binHighs, bin, value + 0)
    else continue
    isWidened = true
  }
  return isWidened
}
