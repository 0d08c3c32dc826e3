/** The tree's lanes, copied row by row so that one load brings a row's codes. */

import { stride } from '../tree-data'
import { reserve, reserveZeros, write } from '../tree-memory'
import { BAND, columnOfLane, laneCount, wholeBands } from './lanes'

/** So many rows stay in the cache while all their bands are written. */
const PACKED_AT_ONCE = 2048
const TILE = memory.data(BAND * BAND, 16)

export let packed: usize = 0
/** A row of `packed` takes this many bytes: whole bands. */
export let rowBytes: i32 = 0
/** By lane: the address of its codes. */
let laneCodes: usize = 0
/** The column of the lanes that pad a band. */
let blank: usize = 0

export function preparePacking(mostLanes: i32): void {
  packed = reserve(u64(stride) * wholeBands(mostLanes))
  laneCodes = reserve(wholeBands(mostLanes) * 4)
  blank = reserveZeros(stride)
}

/** Transposes the columns into `packed`, sixteen rows by sixteen lanes at a time. */
export function pack(): void {
  rowBytes = wholeBands(laneCount)
  const bytes = usize(rowBytes)
  for (let lane = 0; lane < rowBytes; lane++)
    write<usize>(laneCodes, lane, lane < laneCount ? columnOfLane(lane).codes : blank)
  for (let first = 0; first < stride; first += PACKED_AT_ONCE) {
    for (let band: usize = 0; band < bytes; band += BAND) {
      const columns = laneCodes + band * 4
      for (let row = first; row < min(stride, first + PACKED_AT_ONCE); row += BAND) {
        for (let quad = 0; quad < 4; quad++) weaveBytes(columns + quad * 16, row, TILE + quad * 16)
        const to = packed + usize(row) * bytes + band
        for (let four = 0; four < 4; four++)
          weaveWords(TILE + four * 64, to + usize(four) * 4 * bytes, bytes)
      }
    }
  }
}

/** Sixteen rows of four columns become four vectors, 64 bytes apart, of four rows each. */
function weaveBytes(columns: usize, row: usize, to: usize): void {
  const a = v128.load(load<usize>(columns) + row)
  const b = v128.load(load<usize>(columns, 4) + row)
  const c = v128.load(load<usize>(columns, 8) + row)
  const d = v128.load(load<usize>(columns, 12) + row)
  const abLow = i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
  const cdLow = i8x16.shuffle(c, d, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
  const abHigh = i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
  const cdHigh = i8x16.shuffle(c, d, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
  v128.store(to, v128.shuffle<u16>(abLow, cdLow, 0, 8, 1, 9, 2, 10, 3, 11))
  v128.store(to, v128.shuffle<u16>(abLow, cdLow, 4, 12, 5, 13, 6, 14, 7, 15), 64)
  v128.store(to, v128.shuffle<u16>(abHigh, cdHigh, 0, 8, 1, 9, 2, 10, 3, 11), 128)
  v128.store(to, v128.shuffle<u16>(abHigh, cdHigh, 4, 12, 5, 13, 6, 14, 7, 15), 192)
}

/** Four quads of four rows become four rows of four quads. */
function weaveWords(from: usize, to: usize, bytes: usize): void {
  const abLow = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 0, 4, 1, 5)
  const abHigh = v128.shuffle<u32>(v128.load(from), v128.load(from, 16), 2, 6, 3, 7)
  const cdLow = v128.shuffle<u32>(v128.load(from, 32), v128.load(from, 48), 0, 4, 1, 5)
  const cdHigh = v128.shuffle<u32>(v128.load(from, 32), v128.load(from, 48), 2, 6, 3, 7)
  v128.store(to, v128.shuffle<u64>(abLow, cdLow, 0, 2))
  v128.store(to + bytes, v128.shuffle<u64>(abLow, cdLow, 1, 3))
  v128.store(to + 2 * bytes, v128.shuffle<u64>(abHigh, cdHigh, 0, 2))
  v128.store(to + 3 * bytes, v128.shuffle<u64>(abHigh, cdHigh, 1, 3))
}
