/** Those that a double holds exactly, so that dividing by one rounds as reading the digits would. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/** The sizes that one of those powers turns into a whole number of nine digits. */
const LEAST_DECADE = -14
const DECADES = Float64Array.from({ length: 24 }, (_, at) => Number(`1e${LEAST_DECADE + at}`))
const LEAST = DECADES[0]
const BOUND = DECADES[DECADES.length - 1]

const EXPONENT_BIAS = 1023
const LOG10_OF_2 = Math.log10(2)
const bits = new DataView(new ArrayBuffer(8))

/**
 * How many decimals leave `size` nine significant digits; -1 if it is too large or small for
 * `POWERS_OF_TEN`. The binary exponent tells that to within one, far sooner than `Math.log10`.
 */
export function decimalsOfNine(size: number): number {
  if (!(size >= LEAST && size < BOUND)) return -1
  bits.setFloat64(0, size)
  const below = Math.floor(((bits.getUint16(0) >> 4) - EXPONENT_BIAS) * LOG10_OF_2)
  return 8 - below - Number(size >= DECADES[below + 1 - LEAST_DECADE])
}

/** Turns 32-bit numbers into the decimals that they stand for: 0.1, and not 0.10000000149011612. */
export function shortenDecimals(singles: Float64Array): void {
  // Which of the two is right cannot be foreseen, and an index costs less than a wrong guess.
  const candidates = new Float64Array(2)
  for (let at = 0; at < singles.length; at++) {
    const single = singles[at]
    if (Number.isInteger(single) || !Number.isFinite(single)) continue
    const decimals = decimalsOfNine(Math.abs(single))
    if (decimals < 0) {
      candidates[0] = Number(single.toPrecision(9))
      candidates[1] = Number(single.toPrecision(7))
    } else {
      // One that is not whole is below 2²³, and so has at least two of these decimals.
      candidates[0] = rounded(single, POWERS_OF_TEN[decimals])
      candidates[1] = rounded(single, POWERS_OF_TEN[decimals - 2])
    }
    singles[at] = candidates[Number(Math.fround(candidates[1]) === single)]
  }
}

function rounded(value: number, scale: number): number {
  return Math.floor(value * scale + 0.5) / scale
}
