import { range } from '../base/rows.ts'
import type { Dataset, Timeline } from '../data/dataset.ts'
import { type Column, type Table, tableOf } from '../data/table.ts'
import { studentQuantile } from '../verdict/distributions.ts'
import { byOutput, entityColumns } from './columns.ts'
import type { RollOut } from './roll-out.ts'
import type { StepErrors } from './step-errors.ts'

/**
 * A row for each step and series: the price as `prediction`, its 95% bounds `low` and `high`, and the
 * typical `error` at that step beside that of assuming no change, both in the price's own units.
 */
export function forecastTable(
  dataset: Dataset,
  { from, times, prices }: RollOut,
  errors?: StepErrors,
): Table {
  const { target } = dataset
  const timeline = dataset.timeline as Timeline
  const width = target.outputs.length
  const rows = range(0, times.length * from.length)
  const stepOf = (row: number): number => Math.floor(row / from.length)
  const columns: Column[] = [
    { kind: 'number', name: 'step', values: Float64Array.from(rows, (row) => stepOf(row) + 1) },
    {
      kind: 'time',
      name: 'time',
      values: Float64Array.from(rows, (row) => times[stepOf(row)]),
      clock: timeline.clock,
    },
    ...entityColumns(
      timeline,
      rows.map((row) => from[row % from.length]),
    ),
    ...byOutput(target, 'prediction', prices),
  ]
  if (!errors) return tableOf(columns)
  const { model, noChange, relative, independent } = errors
  const reach = studentQuantile(0.975, independent)
  const derived = (
    name: string,
    spread: Float64Array,
    of: (price: number, error: number) => number,
  ): Column[] =>
    byOutput(
      target,
      name,
      prices.map((price, at) =>
        of(price, spread[stepOf(Math.floor(at / width)) * width + (at % width)]),
      ),
    )
  const moved = (price: number, by: number): number =>
    relative ? price * Math.exp(by) : price + by
  const inUnits = (price: number, error: number): number =>
    relative ? Math.abs(price) * error : error
  return tableOf([
    ...columns,
    ...derived('low', model, (price, error) => moved(price, -reach * error)),
    ...derived('high', model, (price, error) => moved(price, reach * error)),
    ...derived('error', model, inUnits),
    ...derived('no_change_error', noChange, inUnits),
  ])
}
