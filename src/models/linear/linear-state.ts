import type { Rows } from '../../base/rows.ts'
import { assertFinite } from '../../base/vectors.ts'
import type { Explanation, Query } from '../model.ts'
import {
  type DenseColumn,
  denseColumns,
  forEachEntry,
  importanceOf,
  type Scaling,
} from '../numeric/standardise.ts'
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

/** Rows × outputs. */
export function linearScores(state: LinearState, { features, rows }: Query): Float64Array {
  const { coefficients, intercepts } = state
  const width = state.scaling.mean.length
  const outputs = intercepts.length
  const scores = new Float64Array(rows.length * outputs)
  for (let at = 0; at < scores.length; at += outputs) {
    for (let output = 0; output < outputs; output++) scores[at + output] = intercepts[output]
  }
  const used = denseColumns(features).filter(({ feature }) => isUsed(state, feature))
  for (let first = 0; first < used.length; first += 4) addFour(state, used, first, rows, scores)
  forEachEntry(features.blocks, rows, (at, feature, value) => {
    for (let output = 0; output < outputs; output++) {
      scores[at * outputs + output] += value * coefficients[output * width + feature]
    }
  })
  return scores
}

function isUsed({ coefficients, scaling }: LinearState, feature: number): boolean {
  for (let at = feature; at < coefficients.length; at += scaling.mean.length) {
    if (coefficients[at] !== 0) return true
  }
  return false
}

/** Adds the terms of four columns from `first` on. Past the last, that one repeats with a factor of 0. */
function addFour(
  { coefficients, intercepts, scaling: { mean } }: LinearState,
  columns: readonly DenseColumn[],
  first: number,
  rows: Rows,
  scores: Float64Array,
): void {
  const outputs = intercepts.length
  const factors: number[] = []
  for (let output = 0; output < outputs; output++) {
    for (let at = first; at < first + 4; at++) {
      factors.push(
        at < columns.length ? coefficients[output * mean.length + columns[at].feature] : 0,
      )
    }
  }
  const { values: a, feature: ofA } = columns[first]
  const { values: b, feature: ofB } = columns[Math.min(first + 1, columns.length - 1)]
  const { values: c, feature: ofC } = columns[Math.min(first + 2, columns.length - 1)]
  const { values: d, feature: ofD } = columns[Math.min(first + 3, columns.length - 1)]
  for (let at = 0, cell = 0; at < rows.length; at++) {
    const row = rows[at]
    const w = Number.isFinite(a[row]) ? a[row] : mean[ofA]
    const x = Number.isFinite(b[row]) ? b[row] : mean[ofB]
    const y = Number.isFinite(c[row]) ? c[row] : mean[ofC]
    const z = Number.isFinite(d[row]) ? d[row] : mean[ofD]
    for (let own = 0; own < factors.length; own += 4, cell++) {
      scores[cell] +=
        factors[own] * w + factors[own + 1] * x + (factors[own + 2] * y + factors[own + 3] * z)
    }
  }
}

/** A feature matters by what one standard deviation of it does. */
export function explainLinear({
  scaling: { gain },
  coefficients,
}: Pick<LinearState, 'scaling' | 'coefficients'>): Explanation {
  const effects = coefficients.map((value, at) => value / (gain[at % gain.length] || 1))
  return { coefficients, importance: importanceOf(effects, gain.length) }
}
