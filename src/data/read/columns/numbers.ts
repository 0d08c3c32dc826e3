import { quote } from '../reading.ts'
import { DECIMAL_MARK, EITHER_MARK } from '../scan/scanner.ts'
import { isInfinite } from '../spelling/missing.ts'
import { isCurrency, type Mark, parseNumber } from '../spelling/number-text.ts'
import { heaviest } from '../votes.ts'
import { Alternatives } from './alternatives.ts'
import type { Levels } from './levels.ts'

/** What the rest of the file says about numbers that can be read in two ways. */
export interface NumberClues {
  readonly mark?: Mark
  /** Whether dates are written as in countries with a decimal comma. */
  readonly dottedDates: boolean
  readonly monthFirstDates: boolean
}

/** A column that holds numbers, whose decimal mark may still be open. */
export interface NumberDraft {
  /** The mark that the column proves by itself. */
  readonly mark?: Mark
  /** Undefined if it takes the cells as written, and so another pass. */
  values(clues: NumberClues): Float64Array | undefined
}

/** Leading zeros make a code, and so do more digits than a number can keep. */
const CODE = /^0\d+$/
const LONG_CODE = /^\d{17,}$/
const MOST_CATEGORIES = 12

/** For a column of plain numbers and missing cells. */
export function plainNumbers(levels: Levels): NumberDraft {
  const { cells, grid, reading } = levels
  const isOpen = (cells.forms & EITHER_MARK) !== 0
  const isProven = (cells.forms & DECIMAL_MARK) !== 0
  return {
    mark: isProven && !cells.hasTypedFractions ? grid.mark : undefined,
    values(clues) {
      const mark = reading.options.decimal ?? (isProven ? grid.mark : presumedMark(levels, clues))
      if ((isOpen || isProven) && !cells.hasTypedFractions && mark !== grid.mark) return undefined
      return withoutStatedMissing(levels.plainValues(), levels)
    },
  }
}

/** Undefined if the column holds text. `expected`: the user said that it holds numbers. */
export function writtenNumbers(levels: Levels, expected: boolean): NumberDraft | undefined {
  const { alternatives, unit } = readNumbers(levels)
  const { options, notes } = levels.reading
  const fixed = levels.cells.hasTypedFractions ? '.' : options.decimal
  const marks = fixed ? [fixed] : alternatives.likeliest()
  const strays = alternatives.strays(marks[0])
  if (!expected && (holdsCodes(alternatives) || holdsWords(alternatives, marks[0], strays)))
    return undefined
  return {
    mark: marks.length === 1 ? marks[0] : undefined,
    values(clues) {
      if (strays.length > 0) throw levels.strayError(strays[0], 'a number like the others')
      const dispute = marks.length > 1 ? alternatives.firstDispute('.', ',') : undefined
      const mark = dispute === undefined ? marks[0] : settleMark(alternatives, dispute, clues)
      const column = `column ${quote(levels.name)}`
      if (unit === '%') notes.add(`${column} is in percent, so 1% is read as 0.01`)
      else if (unit && !isCurrency(unit)) notes.add(`${column} is in ${quote(unit)}`)
      return withoutStatedMissing(levels.spread(alternatives.values[mark]), levels)
    },
  }
}

/** A number in another unit than its column's does not count as one. */
function readNumbers(levels: Levels): { alternatives: Alternatives<Mark>; unit: string } {
  const alternatives = new Alternatives<Mark>(levels, ['.', ','])
  const { '.': point, ',': comma } = alternatives.values
  const byUnit = new Map<string, number[]>()
  for (let code = 0; code < levels.size; code++) {
    const text = levels.text(code)
    if (levels.isMissing(text)) continue
    alternatives.present.push(code)
    const number = parseNumber(text)
    if (!number) continue
    point[code] = number['.']
    comma[code] = number[',']
    const codes = byUnit.get(number.unit)
    if (codes) codes.push(code)
    else byUnit.set(number.unit, [code])
  }
  // Spreadsheets show the currency on some rows only, and zero needs no unit.
  const bare = (byUnit.get('') ?? []).filter((code) => point[code] !== 0 && comma[code] !== 0)
  if ([...byUnit.keys()].some(isCurrency)) byUnit.delete('')
  else byUnit.set('', bare)
  const unit = heaviest([...byUnit].map(([each, codes]) => [each, levels.rowsWith(codes)])) ?? ''
  byUnit.delete(unit)
  for (const code of [...byUnit.values()].flat()) point[code] = comma[code] = Number.NaN
  return { alternatives, unit }
}

function holdsCodes({ levels, present }: Alternatives<Mark>): boolean {
  const all = (test: (text: string) => boolean): boolean =>
    present.length > 0 && present.every((code) => test(levels.text(code)))
  if (!all((text) => /^\w+$/.test(text))) return false
  const { length } = levels.text(present[0])
  const isLong = all((text) => LONG_CODE.test(text) && text.length === length)
  const example = isLong ? present[0] : levels.find((text) => CODE.test(text))
  if (example >= 0) noteText(levels, 'holds codes', example)
  return example >= 0
}

function noteText(levels: Levels, reason: string, example: number): void {
  const { reading } = levels
  const cell = `${quote(levels.text(example))} on ${reading.place} ${levels.lineOf(example)}`
  reading.notes.add(`column ${quote(levels.name)} is text, since it ${reason} such as ${cell}`)
}

/** Tells a column of text, in which some cells look like numbers, from numbers with stray words. */
function holdsWords(
  alternatives: Alternatives<Mark>,
  mark: Mark,
  strays: readonly number[],
): boolean {
  if (strays.length === 0) return false
  const { levels, present } = alternatives
  const rows = levels.rowsWith(present)
  const wordRows = levels.rowsWith(strays)
  const numbers = alternatives.values[mark].filter((value) => !Number.isNaN(value))
  const isMostlyWords = strays.length >= numbers.length && 2 * wordRows >= rows
  // Ticket numbers and product codes: many different words, none of them a misspelt number.
  const isVaried = strays.length >= 5 && wordRows >= rows / 20 && numbers.every(Number.isInteger)
  // Counts such as 0, 1, 2, "3+".
  const isScale =
    present.length <= MOST_CATEGORIES &&
    rows >= 3 * present.length &&
    wordRows >= Math.max(2, rows / 100) &&
    numbers.every(Number.isInteger)
  if (!isMostlyWords && !isVaried && !isScale) return false
  if (wordRows <= 0.8 * rows) noteText(levels, 'mixes numbers with words', strays[0])
  return true
}

/** The mark of a column whose numbers all look like 1.234, unless the file leaves it in doubt. */
function presumedMark({ grid }: Levels, clues: NumberClues): Mark | undefined {
  if (clues.mark) return clues.mark
  // Semicolons and dotted dates both go with decimal commas.
  if (grid.separator === ';') return grid.mark === ',' ? ',' : undefined
  return clues.dottedDates || grid.mark === ',' ? undefined : '.'
}

function settleMark(alternatives: Alternatives<Mark>, dispute: number, clues: NumberClues): Mark {
  const { levels, present, values } = alternatives
  const hasComma = levels.text(dispute).includes(',')
  let mark = presumedMark(levels, clues)
  if (hasComma && !clues.mark) {
    // 987 beside 1,234 shows that small numbers get no mark, where three decimals would be kept.
    const hasBare = present.some((code) => values['.'][code] === values[','][code])
    const isAmerican = clues.monthFirstDates || levels.text(dispute).startsWith('$')
    if (levels.grid.separator === ';') mark = ','
    else mark = !clues.dottedDates && (hasBare || isAmerican) ? '.' : undefined
  }
  const { reading } = levels
  if (!mark) {
    throw levels.errorAt(
      dispute,
      `may be ${values['.'][dispute]} or ${values[','][dispute]}; set ${reading.key('decimal')} to "." for the first or to "," for the second`,
    )
  }
  if (hasComma || mark === ',') {
    reading.notes.add(
      `read ${quote(levels.text(dispute))} in column ${quote(levels.name)} as ${values[mark][dispute]}; if that is wrong, set ${reading.key('decimal')}`,
    )
  }
  return mark
}

/** Blanks the numbers under `missing`, however they are spelled, and notes infinite ones. */
function withoutStatedMissing(values: Float64Array, levels: Levels): Float64Array {
  const { reading } = levels
  for (const cell of reading.options.missing ?? []) {
    const stated = cell === '' ? Number.NaN : Number(cell)
    for (let row = 0; row < values.length; row++)
      if (values[row] === stated) values[row] = Number.NaN
  }
  const infinite = levels.find(isInfinite)
  if (infinite >= 0) {
    const what = `took infinity in column ${quote(levels.name)} as missing`
    reading.noteLines(what, levels.lineOf(infinite), levels.counts[infinite])
  }
  return values
}
