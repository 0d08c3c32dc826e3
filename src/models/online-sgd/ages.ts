const PIECES = 1024

/**
 * For evenly spaced chances, the share of a window that a draw goes back, when a row's chance falls
 * by e^`decay` over the window. Reading between its points spares a logarithm for every step.
 */
export interface AgeCurve {
  readonly decay: number
  readonly points: Float64Array
}

/** Near the oldest rows the curve is too steep for straight pieces. */
const STRAIGHT_PIECES = PIECES - 16

export function ageCurve(decay: number): AgeCurve {
  const points = new Float64Array(STRAIGHT_PIECES + 1)
  for (let at = 0; at < points.length; at++) points[at] = exactAge(decay, at / PIECES)
  return { decay, points }
}

/** Both the chance and the result are from 0 up to, but without, 1. */
export function ageAt({ decay, points }: AgeCurve, chance: number): number {
  const place = chance * PIECES
  const piece = place | 0
  if (piece >= STRAIGHT_PIECES) return exactAge(decay, chance)
  return points[piece] + (place - piece) * (points[piece + 1] - points[piece])
}

function exactAge(decay: number, chance: number): number {
  return decay > 0 ? -Math.log1p(chance * Math.expm1(-decay)) / decay : chance
}
