import { figure } from '../../base/figures.ts'
import { countEnded } from '../../store/sweeps/sweep.ts'
import type { SweepEntry } from '../../sweep/summary.ts'
import { grid } from './grid.ts'
import type { Line } from './output.ts'

/** A line for each sweep. */
export function entryGrid(entries: readonly SweepEntry[]): Line[] {
  if (entries.length === 0) return ['no sweeps']
  return grid(
    ['sweep', 'state', 'trials', 'objective', 'best', 'verdict', 'last run (UTC)', 'tags', 'note'],
    entries.map((entry) => [
      entry.sweep,
      entry.state,
      progressText(entry),
      entry.objective,
      figure(entry.best_value),
      entry.outcome ?? '',
      entry.last_run_at.slice(0, 16).replace('T', ' '),
      entry.tags.join(', '),
      entry.note ?? '',
    ]),
  )
}

/** `40/100`. A sweep keeps its trials when fewer are asked for. */
export function progressText({ trials, wanted }: SweepEntry): string {
  const ended = countEnded(trials)
  return `${ended}/${Math.max(ended, wanted)}`
}
