import type { Command } from 'commander'
import { durationText } from '../../base/figures.ts'
import { NoStoreError } from '../../store/errors.ts'
import { type Status, type SweepStatus, status, type WorkerEntry } from '../../sweep/status.ts'
import { formatOption, jsonOption } from '../options.ts'
import { progressText } from '../terminal/entries.ts'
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
    sweeps.map((entry) =>
      [
        entry.sweep,
        entry.state,
        progressText(entry),
        entry.trials.failed,
        entry.pending,
        entry.queue?.waiting,
        entry.queue?.running,
        entry.coordinator,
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
