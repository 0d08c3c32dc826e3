import type { Command } from 'commander'

/** A command's module gives it its arguments, options and action. */
type Loader = () => Promise<{ default: (command: Command) => void }>

export const COMMANDS: Readonly<Record<string, readonly [summary: string, load: Loader]>> = {
  init: ['write a runnable experiment', () => import('./commands/init.ts')],
  check: [
    'validate an experiment; show its columns, folds and search space',
    () => import('./commands/check.ts'),
  ],
  data: ['show a data file as it is read', () => import('./commands/data.ts')],
  features: ["print an experiment's features and target", () => import('./commands/features.ts')],
  run: ['run a sweep, or continue it', () => import('./commands/run.ts')],
  leaderboard: ["rank a sweep's trials, best first", () => import('./commands/leaderboard.ts')],
  list: ['list the sweeps in the store', () => import('./commands/list.ts')],
  show: ['show a sweep, one trial, or two side by side', () => import('./commands/show.ts')],
  importance: ['show which parameters matter', () => import('./commands/importance.ts')],
  predict: ["apply a sweep's best model to new rows", () => import('./commands/predict.ts')],
  export: [
    'write a trial as a model, artifacts or an experiment',
    () => import('./commands/export.ts'),
  ],
  dashboard: ['serve a live dashboard of the store', () => import('./commands/dashboard.ts')],
  report: ['write a sweep as one HTML file', () => import('./commands/report.ts')],
  annotate: ["change a sweep's tags or note", () => import('./commands/annotate.ts')],
  correlate: [
    'find the series of a file that move together',
    () => import('./commands/correlate.ts'),
  ],
  worker: ['run the trials of sweeps on the queue', () => import('./commands/worker.ts')],
  status: ['show running sweeps, the queue and the workers', () => import('./commands/status.ts')],
  cancel: ['stop a sweep and its running trials', () => import('./commands/cancel.ts')],
  delete: ['remove a sweep and the data that only it used', () => import('./commands/delete.ts')],
  dump: ['write the whole store to a file', () => import('./commands/dump.ts')],
  restore: ['load a dump into an empty store', () => import('./commands/restore.ts')],
  schema: ['print the JSON Schema of experiment files', () => import('./commands/schema.ts')],
}
