import { figure } from '../../base/figures.ts'
import { countEnded } from '../../store/sweeps/sweep.ts'
import type { SweepEntry } from '../../sweep/summary.ts'

/** A field by a name of the user's, which may well be `constructor`. */
export function own<Item>(record: Readonly<Record<string, Item>>, name: string): Item | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined
}

export function count(value: number): string {
  return value.toLocaleString('en')
}

export function signed(value: number): string {
  return `${value > 0 ? '+' : ''}${figure(value, 3)}`
}

export function percent(share: number, decimals = 0): string {
  return `${Number((100 * share).toFixed(decimals))}%`
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** In the reader's own time zone. */
export function moment(iso: string): string {
  return new Date(iso).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })
}

/** For an axis, which has no room to wrap. The end of a name tells it from its like. */
export function shortened(text: string, most: number): string {
  const letters = [...text.replace(/\s+/g, ' ')]
  const half = Math.floor(most / 2)
  return (
    letters.length > most ? [...letters.slice(0, half - 1), '…', ...letters.slice(-half)] : letters
  ).join('')
}

/** Changes whenever anything that is drawn from a sweep's trials may have. */
export function revisionOf(sweep: SweepEntry): string {
  return [sweep.created_at, sweep.state, sweep.outcome, countEnded(sweep.trials)].join()
}
