/**
 * A node is *crowded* if its tallies are single vectors and it has rows for a good share of the bins.
 * Looking at every tally then costs less than keeping a flag for every row.
 */

import { read, write } from '../tree-memory'
import { count, rows } from './in-hand'
import { LANES } from './lanes'
import { deposits, VECTOR, width } from './tally'

/** What `binBytes` is then. As a constant it spares the loop a register. */
const BIN_BYTES = LANES * VECTOR
/** As measured. */
const MOST_BINS_PER_ROW = 4

export function isCrowded(bins: i32): bool {
  return width === VECTOR && count * MOST_BINS_PER_ROW >= bins
}

/** The hottest loop of a forest. It is unrolled so that the lanes share the loads of each row. */
export function addCrowd<Code>(tallies: usize, columns: usize, lanes: i32): void {
  const from = deposits
  const a = read<usize>(columns, 0)
  const b = read<usize>(columns, 1)
  const c = read<usize>(columns, 2)
  const d = read<usize>(columns, 3)
  for (let at = rows, end = at + count * 4; at < end; at += 4) {
    const row = load<i32>(at)
    const deposit = v128.load(from + row * VECTOR)
    let bin = tallies + usize(read<Code>(a, row)) * BIN_BYTES
    v128.store(bin, i64x2.add(v128.load(bin), deposit))
    if (lanes === 1) continue
    bin = tallies + usize(read<Code>(b, row)) * BIN_BYTES
    v128.store(bin, i64x2.add(v128.load(bin, VECTOR), deposit), VECTOR)
    if (lanes === 2) continue
    bin = tallies + usize(read<Code>(c, row)) * BIN_BYTES
    v128.store(bin, i64x2.add(v128.load(bin, 2 * VECTOR), deposit), 2 * VECTOR)
    if (lanes === 3) continue
    bin = tallies + usize(read<Code>(d, row)) * BIN_BYTES
    v128.store(bin, i64x2.add(v128.load(bin, 3 * VECTOR), deposit), 3 * VECTOR)
  }
}

/** Lists at `to` the bins of a lane that hold rows, and returns their number. */
export function listCrowd(tally: usize, bins: i32, to: usize): i32 {
  let listed = 0
  for (let bin = 0; bin < bins; bin++, tally += BIN_BYTES) {
    write<i32>(to, listed, bin)
    listed += i32((load<i64>(tally) | load<i64>(tally, 8)) !== 0)
  }
  return listed
}
