import type { Value } from '../cells/cells.ts'
import { isMissingValue } from './missing.ts'
import { isCurrency, parseNumber } from './number-text.ts'
import { parseClock, TimeParser } from './time-text.ts'

export type Kind = 'missing' | 'number' | 'time' | 'word'

/** Most cells are one of these, and judging the head of a file in full would delay every command. */
const BARE_NUMBER = /^-?\d{1,20}(\.\d{1,20})?$/
const SURE_TIME =
  /^(19|20)\d\d-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])([T ]([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{1,6})?Z?)?$/

const times = new TimeParser(false)

/** What a cell looks like by itself. That finds the table in a file; columns are typed later. */
export function kindOf(cell: Value = ''): Kind {
  if (typeof cell === 'number' || BARE_NUMBER.test(cell)) return 'number'
  if (SURE_TIME.test(cell)) return 'time'
  if (isMissingValue(cell)) return 'missing'
  if (!/\d/.test(cell)) return 'word'
  // "10 Yr" heads a column more often than it fills one.
  const unit = parseNumber(cell)?.unit
  if (unit === '' || unit === '%' || (unit && isCurrency(unit))) return 'number'
  return (parseClock(cell) ?? times.parse(cell)) ? 'time' : 'word'
}

export function isValue(kind: Kind): boolean {
  return kind === 'number' || kind === 'time'
}
