/** The least value with `needed` weight at or below it, by quickselect. Overwrites both arrays. */
export function weightedQuantile(
  values: Float64Array,
  weights: Float64Array,
  needed: number,
): number {
  for (let count = values.length; ; ) {
    const pivot = values[count >> 1]
    let below = 0
    let equal = 0
    for (let at = 0; at < count; at++) {
      below += weights[at] * +(values[at] < pivot)
      equal += weights[at] * +(values[at] === pivot)
    }
    if (below < needed && below + equal >= needed) return pivot
    const side = below >= needed ? -1 : 1
    if (side > 0) needed -= below + equal
    let kept = 0
    for (let at = 0; at < count; at++) {
      const value = values[at]
      values[kept] = value
      weights[kept] = weights[at]
      kept += +((value - pivot) * side > 0)
    }
    if (kept === 0) return pivot
    count = kept
  }
}
