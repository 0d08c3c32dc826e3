import { mean as meanOf } from '../../base/moments.ts'
import { gather, type Rows } from '../../base/rows.ts'
import type { Training } from '../model.ts'
import { softmax } from '../numeric/softmax.ts'
import { rowsWithWeight, scalingOf } from '../numeric/standardise.ts'
import type { Network } from './network.ts'
import { type RowInputs, rowInputs } from './row-inputs.ts'

/** The network learns each output in standard deviations from its mean. */
export interface LabelScale {
  readonly mean: number
  readonly deviation: number
}

/** Rows to learn from or to validate on, by their place. */
export interface Examples {
  readonly inputs: RowInputs
  /** 0 for regression. */
  readonly classes: number
  /** A class for each row, or rows × outputs of standardised numbers. */
  readonly labels: Float64Array
  /** With a mean of 1. */
  readonly weights: Float64Array
}

/** A probability below this gives no gradient worth its denormal products, and no greater loss. */
const LEAST_PROBABILITY = 1e-15

/** One for each output of a regression. */
export function labelScales({ target, rows: all, weights }: Training): LabelScale[] {
  if (target.task === 'classification') return []
  const rows = rowsWithWeight(all, weights)
  return target.outputs.map((_, output, { length }) => {
    const label = (row: number): number => target.values[row * length + output]
    const mean = rows.reduce((sum, row) => sum + label(row), 0) / rows.length
    const squares = rows.reduce((sum, row) => sum + (label(row) - mean) ** 2, 0)
    return { mean, deviation: Math.sqrt(squares / rows.length) }
  })
}

export function examplesOf(
  training: Training,
  rows: Rows,
  scales: readonly LabelScale[],
): Examples {
  const { features, target } = training
  const labels = gather(target.values, rows, target.outputs.length)
  scales.forEach(({ mean, deviation }, output) => {
    for (let at = output; at < labels.length; at += scales.length) {
      labels[at] = (labels[at] - mean) / (deviation || 1)
    }
  })
  const given = training.weights
    ? gather(training.weights, rows)
    : new Float64Array(rows.length).fill(1)
  const meanWeight = meanOf(given)
  return {
    inputs: rowInputs(features, rows, scalingOf(training)),
    classes: target.classes.length,
    labels,
    weights: given.map((weight) => weight / (meanWeight || 1)),
  }
}

/**
 * Runs a batch and returns the sum of its log losses or mean squared errors. The outputs turn into
 * the slopes of the batch's mean log loss, or of half its squared error summed over the outputs.
 */
export function batchLoss(network: Network, examples: Examples, places: Int32Array): number {
  const { classes, labels, weights } = examples
  const { outputs, outputStride } = network
  const width = labels.length / weights.length
  network.forward(examples.inputs, places)
  let loss = 0
  for (let row = 0; row < places.length; row++) {
    const place = places[row]
    const first = row * outputStride
    const share = weights[place] / places.length
    if (classes > 0) {
      softmax(outputs, first, classes)
      loss -= weights[place] * Math.log(Math.max(outputs[first + labels[place]], LEAST_PROBABILITY))
      outputs[first + labels[place]] -= 1
      for (let at = first; at < first + classes; at++) {
        outputs[at] *= Math.abs(outputs[at]) < LEAST_PROBABILITY ? 0 : share
      }
      continue
    }
    for (let output = 0; output < width; output++) {
      const error = outputs[first + output] - labels[place * width + output]
      loss += (weights[place] * error * error) / width
      outputs[first + output] = share * error
    }
  }
  return loss
}
