import { milliseconds } from '../../base/duration.ts'
import { InputError } from '../../base/input-error.ts'
import { gather } from '../../base/rows.ts'
import type { Target, TargetKind, Timeline } from '../dataset.ts'
import type { TargetSpec } from '../schema.ts'
import { missingValues } from '../series/within.ts'
import type { NumberColumn, Table } from '../table.ts'
import { requirePositive } from './positive.ts'

/** About a microsecond, and exact in a double beside any date of this era. */
export const MOMENT = 2 ** -10

/** A move of the given columns from each row's bar to the end of the horizon. */
export function aheadTarget(
  { table, timeline, bar }: { table: Table; timeline: Timeline; bar: Int32Array },
  kind: TargetKind,
  columns: readonly NumberColumn[],
  spec: TargetSpec,
): Target {
  const log = kind === 'return' && (spec.log ?? true)
  if (kind === 'return') {
    for (const column of columns) {
      requirePositive(table, column, log ? 'a log return' : 'a return', `change: ${column.name}`, [
        'target',
        kind,
      ])
    }
  }
  const { horizon = 1 } = spec
  if (typeof horizon === 'string' && milliseconds(horizon) === 0) {
    throw new InputError('the horizon must be longer than zero', ['target', 'horizon'])
  }
  const reach = barsAhead(timeline, horizon)
  const label = labelOf(kind, log, spec.threshold ?? 0)
  const width = columns.length
  const values = missingValues(bar.length * width)
  // Mostly the rows are the bars, and then the data set need not hold the prices twice.
  const asTheyAre = width === 1 && bar.length === table.rows && bar.every((at, row) => at === row)
  const start = asTheyAre ? columns[0].values : new Float64Array(bar.length * width)
  const end = asTheyAre ? reach.end : bar.map((from) => reach.end[from])
  const known = asTheyAre ? reach.known : gather(reach.known, bar)
  for (const [output, { values: prices }] of columns.entries()) {
    for (let row = 0; row < bar.length; row++) {
      const from = prices[bar[row]]
      if (!asTheyAre) start[row * width + output] = from
      if (end[row] >= 0) values[row * width + output] = label(from, prices[end[row]])
    }
  }
  const direction = kind === 'direction'
  return {
    kind,
    task: direction ? 'classification' : 'regression',
    outputs: columns.map(({ name }) => name),
    classes: direction ? ['down', 'up'] : [],
    values,
    known,
    ahead: { end, start, log, across: spec.across },
  }
}

/**
 * Where each bar's horizon ends, and when that is known. A duration ends at the first bar at or
 * after it, which is the first price that could be traded, however long the gap before it.
 */
export function barsAhead(
  { series, time }: Timeline,
  horizon: number | string,
): { end: Int32Array; known: Float64Array } {
  const end = new Int32Array(time.length).fill(-1)
  const known = new Float64Array(time.length).fill(Infinity)
  const [steps, duration] = typeof horizon === 'number' ? [horizon, 0] : [1, milliseconds(horizon)]
  for (const bars of series) {
    for (let at = 0, last = 0; at < bars.length; at++) {
      const bar = bars[at]
      last = Math.max(last, at + steps)
      while (last < bars.length && time[bars[last]] < time[bar] + duration) last++
      if (last >= bars.length) break
      end[bar] = bars[last]
      // The earlier ticks of a shared timestamp have not seen this one yet.
      const shared = time[bars[last]] === time[bars[last - 1]]
      known[bar] = time[bars[last]] + (shared ? MOMENT : 0)
    }
  }
  return { end, known }
}

function labelOf(
  kind: TargetKind,
  log: boolean,
  threshold: number,
): (start: number, end: number) => number {
  if (kind === 'level') return (_start, end) => end
  if (kind === 'change') return (start, end) => end - start
  if (kind === 'return') return (start, end) => (log ? Math.log(end / start) : end / start - 1)
  // A move of exactly the threshold is not above it, though rounding may say so.
  const bound = threshold === 0 ? 0 : threshold + 1e-12
  return (start, end) => Number(end - start > bound * Math.abs(start))
}
