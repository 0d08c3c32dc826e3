export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let at = 0; at < values.length; at++) total += values[at]
  return total
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length
}

/** The sample variance, with n − 1 degrees of freedom. */
export function variance(values: ArrayLike<number>): number {
  const centre = mean(values)
  let total = 0
  for (let at = 0; at < values.length; at++) total += (values[at] - centre) * (values[at] - centre)
  return total / (values.length - 1)
}

/** Pearson's correlation. It is 0 if either side is constant, which tells nothing of the other. */
export function correlation(x: Float64Array, y: Float64Array, weights?: Float64Array): number {
  let total = 0
  let sumX = 0
  let sumY = 0
  // Measuring from the first value keeps a constant's deviations at exactly 0.
  for (let at = 0; at < x.length; at++) {
    const weight = weights ? weights[at] : 1
    total += weight
    sumX += weight * (x[at] - x[0])
    sumY += weight * (y[at] - y[0])
  }
  const meanX = sumX / total
  const meanY = sumY / total
  let xx = 0
  let yy = 0
  let xy = 0
  for (let at = 0; at < x.length; at++) {
    const weight = weights ? weights[at] : 1
    const dx = x[at] - x[0] - meanX
    const dy = y[at] - y[0] - meanY
    xx += weight * dx * dx
    yy += weight * dy * dy
    xy += weight * dx * dy
  }
  return xx > 0 && yy > 0 ? xy / Math.sqrt(xx * yy) : 0
}
