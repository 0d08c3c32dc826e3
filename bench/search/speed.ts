/**
 * The samplers' own cost, on a sphere of 40 parameters. Run it on a quiet machine:
 *
 *     npx tsx bench/search/speed.ts [--trials 1000] [--long 50000] [--out FILE]
 */
import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { sum } from '../../src/base/moments.ts'
import type { SearchSettings } from '../../src/search/settings.ts'
import type { Params, Space } from '../../src/search/space.ts'
import { drive, outcomeOf } from './drive.ts'
import { Optuna } from './optuna.ts'

const { values: options } = parseArgs({
  options: {
    trials: { type: 'string', default: '1000' },
    long: { type: 'string', default: '50000' },
    out: { type: 'string' },
  },
})
const [trials, long] = [Number(options.trials), Number(options.long)]

const space: Space = Array.from({ length: 40 }, (_, index) => ({
  name: `x${index}`,
  distribution: { float: [-5, 5] },
}))

/** Its optimum is off the centre, where the default sampler starts. */
function sphere(params: Params): number {
  return sum(
    Object.values(params).map((value, index) => (Number(value) - 3 * Math.sin(index + 1)) ** 2),
  )
}

/** One long sweep. Its first `trials` trials are timed cold, as a user would meet them. */
function timeFoldwise(sampler: SearchSettings['sampler']): Record<string, number> {
  const clock = [performance.now()]
  const settings = { sampler, trials: long, parallel: 1 }
  const outcomes = drive({ space, seed: 0, settings }, ({ params }) => {
    clock.push(performance.now())
    return outcomeOf(sphere(params))
  })
  const span = Math.ceil(trials / 5)
  const costAt = (trial: number): number => (clock[trial] - clock[trial - span]) / span
  return {
    seconds: (clock[trials] - clock[0]) / 1000,
    best: Math.min(...outcomes.slice(0, trials).map(({ losses }) => losses[0])),
    earlyMilliseconds: costAt(trials),
    lateMilliseconds: costAt(long),
    growth: costAt(long) / costAt(trials),
  }
}

const peer = new Optuna()
const { seconds, losses, version } = await peer.run(
  { space, seed: 0, trials, multivariate: true },
  sphere,
)
peer.close()

const samplers: Record<string, Record<string, number>> = {
  [`Optuna ${version}`]: { seconds, best: Math.min(...losses) },
}
for (const sampler of ['auto', 'tpe', 'random'] as const) {
  const timed = timeFoldwise(sampler)
  samplers[sampler] = { ...timed, timesOptuna: seconds / timed.seconds }
}
console.table(samplers)
if (options.out) writeFileSync(options.out, JSON.stringify({ trials, long, samplers }, null, 2))
