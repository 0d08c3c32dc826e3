import type { Command } from 'commander'
import { durationText } from '../../base/figures.ts'
import { NoStoreError } from '../../store/errors.ts'
import { countEnded } from '../../store/sweeps/sweep.ts'
import { type Status, type SweepStatus, status, type WorkerEntry } from '../../sweep/status.ts'
import { formatOption, jsonOption } from '../options.ts'
import { grid, sections } from '../terminal/grid.ts'
import { type Line, print, printJson, printNotice } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .addOption(formatOption('table', 'json'))
    .addOption(jsonOption())
    .action(async () => {
      const { format, ...options } = command.optsWithGlobals()
      const found = await status(options).catch((error): Status => {
        if (!(error instanceof NoStoreError)) throw error
        printNotice(error.message)
        return { sweeps: [], queue: null, workers: [] }
      })
      if (format === 'json') return printJson(found)
      const { sweeps, queue, workers } = found
      const depth = queue && [`queue: ${queue.waiting} waiting, ${queue.running} running`]
      print(sections(sweepGrid(sweeps), depth, workerGrid(workers)))
    })
}

function sweepGrid(sweeps: readonly SweepStatus[]): Line[] {
  if (sweeps.length === 0) return ['no sweeps']
  return grid(
    ['sweep', 'state', 'trials', 'failed', 'pending', 'waiting', 'running', 'coordinator'],
    sweeps.map(({ sweep, state, trials, wanted, pending, queue, coordinator }) =>
      [
        sweep,
        state,
        `${countEnded(trials)}/${wanted}`,
        trials.failed,
        pending,
        queue?.waiting,
        queue?.running,
        coordinator,
      ].map((cell) => String(cell ?? '')),
    ),
  )
}

function workerGrid(workers: readonly WorkerEntry[]): Line[] {
  if (workers.length === 0) return ['no workers']
  return grid(
    ['worker', 'state', 'busy', 'load', 'last seen', 'version', 'note'],
    workers.map((worker) => [
      `${worker.host}:${worker.pid}`,
      worker.state,
      `${worker.busy}/${worker.threads}`,
      worker.load.toFixed(2),
      `${durationText(Math.round(worker.silent_seconds))} ago`,
      worker.version,
      worker.note ?? '',
    ]),
  )
}
