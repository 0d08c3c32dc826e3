// Sketches against the exact pass over all pairs, on generated streams, in one thread.
//
//     npx tsx bench/correlate.ts [--streams 2000] [--windows 64] [--repeats 3] [--seed 1]

import { parseArgs } from 'node:util'
import { correlate } from '../src/correlate/correlate.ts'
import type { CorrelateOptions } from '../src/correlate/options.ts'
import { generateStreams, KINDS, pairKeys } from '../test/correlate/streams.ts'

const SHAPES: CorrelateOptions[] = [
  { window: 256, step: 32, lags: [0] },
  { window: 256, step: 32, lags: [0, 1, 2] },
  { window: 1024, step: 128, lags: [0] },
]

const { values } = parseArgs({
  options: {
    streams: { type: 'string', default: '2000' },
    windows: { type: 'string', default: '64' },
    repeats: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
  },
})
const seed = Number(values.seed)

function secondsOf(streams: Float64Array[], options: CorrelateOptions): number {
  const start = performance.now()
  for (const _window of correlate(streams, options));
  return (performance.now() - start) / 1000
}

for (const shape of SHAPES) {
  const rows = Number(shape.window) + (Number(values.windows) - 1) * Number(shape.step)
  for (const kind of KINDS) {
    const streams = generateStreams(kind, Number(values.streams), rows, seed)
    const exact: CorrelateOptions = { ...shape, method: 'exact' }
    const sketch: CorrelateOptions = { ...shape, method: 'sketch', seed }
    const truth = new Set(pairKeys(correlate(streams, exact)))
    const found = pairKeys(correlate(streams, sketch))
    const right = found.filter((key: string) => truth.has(key)).length
    // They take turns, so that a busy moment of the machine slows both.
    let exactSeconds = Infinity
    let sketchSeconds = Infinity
    for (let repeat = 0; repeat < Number(values.repeats); repeat++) {
      exactSeconds = Math.min(exactSeconds, secondsOf(streams, exact))
      sketchSeconds = Math.min(sketchSeconds, secondsOf(streams, sketch))
    }
    const counts = { pairs: truth.size, recall: right / truth.size, false: found.length - right }
    const times = { exactSeconds, sketchSeconds, speedup: exactSeconds / sketchSeconds }
    console.log(JSON.stringify({ kind, ...shape, ...counts, ...times }))
  }
}
