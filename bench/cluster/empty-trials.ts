import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { bowl } from '../bowl.ts'
import { PYTHON } from '../python.ts'
import { type Rig, type Row, span } from './rig.ts'

const TRIALS = 20_000
const OPTUNA_TRIALS = 480
/** Optuna gets the fastest of these numbers of processes. */
const OPTUNA_PROCESSES = [2, 4]

/** Trials that cost next to nothing, so that only the queue and the store are measured. */
export async function emptyTrials(rig: Rig, scale: number): Promise<Row[]> {
  const rates: number[] = []
  for (const processes of OPTUNA_PROCESSES) {
    rates.push(await optunaRate(rig, processes, Math.ceil((scale * OPTUNA_TRIALS) / processes)))
  }
  const optuna = Math.max(...rates)
  const processes = OPTUNA_PROCESSES[rates.indexOf(optuna)]

  const count = Math.ceil(scale * TRIALS)
  const { seconds, trials } = await rig.sweepOn(
    [2],
    bowl(rig.folder, { sampler: 'random', trials: count }),
  )
  const rate = count / seconds
  const block = Math.ceil(count / 20)
  const [early, late] = [trials.slice(block, 2 * block), trials.slice(-block)].map(
    (part) => block / span(part),
  )
  return [
    {
      name: `${count} near-empty random trials`,
      measured: `${rate.toFixed(0)}/s for the whole command; Optuna ${optuna.toFixed(0)}/s in ${processes} processes, after their start`,
      result: `${(rate / optuna).toFixed(1)}× as fast`,
      target: 'at least 10×',
      met: rate >= 10 * optuna,
    },
    {
      name: `the last ${block} of them, against the second ${block}`,
      measured: `${late.toFixed(0)}/s against ${early.toFixed(0)}/s`,
      result: `${(early / late).toFixed(2)}× the time`,
      target: 'at most 1.5×',
      met: early <= 1.5 * late,
    },
  ]
}

async function optunaRate(rig: Rig, processes: number, trialsEach: number): Promise<number> {
  const script = fileURLToPath(new URL('empty_trials.py', import.meta.url))
  const url = (await rig.postgres.createDatabase()).replace('postgres:', 'postgresql+psycopg2:')
  const { stdout } = await promisify(execFile)(PYTHON, [
    script,
    url,
    String(processes),
    String(trialsEach),
  ])
  return Number(stdout)
}
