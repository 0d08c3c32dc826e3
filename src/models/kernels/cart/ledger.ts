/**
 * What is kept for each unfinished node: a *ledger* of its own tally and one for every level of the
 * one-hot blocks. A split sums only the rows of the smaller child. The larger one inherits what is
 * left of its parent's ledger, so a long chain of lopsided splits costs little.
 */

import { columnCount, entryCount, featureCount, rowCount } from '../tree-data'
import { beginsBlock, columnAt, Feature, featureAt } from '../tree-feature'
import { Branch, rowsAt } from '../tree-growth'
import { clearVectors, read, reserve, reserveZeros, write } from '../tree-memory'
import { hasWideCodes } from './settings'
import { addDeposit, depositOffset, deposits, subtract, VECTOR, width } from './tally'

/** Taking one deposit out of a ledger costs as much as subtracting so many of its bytes. */
const BYTES_PER_DEPOSIT = 32

/** By row: the ledger of its node, or 0. Kept for sparse features only. */
export let owners: usize = 0
let ledgers: usize = 0
let ledgerBytes: usize = 0
/** By column: where its block's tallies begin in a ledger. */
let blockOffsets: usize = 0
/** Rows × blocks: where the tally of the row's level lies in a ledger. */
let levelOffsets: usize = 0
let blockCount: i32 = 0

export function prepareLedgers(count: i32): void {
  blockCount = 0
  for (let index = 0; index < featureCount; index++)
    blockCount += i32(beginsBlock(featureAt(index)))
  blockOffsets = reserve(columnCount * 4)
  levelOffsets = reserve(u64(rowCount) * blockCount * 4)
  ledgerBytes = width
  for (let index = 0, block = 0; index < featureCount; index++) {
    if (!beginsBlock(featureAt(index))) continue
    if (hasWideCodes) placeBlock<u16>(featureAt(index), block++)
    else placeBlock<u8>(featureAt(index), block++)
  }
  ledgers = reserve(u64(count) * ledgerBytes)
  owners = reserveZeros(rowCount * 4)
}

function placeBlock<Code>(first: Feature, block: i32): void {
  const column = columnAt<Code>(first.column)
  write<usize>(blockOffsets, first.column, ledgerBytes)
  for (let row = 0; row < rowCount; row++) {
    write<usize>(
      levelOffsets,
      row * blockCount + block,
      ledgerBytes + i32(read<Code>(column, row)) * width,
    )
  }
  ledgerBytes += first.bins * width
}

/** A ledger begins with the node's own tally. */
export function ledgerAt(index: i32): usize {
  return ledgers + ledgerBytes * index
}

export function levelTally(ledger: usize, level: Feature): usize {
  return ledger + read<usize>(blockOffsets, level.column) + level.code * width
}

/** Sums a node's rows. Only a node that may be split needs its levels. */
export function fillLedger(ledger: usize, branch: Branch, withLevels: bool): void {
  clearVectors(ledger, withLevels ? ledgerBytes : width)
  addRows(ledger, branch, withLevels, 0)
  if (entryCount === 0) return
  for (let at = branch.start; at < branch.end; at++)
    write<usize>(owners, read<i32>(rowsAt(branch.depth), at), ledger)
}

/** Gives a child a ledger of its own, and takes its rows out of its parent's. */
export function splitLedger(parent: usize, ledger: usize, child: Branch, withLevels: bool): void {
  const count = child.end - child.start
  fillLedger(ledger, child, withLevels && count > 1)
  if (count === 1 || count * (blockCount + 1) < i32(ledgerBytes / BYTES_PER_DEPOSIT))
    addRows(parent, child, withLevels, -1)
  else subtract(parent, parent, ledger, withLevels ? ledgerBytes : width)
}

/** With a `negation` of -1, takes the rows out. */
function addRows(ledger: usize, branch: Branch, withLevels: bool, negation: i64): void {
  const rows = rowsAt(branch.depth)
  const levelBytes = withLevels ? blockCount * 4 : 0
  const flip = i64x2.splat(negation)
  if (levelBytes === 0 && width === VECTOR) {
    addDeposit(ledger, i64x2.sub(v128.xor(sumOfDeposits(rows, branch), flip), flip))
    return
  }
  for (let at = branch.start, end = branch.end; at < end; at++) {
    const row = read<i32>(rows, at)
    const deposit = i64x2.sub(v128.xor(v128.load(deposits + row * VECTOR), flip), flip)
    const part = ledger + depositOffset(row)
    addDeposit(part, deposit)
    let level = levelOffsets + row * levelBytes
    for (const stop = level + levelBytes; level < stop; level += 4)
      addDeposit(part + load<usize>(level), deposit)
  }
}

/** In a register, since each addition to one tally in memory would wait for the last. */
function sumOfDeposits(rows: usize, branch: Branch): v128 {
  let sum = i64x2.splat(0)
  for (let at = branch.start, end = branch.end; at < end; at++)
    sum = i64x2.add(sum, v128.load(deposits + read<i32>(rows, at) * VECTOR))
  return sum
}
