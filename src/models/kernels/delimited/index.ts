// Splits delimited text into rows and cells, and reads the plain numbers and times among them. The text
// ends in a line feed that is no part of it, which ends every inner loop, and 16 more bytes of any content.
//
//   cells  see cell.ts
//   rows   { cells: u32, filled: u32, lines: u32, next: u32 }[]
//
// A row has so many `cells`, of which `filled` are not empty. It spans `lines`, up to the address `next`.

import { CR, END_OF_FILE, LF, QUOTE, SPACE } from './ascii'
import { CELL, END, FORM, START, TEXT, TEXT_WITH_QUOTES } from './cell'
import { readNumber } from './number'
import { readTime } from './time'

export { hashCells } from './hash'

const ROW: usize = 16
const FILLED: usize = 4
const LINES: usize = 8
const NEXT: usize = 12

/** The line ends within the quotations of the row in hand. */
let breaks: u32 = 0

/**
 * Scans the rows that start from `at` up to `stop` while there is `room` for their cells, and returns
 * their count, or -1 if not even one fits. `end` is the last line feed. Unless `isLast`, a row that
 * reaches it is left out, since more text may complete it.
 */
export function scanRows(
  at: usize,
  stop: usize,
  end: usize,
  isLast: bool,
  separator: u32,
  mark: u32,
  rows: usize,
  cell: usize,
  room: usize,
): i32 {
  const full = cell + room * CELL
  let count = 0
  for (; at < stop; count++, rows += ROW) {
    const first = cell
    let empty: usize = 0
    breaks = 0
    do {
      if (cell === full) return count === 0 ? -1 : count
      at = inline.always(scanCell(at, end, separator, mark, cell))
      if (at === 0) return count
      empty += usize(load<u32>(cell, START) === load<u32>(cell, END))
      cell += CELL
    } while (load<u8>(at++) === separator)
    if (!isLast && at >= end) break
    if (load<u8>(at - 1) === CR && load<u8>(at) === LF) at++
    store<u32>(rows, (cell - first) / CELL)
    store<u32>(rows, (cell - first) / CELL - empty, FILLED)
    store<u32>(rows, 1 + breaks, LINES)
    store<u32>(rows, at, NEXT)
  }
  return count
}

/** Scans a cell whose bounds are known. */
export function scanAlone(start: usize, end: usize, mark: u32, cell: usize): void {
  store<u32>(cell, start, START)
  store<u32>(cell, end, END)
  const form = inline.always(readNumber(start, end, mark, cell))
  store<i32>(cell, form === TEXT ? readTime(start, end, cell) : form, FORM)
}

/** Returns where the cell's separator or line end is; 0 if a quotation is still open at the `end`. */
function scanCell(start: usize, end: usize, separator: u32, mark: u32, cell: usize): usize {
  while (load<u8>(start) === SPACE) start++
  if (load<u8>(start) === QUOTE) return scanQuoted(start, end, separator, mark, cell)
  return inline.always(scanBare(start, separator, mark, cell))
}

/** The end is found first, so that the processor can start on the next cell while it reads this one. */
function scanBare(start: usize, separator: u32, mark: u32, cell: usize): usize {
  const after = inline.always(nextOf(start, separator))
  inline.always(keep(start, after, mark, cell))
  return after
}

function scanQuoted(start: usize, end: usize, separator: u32, mark: u32, cell: usize): usize {
  let hasQuotes = false
  let within: u32 = 0
  let close = nextOf(start + 1, QUOTE)
  while (load<u8>(close) !== QUOTE || load<u8>(close, 1) === QUOTE) {
    if (close === end) return 0
    if (load<u8>(close) === QUOTE) {
      hasQuotes = true
      close++
    } else if (load<u8>(close) === LF || load<u8>(close, 1) !== LF) within++
    close = nextOf(close + 1, QUOTE)
  }
  let after = close + 1
  while (load<u8>(after) === SPACE && separator !== SPACE) after++
  // In `"Big" day for Apple` the marks belong to the text.
  if (!endsCell(after, separator)) return scanBare(start, separator, mark, cell)
  breaks += within
  keep(start + 1, close, mark, cell)
  if (hasQuotes) store<i32>(cell, TEXT_WITH_QUOTES, FORM)
  return after
}

function endsCell(at: usize, separator: u32): bool {
  const byte = load<u8>(at)
  return byte === separator || byte === LF || byte === CR
}

/** Where the next `sign` or line end is. */
function nextOf(at: usize, sign: u32): usize {
  let found: i32
  do {
    const bytes = v128.load(at)
    const ends = v128.or(i8x16.eq(bytes, i8x16.splat(i8(LF))), i8x16.eq(bytes, i8x16.splat(i8(CR))))
    found = i8x16.bitmask(v128.or(ends, i8x16.eq(bytes, i8x16.splat(i8(sign)))))
    at += 16
  } while (found === 0)
  return at - 16 + usize(ctz(found))
}

function keep(start: usize, end: usize, mark: u32, cell: usize): void {
  if (min(load<u8>(start), load<u8>(end - 1)) <= SPACE) {
    while (start < end && isPadding(load<u8>(start))) start++
    while (start < end && isPadding(load<u8>(end - 1))) end--
  }
  inline.always(scanAlone(start, end, mark, cell))
}

/** Spaces, tabs, line ends, and the NULs and end-of-file marks that old exports leave. */
function isPadding(byte: u32): bool {
  return byte <= SPACE && (byte === SPACE || byte <= CR || byte === END_OF_FILE)
}
