import { oncePer } from '../../base/once-per.ts'

/** The bars of each entity, ascending: `Timeline.series`. */
export type Series = readonly Int32Array[]

/**
 * Applies `compute` to each series' own values, oldest first, and puts the results back in the
 * order of the bars. `compute` returns as many values as it got, leaves its argument as it is, and
 * does not call this function.
 */
export function withinSeries(
  series: Series,
  values: Float64Array,
  compute: (values: Float64Array, bars: Int32Array) => Float64Array,
): Float64Array {
  if (series.length === 1 && series[0].length === values.length) return compute(values, series[0])
  const { places, lined } = lineUpOf(series)
  // Both passes go by bar. Going by series, each value of a panel would be in another page of memory.
  for (let bar = 0; bar < places.length; bar++) lined[places[bar]] = values[bar]
  let start = 1
  for (const bars of series) {
    lined.set(compute(lined.subarray(start, start + bars.length), bars), start)
    start += bars.length
  }
  lined[0] = Number.NaN
  const result = new Float64Array(values.length).fill(Number.NaN, places.length)
  for (let bar = 0; bar < places.length; bar++) result[bar] = lined[places[bar]]
  return result
}

/** Room for the series end to end, and each bar's place in it. Place 0 is for bars in no series. */
const lineUpOf = oncePer((series: Series) => {
  const count = series.reduce((most, bars) => Math.max(most, (bars.at(-1) ?? -1) + 1), 0)
  const places = new Int32Array(count)
  let place = 1
  for (const bars of series) for (let at = 0; at < bars.length; at++) places[bars[at]] = place++
  return { places, lined: new Float64Array(place) }
})

/** The series without the bars at which `values` are missing, so that a step spans each gap. */
export function withoutGaps(series: Series, values: Float64Array): Series {
  if (!values.includes(Number.NaN)) return series
  return series.map((bars) => {
    const kept = new Int32Array(bars.length)
    let count = 0
    for (let at = 0; at < bars.length; at++) {
      if (!Number.isNaN(values[bars[at]])) kept[count++] = bars[at]
    }
    return kept.subarray(0, count)
  })
}

/** Each bar's value from `steps` bars earlier in its series. */
export function lagged(series: Series, values: Float64Array, steps: number): Float64Array {
  if (steps === 0) return values
  return withinSeries(series, values, (own) => {
    const result = missingValues(own.length)
    if (steps < own.length) result.set(own.subarray(0, own.length - steps), steps)
    return result
  })
}

export function missingValues(length: number): Float64Array {
  return new Float64Array(length).fill(Number.NaN)
}
