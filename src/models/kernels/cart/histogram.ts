/**
 * Histograms of the node in hand: a tally and a flag for each bin. The flags yield a list of the bins
 * that hold rows, so that a small node pays for its rows and not for the bins. A crowded node needs
 * no flags. Whoever reads a histogram leaves it zero.
 */

import { listBits } from '../bits'
import { columnRows, columnSlots, featureCount, rowCount } from '../tree-data'
import { columnAt, Feature, featureAt, sparseCode } from '../tree-feature'
import { ENTRIES_PER_SEARCH } from '../tree-growth'
import { read, reserve, reserveZeros, write } from '../tree-memory'
import { addCrowd, isCrowded, listCrowd } from './crowd'
import { count, rows, total } from './in-hand'
import { DENSE_LANES, LANES, SPARSE_LANE } from './lanes'
import { owners } from './ledger'
import { hasWideCodes } from './settings'
import { addDeposit, depositOffset, deposits, subtract, VECTOR, width } from './tally'

/** Flags are read 64 at a time, as the bits of a word. */
const WORD_BITS = 6
/** With more bins than both of these allow, a node first notes which words are worth reading. */
const MOST_READ_WHOLE = 512
const BINS_READ_PER_ROW = 16
/** A little more than the most bins, so that the same flag of two lanes has two cache sets. */
const LANE_FLAGS = 65536 + 320

/** i32, ascending. */
export let occupied: usize = 0
let mostBins = 0
/** Bins × lanes of tallies, so a lane's tallies are `binBytes` apart. */
let tallies: usize = 0
export let binBytes: i32 = 0
/** For each lane, a byte by bin: all ones if the bin holds rows. */
let flags: usize = 0
/** A flag for each word of flags. */
let wordFlags: usize = 0
/** The rows of the node in which a sparse feature has an entry, and the entries' bins. */
let foundRows: usize = 0
let foundBins: usize = 0
/** By dense lane: the address of its codes. */
const COLUMNS = memory.data(DENSE_LANES * 4)

export function prepareHistogram(): void {
  mostBins = 1
  for (let index = 0; index < featureCount; index++) mostBins = max(mostBins, featureAt(index).bins)
  binBytes = LANES * width
  tallies = reserveZeros(u64(mostBins) * binBytes)
  flags = reserve(LANES * LANE_FLAGS)
  for (let lane = 0; lane < LANES; lane++) memory.fill(flags + lane * LANE_FLAGS, 0, mostBins + 64)
  occupied = reserve(mostBins * 4)
  wordFlags = reserveZeros((mostBins >> WORD_BITS) + 1)
  foundRows = reserve(rowCount * 4)
  foundBins = reserve(rowCount * 4)
}

export function talliesOf(lane: i32): usize {
  return tallies + lane * width
}

export function assignLane(lane: i32, feature: Feature): void {
  write<usize>(
    COLUMNS,
    lane,
    hasWideCodes ? columnAt<u16>(feature.column) : columnAt<u8>(feature.column),
  )
}

export function buildDense(lanes: i32): void {
  if (isCrowded(mostBins)) {
    if (hasWideCodes) addCrowd<u16>(tallies, COLUMNS, lanes)
    else addCrowd<u8>(tallies, COLUMNS, lanes)
  } else if (hasWideCodes) addRows<u16>(lanes)
  else addRows<u8>(lanes)
}

/** Like `addCrowd`, for tallies of any width, and with flags. */
function addRows<Code>(lanes: i32): void {
  const firstFlag = flags
  const bytes = usize(binBytes)
  const step = usize(width)
  for (let at = rows, end = at + count * 4; at < end; at += 4) {
    const row = load<i32>(at)
    const deposit = v128.load(deposits + row * VECTOR)
    const part = tallies + depositOffset(row)
    let bin = binOf<Code>(0, row)
    addDeposit(part + bin * bytes, deposit)
    store<i8>(firstFlag + bin, -1)
    if (lanes === 1) continue
    bin = binOf<Code>(1, row)
    addDeposit(part + step + bin * bytes, deposit)
    store<i8>(firstFlag + bin, -1, LANE_FLAGS)
    if (lanes === 2) continue
    bin = binOf<Code>(2, row)
    addDeposit(part + 2 * step + bin * bytes, deposit)
    store<i8>(firstFlag + bin, -1, 2 * LANE_FLAGS)
    if (lanes === 3) continue
    bin = binOf<Code>(3, row)
    addDeposit(part + 3 * step + bin * bytes, deposit)
    store<i8>(firstFlag + bin, -1, 3 * LANE_FLAGS)
  }
}

function binOf<Code>(lane: i32, row: i32): usize {
  return usize(read<Code>(read<usize>(COLUMNS, lane), row))
}

/** Fills `occupied` for a dense feature, and returns its length. */
export function listDense(lane: i32, feature: Feature): i32 {
  if (isCrowded(mostBins)) return listCrowd(talliesOf(lane), feature.bins, occupied)
  const column = read<usize>(COLUMNS, lane)
  if (feature.bins <= max(MOST_READ_WHOLE, BINS_READ_PER_ROW * count))
    return listWords(lane, 0, feature.bins, 0)
  for (let at = 0; at < count; at++) {
    write<i8>(wordFlags, i32(read<u16>(column, read<i32>(rows, at))) >> WORD_BITS, -1)
  }
  let listed = 0
  for (let first = 0; first << WORD_BITS < feature.bins; first += 64) {
    for (let words = takeFlags(wordFlags + first); words !== 0; words &= words - 1) {
      const start = (first + i32(ctz(words))) << WORD_BITS
      listed = listWords(lane, start, start + 1, listed)
    }
  }
  return listed
}

/** Sums a sparse feature and lists its bins. Returns their number, or 0 if the node has only zeros. */
export function buildSparse(index: i32): i32 {
  const feature = featureAt(index)
  const isLong = feature.endEntry - feature.firstEntry > count * ENTRIES_PER_SEARCH
  const found = isLong ? searchRows(index) : walkEntries(feature)
  if (found === 0) return 0
  const laneFlags = flags + SPARSE_LANE * LANE_FLAGS
  const zero = talliesOf(SPARSE_LANE) + feature.code * binBytes
  for (let at = 0; at < found; at++) {
    const row = read<i32>(foundRows, at)
    const bin = read<i32>(foundBins, at)
    const deposit = v128.load(deposits + row * VECTOR)
    const offset = depositOffset(row)
    addDeposit(talliesOf(SPARSE_LANE) + bin * binBytes + offset, deposit)
    addDeposit(zero + offset, deposit)
    write<i8>(laneFlags, bin, -1)
  }
  // The bin of zero now holds just the rows that are not its own.
  subtract(zero, found < count ? total : zero, zero, width)
  write<i8>(laneFlags, feature.code, -i8(found < count))
  return listWords(SPARSE_LANE, 0, feature.bins, 0)
}

function walkEntries(feature: Feature): i32 {
  let found = 0
  for (let entry = feature.firstEntry, end = feature.endEntry; entry < end; entry++) {
    const row = read<i32>(columnRows, entry)
    write<i32>(foundRows, found, row)
    write<i32>(foundBins, found, read<i32>(columnSlots, entry) - feature.firstSlot)
    found += i32(read<usize>(owners, row) === total)
  }
  return found
}

function searchRows(index: i32): i32 {
  let found = 0
  for (let at = 0; at < count; at++) {
    const row = read<i32>(rows, at)
    const bin = sparseCode(index, row)
    write<i32>(foundRows, found, row)
    write<i32>(foundBins, found, bin)
    found += i32(bin !== featureAt(index).code)
  }
  return found
}

/** Appends the flagged bins of the words from bin `start` up to bin `end` to `occupied`. */
function listWords(lane: i32, start: i32, end: i32, listed: i32): i32 {
  for (let first = start; first < end; first += 64) {
    const word = inline.always(takeFlags(flags + lane * LANE_FLAGS + first))
    inline.always(listBits(word, first, occupied + listed * 4))
    listed += i32(popcnt(word))
  }
  return listed
}

/** Reads 64 flags as bits, and clears them. */
function takeFlags(at: usize): u64 {
  const low = i8x16.bitmask(v128.load(at)) | (i8x16.bitmask(v128.load(at, 16)) << 16)
  const high = i8x16.bitmask(v128.load(at, 32)) | (i8x16.bitmask(v128.load(at, 48)) << 16)
  const zero = i8x16.splat(0)
  v128.store(at, zero)
  v128.store(at, zero, 16)
  v128.store(at, zero, 32)
  v128.store(at, zero, 48)
  return u64(u32(low)) | (u64(u32(high)) << 32)
}
