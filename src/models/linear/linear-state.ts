import { sum } from '../../base/moments.ts'
import { assertFinite } from '../../base/vectors.ts'
import type { Explanation } from '../model.ts'
import type { Scaling } from '../numeric/standardise.ts'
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

type Standardisation = Pick<WeightedDesign, 'width' | 'scaling' | 'origin' | 'centres'>

export function linearStateOf(design: Standardisation, fits: readonly StandardFit[]): LinearState {
  const { width, scaling } = design
  const coefficients = new Float64Array(fits.length * width)
  const intercepts = new Float64Array(fits.length)
  for (let output = 0; output < fits.length; output++) {
    intercepts[output] = writeInOwnUnits(design, fits[output], coefficients, output * width)
  }
  // A coefficient that is not finite spoils its intercept too.
  assertFinite(intercepts, 'look for labels or weights that are infinite or huge')
  return { scaling, coefficients, intercepts }
}

/** Writes the coefficients from `first` on, and returns the intercept. */
function writeInOwnUnits(
  { width, scaling: { gain }, origin, centres }: Standardisation,
  { coefficients, intercept }: StandardFit,
  into: Float64Array,
  first: number,
): number {
  for (let feature = 0; feature < width; feature++) {
    into[first + feature] = coefficients[feature] * gain[feature]
    intercept += coefficients[feature] * (origin[feature] - centres[feature])
  }
  return intercept
}

/** A feature matters by what one standard deviation of it does. */
export function explainLinear({
  scaling: { gain },
  coefficients,
}: Pick<LinearState, 'scaling' | 'coefficients'>): Explanation {
  const effects = coefficients.map((value, at) => value / (gain[at % gain.length] || 1))
  return { coefficients, importance: importanceOf(effects, gain.length) }
}

/** Each feature's share in the sizes of its `effects`, which are outputs × features. */
function importanceOf(effects: Float64Array, features: number): Float64Array {
  const sizes = new Float64Array(features)
  for (let at = 0; at < effects.length; at++) sizes[at % features] += Math.abs(effects[at])
  const total = sum(sizes)
  return total > 0 ? sizes.map((size) => size / total) : sizes
}
