/** What the trees so far add up to for each row, and the predictions and the loss that follow. */

import { rowCount, stride } from '../tree-data'
import { read, reserve, write } from '../tree-memory'
import { sigmoid, softmax } from './probabilities'
import { hasRow } from './row-set'
import {
  baseMargin,
  LOGISTIC,
  labels,
  objective,
  outputs,
  SOFTMAX,
  SQUARED_ERROR,
  weights,
} from './settings'

const LEAST_PROBABILITY: f32 = 1e-16

/** Outputs × stride of f32. */
let margins: usize = 0
let predictions: usize = 0

export function prepareMargins(): void {
  margins = reserve(u64(outputs) * stride * 4)
  predictions = objective === SQUARED_ERROR ? margins : reserve(u64(outputs) * stride * 4)
  for (let at = 0; at < outputs * stride; at++) write<f32>(margins, at, baseMargin)
}

export function marginsOf(output: i32): usize {
  return margins + usize(output) * stride * 4
}

export function predictionsOf(output: i32): usize {
  return predictions + usize(output) * stride * 4
}

/** Turns margins into probabilities. All trees of a round learn from the same ones. */
export function predict(): void {
  if (objective === LOGISTIC) sigmoid(margins, predictions)
  if (objective === SOFTMAX) softmax(margins, predictions)
}

/** The weighted mean loss of a set of rows, as of the last `predict`. */
export function meanLoss(rows: usize): f64 {
  let loss: f64 = 0
  let weight: f64 = 0
  for (let row = 0; row < rowCount; row++) {
    if (!hasRow(rows, row)) continue
    loss += f64(read<f32>(weights, row)) * lossOf(row)
    weight += read<f32>(weights, row)
  }
  return loss / weight
}

function lossOf(row: i32): f64 {
  const label = read<f32>(labels, row)
  const prediction = read<f32>(predictions, objective === SOFTMAX ? i32(label) * stride + row : row)
  if (objective === SQUARED_ERROR) return f64(prediction - label) * f64(prediction - label)
  const probability = objective === SOFTMAX ? prediction : abs<f32>(1 - label - prediction)
  return -Mathf.log(max(probability, LEAST_PROBABILITY))
}
