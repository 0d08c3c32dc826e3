import { assertFinite } from '../../base/vectors.ts'
import type { Explanation } from '../model.ts'
import { importanceOf, type Scaling } from '../numeric/standardise.ts'
import type { WeightedDesign } from './weighted-design.ts'

/** Linear functions of the features in their own units, one for each output or class. */
export interface LinearState {
  /** Its means stand in for missing values. */
  readonly scaling: Scaling
  /** Outputs × features. */
  readonly coefficients: Float64Array
  readonly intercepts: Float64Array
}

/** A linear function of the centred design's columns. */
export interface StandardFit {
  readonly coefficients: Float64Array
  readonly intercept: number
}

export function linearStateOf(
  design: Pick<WeightedDesign, 'width' | 'scaling' | 'origin' | 'centres'>,
  fits: readonly StandardFit[],
): LinearState {
  const { width, scaling, origin, centres } = design
  const coefficients = new Float64Array(fits.length * width)
  const intercepts = new Float64Array(fits.length)
  fits.forEach((fit, output) => {
    intercepts[output] = fit.intercept
    for (let feature = 0; feature < width; feature++) {
      coefficients[output * width + feature] = fit.coefficients[feature] * scaling.gain[feature]
      intercepts[output] += fit.coefficients[feature] * (origin[feature] - centres[feature])
    }
  })
  // A coefficient that is not finite spoils its intercept too.
  assertFinite(intercepts, 'look for labels or weights that are infinite or huge')
  return { scaling, coefficients, intercepts }
}

/** A feature matters by what one standard deviation of it does. */
export function explainLinear({
  scaling: { gain },
  coefficients,
}: Pick<LinearState, 'scaling' | 'coefficients'>): Explanation {
  const effects = coefficients.map((value, at) => value / (gain[at % gain.length] || 1))
  return { coefficients, importance: importanceOf(effects, gain.length) }
}
