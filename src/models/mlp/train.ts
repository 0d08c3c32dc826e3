import type { Random } from '../../base/random.ts'
import { range } from '../../base/rows.ts'
import type { Curves, Training } from '../model.ts'
import { batchLoss, type Examples } from './examples.ts'
import { type Architecture, Network } from './network.ts'
import { longestRow } from './row-inputs.ts'
import type { MlpParams } from './schema.ts'

/** Labels are standardised and a log loss is capped, so no sound fit comes near this. */
const RUNAWAY_LOSS = 1e12

/** Adam over shuffled batches, until patience or the epochs run out. */
export function train(
  { random, report }: Pick<Training, 'random' | 'report'>,
  architecture: Architecture,
  params: MlpParams,
  examples: Examples,
  validation?: Examples,
): { weights: Float32Array[]; curves: Curves } {
  const { beta_1: beta1, beta_2: beta2 } = params
  const order = range(0, examples.weights.length)
  const longest = Math.max(longestRow(examples.inputs), longestRow((validation ?? examples).inputs))
  const network = new Network(architecture, Math.min(params.batch_size, order.length), longest)
  network.weights = firstWeights(architecture, random)
  const curves: Record<string, number[]> = { training: [], ...(validation && { validation: [] }) }
  let steps = 0
  const step = (rows: number): void => {
    steps++
    const rate = (params.learning_rate_init * Math.sqrt(1 - beta2 ** steps)) / (1 - beta1 ** steps)
    network.update([rate, beta1, beta2, params.epsilon, params.alpha / rows])
  }
  let best: Float32Array[] | undefined
  let bestLoss = Number.POSITIVE_INFINITY
  for (
    let epoch = 0, idle = 0;
    epoch < params.max_iter && idle < params.n_iter_no_change;
    epoch++
  ) {
    let loss = meanLoss(network, examples, random.shuffle(order), step)
    if (!(loss < RUNAWAY_LOSS)) throw new Error('the fit diverged; lower learning_rate_init')
    curves.training.push(loss)
    if (validation) {
      loss = meanLoss(network, validation, range(0, validation.weights.length))
      curves.validation.push(loss)
      if (loss < bestLoss) best = network.weights
    }
    report(curves)
    idle = loss < bestLoss - params.tol ? 0 : idle + 1
    bestLoss = Math.min(bestLoss, loss)
  }
  return { weights: best ?? network.weights, curves }
}

function meanLoss(
  network: Network,
  examples: Examples,
  order: Int32Array,
  afterBatch?: (rows: number) => void,
): number {
  let loss = 0
  for (let first = 0; first < order.length; first += network.batchSize) {
    const places = order.subarray(first, first + network.batchSize)
    loss += batchLoss(network, examples, places)
    afterBatch?.(places.length)
  }
  return loss / order.length
}

/** Glorot's uniform weights, with scikit-learn's constants. */
function firstWeights({ sizes, activation }: Architecture, random: Random): Float32Array[] {
  return sizes.slice(1).map((units, layer) => {
    const bound = Math.sqrt((activation === 'logistic' ? 2 : 6) / (sizes[layer] + units))
    const weights = new Float32Array((sizes[layer] + 1) * units)
    for (let at = 0; at < weights.length; at++) weights[at] = bound * (2 * random.float() - 1)
    return weights
  })
}
