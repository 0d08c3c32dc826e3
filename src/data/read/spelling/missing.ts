/** Missing in any column: the marks of programs, and the errors of spreadsheets. */
const ALWAYS =
  /^(|\?|\.{1,3}|--+|\\N|<NA>|NaN|nan|NaT|null|NULL|#N\/A( [A-Z][\w/. ]*)?|#N\/D|N\/A|n\/a|#¡?(DIV\/0|VALUE|WERT|VALEUR|VALORE?|REF|BEZUG|NUM|ZAHL|NOMBRE|NULL)!|#¿?(NAME|NOM|NOMBRE)\?)$/

/** Missing among numbers and times, though among words each may be a word. */
const AMONG_VALUES =
  /^([-–—:]|n\.?[ad]\.?|n\/a|-?nan|null|none|nil|missing|undefined|#NV|0000-00-00( 00:00:00)?)$/i

const INFINITE = /^[+\-−]?(inf|infinity|∞)$/i

/** Of all these but a row of dashes and `#N/A` with its reason. Free text is spared the patterns. */
const LONGEST = '0000-00-00 00:00:00'.length

export function isAlwaysMissing(text: string): boolean {
  return ALWAYS.test(text)
}

/** Whether a cell in a column of numbers or times has no value to learn from. */
export function isMissingValue(text: string): boolean {
  if (text.length > LONGEST && text[0] !== '#' && text[0] !== '-') return false
  return ALWAYS.test(text) || AMONG_VALUES.test(text) || INFINITE.test(text)
}

export function isInfinite(text: string): boolean {
  return INFINITE.test(text)
}
