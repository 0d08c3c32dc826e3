/** Those that a double holds exactly, so that dividing by one rounds as reading the digits would. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/** The decimal that a 32-bit number stands for: 0.1, and not 0.10000000149011612. */
export function shortestDecimal(single: number): number {
  if (Number.isInteger(single) || !Number.isFinite(single)) return single
  const short = withDigits(single, 7)
  return Math.fround(short) === single ? short : withDigits(single, 9)
}

/** Arithmetic is several times faster than going through text. */
function withDigits(value: number, digits: number): number {
  const size = Math.abs(value)
  const scale = POWERS_OF_TEN[digits - 1 - Math.floor(Math.log10(size))]
  if (scale === undefined) return Number(value.toPrecision(digits))
  return (Math.sign(value) * Math.round(size * scale)) / scale
}
