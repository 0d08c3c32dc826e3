import type { TextColumn } from '../../table.ts'
import { isAlwaysMissing } from '../spelling/missing.ts'
import { parseNumber } from '../spelling/number-text.ts'
import type { Levels } from './levels.ts'

/** Missing to R and to central banks, but also a ticker, a country and a state. */
const CAPITALS = /^(NA|ND)$/
/** What databases write for no value, even among tickers. It is a name only where the user says so. */
const NULL = 'NULL'

/** `kept`: the cells are labels or names, which the experiment wants as they were written. */
export function textColumn(levels: Levels, kept: boolean): TextColumn {
  // Trimming and normalising can make two texts one. Most columns need neither, nor the look-ups.
  const { texts, verbatim } = levels.cells.dictionary.texts()
  const missing = missingCodes(texts, levels, kept)
  const recoded = new Int32Array(levels.size + 1)
  for (const code of missing) recoded[code + 1] = -1
  // The texts that stay move to the front, since a second array of a million is slow to grow.
  const codeOf = new Map<string, number>()
  let count = 0
  for (let code = 0; code < texts.length; code++) {
    if (recoded[code + 1] < 0) continue
    const text = texts[code]
    const earlier = verbatim ? undefined : codeOf.get(text)
    recoded[code + 1] = earlier ?? count
    if (earlier !== undefined) continue
    if (!verbatim) codeOf.set(text, count)
    texts[count++] = text
  }
  texts.length = count
  const codes = levels.cells.codes.subarray(0, levels.grid.rows)
  for (let row = 0; row < codes.length; row++) codes[row] = recoded[codes[row]]
  return { kind: 'text', name: levels.name, codes, levels: texts }
}

function missingCodes(texts: readonly string[], levels: Levels, kept: boolean): number[] {
  const suspects: number[] = []
  for (let code = 0; code < texts.length; code++)
    if (levels.isMissing(texts[code])) suspects.push(code)
  const { name, reading } = levels
  const isAsked = (text: string): boolean => text === NULL && reading.declaredType(name) === 'text'
  const isBlank = (code: number): boolean =>
    (isAlwaysMissing(texts[code]) && !isAsked(texts[code])) || levels.isStatedMissing(texts[code])
  if (suspects.every(isBlank)) return suspects
  const others = texts.filter((text) => !levels.isMissing(text))
  // Among the labels 0 and 1, NA is no third class.
  if (others.length > 1 && others.every(parseNumber)) return suspects
  if (kept || others.some((text) => /^[A-Z]{2}$/.test(text))) return suspects.filter(isBlank)
  const isMark = (text: string): boolean => CAPITALS.test(text) && !reading.isSought(name, text)
  return suspects.filter((code) => isBlank(code) || isMark(texts[code]))
}
