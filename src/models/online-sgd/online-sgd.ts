import * as z from 'zod'
import { mean } from '../../base/moments.ts'
import { Random } from '../../base/random.ts'
import { gather } from '../../base/rows.ts'
import { assertFinite } from '../../base/vectors.ts'
import type { Target } from '../../data/dataset.ts'
import { explainLinear } from '../linear/linear-state.ts'
import {
  type Chronology,
  defineModel,
  type Explanation,
  type Query,
  type Training,
} from '../model.ts'
import { rowsWithWeight, type Scaling, scalingOf } from '../numeric/standardise.ts'
import { pastOf, presentLevels, replay, trainingSeries } from '../replay.ts'
import { SlidingRegression } from './sliding-regression.ts'
import { uniquenessOf } from './uniqueness.ts'

const schema = z.strictObject({
  window: z.int().min(2).default(1000).describe('How many of the latest labelled rows it keeps.'),
  learning_rate: z.number().positive().default(0.001).describe('The fixed size of a step.'),
  samples: z.int().min(1).default(2).describe('Steps taken for each new label.'),
  decay: z
    .number()
    .min(0)
    .default(3)
    .describe("The window's newest row is e^decay times as likely to be drawn as its oldest."),
  alpha: z.number().min(0).default(1e-4).describe('The strength of the L2 penalty.'),
})

type Params = z.infer<typeof schema>

interface OnlineState {
  readonly params: Params
  readonly seed: number
  readonly scaling: Scaling
  /** What each feature is multiplied by. */
  readonly gains: Float64Array
  /** Outputs × features, as the training rows left them. */
  readonly coefficients: Float64Array
}

const ADVICE = 'look for labels or features that are infinite or huge'

export const onlineSgd = defineModel<Params, OnlineState>({
  name: 'online_sgd',
  tasks: ['regression'],
  schema,
  auto: {
    window: { int: [20, 20_000], log: true },
    learning_rate: { float: [1e-6, 0.1], log: true },
    decay: { float: [0, 10] },
  },
  multiOutput: true,
  sequential: true,
  cost: ({ samples }, rows, features) => rows * (samples + 2) * (20 + 2 * features),
  fit,
  predict,
  explain,
})

/** One pass over the training rows, series after series, gives the weights to start from. */
function fit(training: Training, params: Params): OnlineState {
  const { target, weights, random } = training
  const outputs = target.outputs.length
  const scaling = scalingOf(training)
  const levels = presentLevels(target)
  const series = training.cache.get(`${training.key}/series`, () =>
    trainingSeries(training.chronology, training.rows),
  )
  const parts = series.map(({ rows }) => rowsWithWeight(rows, weights))
  const shares = uniquenessOf(target, training.chronology as Chronology)
  const meanWeight = weights ? mean(gather(weights, training.rows)) : 1
  const shape = { scaling, outputs, areMoves: areMoves(target) }
  const regression = new SlidingRegression(training, shape, params)
  const gains = regression.measureGains(parts)
  regression.gains = gains
  const labels = regression.passed
  for (const rows of parts) {
    regression.startSeries(rows.length, random.uint32())
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]
      for (let output = 0; output < outputs; output++) {
        labels[output] = target.values[row * outputs + output]
      }
      addLevels(labels, -1, levels, row)
      regression.learn(row, shares[row] * (weights ? weights[row] / meanWeight : 1), params.samples)
    }
  }
  const { coefficients } = regression
  assertFinite(coefficients, ADVICE)
  return { params, seed: random.uint32(), scaling, gains, coefficients }
}

function predict(state: OnlineState, query: Query): Float64Array {
  const { params, scaling } = state
  const { target, chronology } = pastOf(query)
  const levels = presentLevels(target)
  const shares = uniquenessOf(target, chronology)
  const shape = { scaling, outputs: target.outputs.length, areMoves: areMoves(target) }
  const regression = new SlidingRegression(query, shape, params)
  regression.gains = state.gains
  const { passed } = regression
  const predictions = replay(query, (series) => {
    const seed = new Random(state.seed, series).uint32()
    regression.coefficients = state.coefficients
    // Labels from before the first prediction only fill the window: the fit has seen their like.
    let samples = 0
    return {
      memory: regression.startSeries(chronology.series[series].length, seed),
      learn(labels, _place, row) {
        for (let at = 0; at < labels.length; at++) passed[at] = labels[at]
        addLevels(passed, -1, levels, row)
        regression.learn(row, shares[row], samples)
      },
      predict(into, _place, row) {
        samples = params.samples
        regression.predict(row)
        for (let at = 0; at < into.length; at++) into[at] = passed[at]
        addLevels(into, 1, levels, row)
      },
    }
  })
  assertFinite(predictions, ADVICE)
  return predictions
}

/** Ranks across entities lie around a half, not around 0. */
function areMoves({ ahead }: Target): boolean {
  return ahead !== undefined && !ahead.across
}

/** A price level is learned as a change from the present one, so that knowing nothing means no change. */
function addLevels(
  values: Float64Array,
  sign: number,
  levels: Float64Array | undefined,
  row: number,
): void {
  if (!levels) return
  for (let at = 0; at < values.length; at++) values[at] += sign * levels[row * values.length + at]
}

function explain({ scaling, gains, coefficients }: OnlineState): Explanation {
  return explainLinear({
    scaling,
    coefficients: coefficients.map((value, at) => value * gains[at % gains.length]),
  })
}
