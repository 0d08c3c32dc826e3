import { range } from '../../base/rows.ts'
import { checkClassWeight, rowWeights } from '../class-weight.ts'
import { type Curves, defineModel, predictionWidth, type Query, type Training } from '../model.ts'
import { softmax } from '../numeric/softmax.ts'
import { type Scaling, scalingOf } from '../numeric/standardise.ts'
import { examplesOf, type LabelScale, labelScales } from './examples.ts'
import { type Architecture, Network } from './network.ts'
import { longestRow, rowInputs } from './row-inputs.ts'
import { hiddenSizes, type MlpParams, mlpSchema } from './schema.ts'
import { train } from './train.ts'

interface MlpState extends Architecture {
  readonly scaling: Scaling
  /** Empty for classification. */
  readonly scales: readonly LabelScale[]
  readonly weights: readonly Float32Array[]
  readonly curves: Curves
}

const PREDICTION_BATCH = 64

export const mlp = defineModel<MlpParams, MlpState>({
  name: 'mlp',
  tasks: ['classification', 'regression'],
  schema: mlpSchema,
  auto: {
    layers: { int: [1, 3] },
    width: { int: [16, 128], step: 16 },
    learning_rate_init: { float: [3e-4, 0.03], log: true },
    alpha: { float: [1e-5, 10], log: true },
    batch_size: { choice: [32, 64, 128] },
    early_stopping: true,
    validation_fraction: 0.15,
  },
  multiOutput: true,
  check: checkClassWeight,
  cost(params, rows, features) {
    const sizes = [features, ...hiddenSizes(params), 8]
    const weights = sizes.slice(1).reduce((sum, units, layer) => sum + units * sizes[layer], 0)
    const patient = params.early_stopping ? 3 * params.n_iter_no_change : params.max_iter
    return Math.min(params.max_iter, patient) * rows * weights * (0.1 + 1 / params.batch_size)
  },
  fit,
  predict,
  explain: ({ curves }) => ({ curves }),
})

function fit(given: Training, params: MlpParams): MlpState {
  const training = { ...given, weights: rowWeights(given, params.class_weight) }
  const { features, target, rows } = training
  const sizes = [features.names.length, ...hiddenSizes(params), predictionWidth(target)]
  const architecture = { sizes, activation: params.activation }
  const scales = labelScales(training)
  const split = params.early_stopping ? given.holdBack(params.validation_fraction) : undefined
  const parts = split?.train.length && split.test.length ? [split.train, split.test] : [rows]
  const [examples, validation] = parts.map((part) => examplesOf(training, part, scales))
  const fitted = train(training, architecture, params, examples, validation)
  return { ...architecture, ...fitted, scaling: scalingOf(training), scales }
}

function predict(state: MlpState, { features, rows }: Query): Float64Array {
  const { scales, sizes } = state
  const width = sizes[sizes.length - 1]
  const inputs = rowInputs(features, rows, state.scaling)
  const network = new Network(state, PREDICTION_BATCH, longestRow(inputs))
  network.weights = state.weights
  const predictions = new Float64Array(rows.length * width)
  for (let first = 0; first < rows.length; first += PREDICTION_BATCH) {
    const end = Math.min(rows.length, first + PREDICTION_BATCH)
    network.forward(inputs, range(first, end))
    for (let row = first; row < end; row++) {
      for (let output = 0; output < width; output++) {
        const score = network.outputs[(row - first) * network.outputStride + output]
        const scale = scales[output]
        predictions[row * width + output] = scale ? scale.mean + scale.deviation * score : score
      }
      if (scales.length === 0) softmax(predictions, row * width, width)
    }
  }
  return predictions
}
