import { printable } from '../../../base/printable.ts'
import type { Grid } from '../cells/grid.ts'
import type { Reading } from '../reading.ts'
import { LF } from '../scan/scanner.ts'
import { rowsOf } from './json-rows.ts'
import { cellOf, type Fields, isFields, Records } from './records.ts'
import { readRows } from './rows.ts'
import type { TextWindow } from './text-window.ts'

const LINE_END = /\r\n?|\n/
const CR = 13

/** Whether a text starts as an object, or as a list of objects or lists. `[Date],[Close]` does not. */
export function startsAsJson(start: string): boolean {
  return /^\s*(\{\s*["}]|\[\s*([{["]|\]\s*$))/.test(start)
}

/** Reads JSON Lines piece by piece, or one JSON document whole. */
export async function readJson(text: TextWindow, reading: Reading): Promise<Grid> {
  const [first, second] = text.bytes
    .toString()
    .trimStart()
    .split(/[\r\n]\s*/, 2)
  const isLines = second && /^\{.*\}\s*$/s.test(first)
  return isLines ? readLines(text, reading) : readDocument(text, reading)
}

async function readLines(text: TextWindow, reading: Reading): Promise<Grid> {
  const records = new Records(reading)
  for (let line = 1; ; ) {
    const { bytes, isLast } = text
    // Leave out the last two bytes: the added line feed, and perhaps half of a CR LF.
    const feed = bytes.lastIndexOf(LF, -2)
    const end = isLast ? bytes.length : (feed < 0 ? bytes.lastIndexOf(CR, -3) : feed) + 1
    for (const written of bytes.toString('utf8', 0, end).split(LINE_END).slice(0, -1)) {
      if (written.trim()) records.add(asRecord(parse(written, reading, line), line, reading), line)
      line++
    }
    if (isLast) return records.grid
    records.grid.checkSize()
    await text.advance(end)
  }
}

async function readDocument(text: TextWindow, reading: Reading): Promise<Grid> {
  const pieces: Buffer[] = []
  for (let length = 0; ; await text.advance(text.bytes.length - 1)) {
    pieces.push(Buffer.from(text.bytes.subarray(0, -1)))
    length += text.bytes.length
    reading.checkLimit('documentBytes', length)
    if (text.isLast) break
  }
  const rows = rowsOf(parse(Buffer.concat(pieces).toString(), reading, 1))
  reading.place = 'row'
  if (rows.length > 0 && rows.every(Array.isArray)) {
    return readRows(
      rows.map((cells, at) => ({ line: at + 1, cells: cells.map(cellOf) })),
      reading,
    )
  }
  const records = new Records(reading)
  for (const [at, row] of rows.entries()) records.add(asRecord(row, at + 1, reading), at + 1)
  return records.grid
}

function asRecord(value: unknown, line: number, reading: Reading): Fields {
  if (isFields(value)) return value
  throw reading.errorAt(line, 'expected an object with a key for each column')
}

/** `json` starts on `line`. */
function parse(json: string, reading: Reading, line: number): unknown {
  try {
    return JSON.parse(withoutNaN(json))
  } catch (error) {
    const { message } = error as SyntaxError
    const fault = `is not valid JSON: ${printable(message)}`
    // The engine's message shows either the text around the fault or its position.
    const position = /position (\d+)/.exec(message)?.[1]
    if (!position && LINE_END.test(json)) throw reading.error(fault)
    const below = json.slice(0, Number(position ?? 0)).split(LINE_END).length - 1
    throw reading.errorAt(line + below, `this ${fault}`)
  }
}

/** Python writes NaN and Infinity, which JSON lacks. As strings they count as missing. */
function withoutNaN(json: string): string {
  if (!/[:,[]\s*(NaN|-?Infinity)\s*[,\]}]/.test(json)) return json
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)/g, (text, bare) =>
    bare ? `"${bare}"` : text,
  )
}
