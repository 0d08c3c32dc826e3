import { dot } from '../../base/vectors.ts'

/**
 * A series' correlation with itself at lags 0 to `lags`. Missing values take no part, as in
 * statsmodels' `acf(missing='conservative')`. A constant series gives NaN.
 */
export function autocorrelation(series: ArrayLike<number>, lags: number): Float64Array {
  const centred = new Float64Array(series)
  // Summed as distances from one value, a constant series has exactly that mean.
  const first = centred.find(Number.isFinite) ?? 0
  let [distance, present] = [0, 0]
  for (let at = 0; at < centred.length; at++) {
    if (!Number.isFinite(centred[at])) continue
    distance += centred[at] - first
    present++
  }
  const mean = first + distance / present
  for (let at = 0; at < centred.length; at++) {
    centred[at] = Number.isFinite(centred[at]) ? centred[at] - mean : 0
  }
  const sums = new Float64Array(lags + 1).map((_, lag) => dot(centred.subarray(lag), centred))
  return sums.map((sum) => sum / sums[0])
}

/**
 * What each lag from 0 to `lags` adds to the shorter ones, by the Durbin–Levinson recursion:
 * statsmodels' `pacf(method='ywm')`, which its `plot_pacf` draws.
 */
export function partialAutocorrelation(series: ArrayLike<number>, lags: number): Float64Array {
  const correlations = autocorrelation(series, lags)
  const partials = correlations.slice()
  let coefficients: Float64Array = new Float64Array(0)
  let unexplained = 1
  for (let lag = 1; lag <= lags; lag++) {
    partials[lag] = (correlations[lag] - implied(coefficients, correlations, lag)) / unexplained
    coefficients = extended(coefficients, partials[lag])
    unexplained *= 1 - partials[lag] ** 2
  }
  return partials
}

/**
 * The autoregression with the given partial autocorrelations from lag 1 on, and its first `count`
 * autocovariances under shocks of variance 1. It is stationary whenever they lie within (−1, 1).
 */
export function autoregressionOf(
  partials: Float64Array,
  count: number,
): { coefficients: Float64Array; covariances: Float64Array } {
  const covariances = new Float64Array(Math.max(count, partials.length + 1))
  let coefficients: Float64Array = new Float64Array(0)
  let unexplained = partials.reduce((variance, partial) => variance / (1 - partial ** 2), 1)
  covariances[0] = unexplained
  for (let lag = 1; lag < covariances.length; lag++) {
    covariances[lag] = implied(coefficients, covariances, lag)
    if (lag > partials.length) continue
    const partial = partials[lag - 1]
    covariances[lag] += partial * unexplained
    coefficients = extended(coefficients, partial)
    unexplained *= 1 - partial ** 2
  }
  return { coefficients, covariances }
}

/** The covariance at `lag` that an autoregression implies from those at shorter lags. */
function implied(coefficients: Float64Array, covariances: Float64Array, lag: number): number {
  let sum = 0
  for (let at = 0; at < coefficients.length; at++)
    sum += coefficients[at] * covariances[lag - 1 - at]
  return sum
}

/** The autoregression of the next order. */
function extended(coefficients: Float64Array, partial: number): Float64Array {
  const order = coefficients.length
  const next = new Float64Array(order + 1)
  for (let at = 0; at < order; at++)
    next[at] = coefficients[at] - partial * coefficients[order - 1 - at]
  next[order] = partial
  return next
}
