/** Gives a simulation its long arrays, filled with zeros. */
export type Room = (use: 'weight' | 'returns', length: number) => Float64Array

export const NEW_ROOM: Room = (_use, length) => new Float64Array(length)

const kept = { weight: new Float64Array(0), returns: new Float64Array(0) }

/**
 * Good until the next simulation in it. That is enough for a trial's metrics, and mapping new memory
 * takes longer than filling it with returns does.
 */
export const SAME_ROOM: Room = (use, length) => {
  if (kept[use].length < length) kept[use] = new Float64Array(length)
  return kept[use].subarray(0, length).fill(0)
}
