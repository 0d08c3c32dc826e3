import { isPlaceName, isTimeName } from '../layout/names.ts'
import { quote } from '../reading.ts'
import { NO_MARK } from '../scan/scanner.ts'
import { isValue, kindOf } from '../spelling/kind.ts'
import { parseNumber } from '../spelling/number-text.ts'
import type { Levels } from './levels.ts'
import { type NumberDraft, plainNumbers, writtenNumbers } from './numbers.ts'
import { HINTS, type Hint, numericTimes } from './numeric-times.ts'
import { type TimeDraft, writtenTimes } from './times.ts'

/** What a column holds, as far as its own cells tell. */
export type Draft =
  | ({ readonly kind: 'number' } & NumberDraft)
  | ({ readonly kind: 'time' } & TimeDraft)
  | { readonly kind: 'text' }

/** This many distinct cells, none of them a value, make a column text without a look at the rest. */
const ENOUGH_WORDS = 200
const TEXT: Draft = { kind: 'text' }

/** Undefined if it takes the column's cells as written, and so another pass. */
export function draftOf(levels: Levels, wanted?: Draft['kind']): Draft | undefined {
  const { forms, hasTimes, offsets } = levels.cells
  if (!forms && !hasTimes) return wanted === 'text' ? TEXT : writtenDraft(levels, wanted)
  if ((forms && hasTimes) || levels.find((text) => !levels.isMissing(text)) >= 0) return undefined
  if (hasTimes) {
    // A placeholder such as 1900-01-01 under `missing` is matched as text.
    const isStated = levels.reading.options.missing?.some((cell) => kindOf(cell) === 'time')
    if (wanted === 'number' || isStated) return undefined
    return { kind: 'time', times: () => ({ wall: levels.plainValues(), offsets }) }
  }
  const numbers: Draft = { kind: 'number', ...plainNumbers(levels) }
  const hint = hintFor(levels, wanted)
  return (hint !== undefined && timesInNumbers(levels, levels.plainValues(), hint)) || numbers
}

function writtenDraft(levels: Levels, wanted?: Draft['kind']): Draft {
  const sample = Array.from({ length: Math.min(levels.size, ENOUGH_WORDS) }, (_, code) =>
    levels.text(code),
  ).filter((text) => !levels.isMissing(text))
  const looksLikeValue = (text: string): boolean => isValue(kindOf(text)) || !!parseNumber(text)
  if (!wanted && sample.length > 0 && !sample.some(looksLikeValue)) return TEXT

  // Seventeen digits are more than a number keeps, so such a time is read from its text.
  const numeric = sample.filter((text) => /^-?(?!\d{17}$)\d+(\.\d+)?$/.test(text)).length
  const mayBeTimes =
    wanted === 'time' || (!wanted && sample.some((text) => kindOf(text) === 'time'))
  if (mayBeTimes && 2 * numeric <= sample.length) {
    const times = writtenTimes(levels, wanted === 'time')
    if (times) return { kind: 'time', ...times }
  }
  const hint = hintFor(levels, wanted)
  if (hint !== undefined && 2 * numeric > sample.length) {
    const byCode = Array.from({ length: levels.size }, (_, code) => {
      const text = levels.text(code)
      if (levels.isMissing(text)) return Number.NaN
      if (wanted && Number.isNaN(Number(text))) throw levels.strayError(code, 'a time')
      return Number.isNaN(Number(text)) ? Number.POSITIVE_INFINITY : Number(text)
    })
    const times = timesInNumbers(levels, levels.spread(byCode), hint)
    if (times) return times
  }
  const numbers = writtenNumbers(levels, wanted === 'number')
  return numbers ? { kind: 'number', ...numbers } : TEXT
}

function hintFor({ name, cells, grid }: Levels, wanted?: Draft['kind']): Hint | undefined {
  if (wanted) return wanted === 'time' ? HINTS.stated : undefined
  if (/^\W*(date|datum|fecha)\W*$/i.test(name)) return HINTS.namedDate
  if (isTimeName(name)) return HINTS.timeInName
  if (cells !== grid.columns[0] || cells.forms > NO_MARK) return undefined
  return isPlaceName(name) || name === 'index' ? HINTS.timeInName : HINTS.firstColumn
}

function timesInNumbers(levels: Levels, values: Float64Array, hint: Hint): Draft | undefined {
  const { name, grid, reading } = levels
  const found = numericTimes(values, hint)
  if (typeof found === 'number') {
    if (hint < HINTS.stated) return undefined
    throw reading.errorAt(
      grid.lines[found],
      `${values[found]} in column ${quote(name)} is not a time; times may be written as 2024-01-31, 20240131, 2024 or seconds since 1970`,
    )
  }
  const { scheme, times } = found

  return {
    kind: 'time',
    times() {
      reading.notes.add(`read column ${quote(name)} as ${scheme.name}`)
      return { wall: times, offsets: scheme.isInstant ? new Int8Array(times.length) : undefined }
    },
  }
}
