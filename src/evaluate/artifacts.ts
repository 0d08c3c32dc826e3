import { always } from '../backtest/baselines.ts'
import { equityCurve, type Simulation, simulate } from '../backtest/simulate.ts'
import { labelledOf } from '../backtest/traded-rows.ts'
import { pack } from '../base/pack.ts'
import { gather, range } from '../base/rows.ts'
import { concatTables } from '../data/concat.ts'
import type { Target, Timeline } from '../data/dataset.ts'
import { type Column, type Table, tableOf } from '../data/table.ts'
import { byOutput, keyColumns, labelColumns, predictionColumns } from '../predict/columns.ts'
import type { Artifact } from './problem.ts'
import type { Predicted } from './splits/pool.ts'
import type { Fitted, TableScoring } from './table-problem.ts'

/** A packed `Table`. Exports and downloads turn it into CSV. */
export const TABLE_MEDIA_TYPE = 'application/vnd.foldwise.table'

export function tableArtifacts(tables: Readonly<Record<string, Table | undefined>>): Artifact[] {
  return Object.entries(tables).flatMap(([name, table]) =>
    table ? [{ name, mediaType: TABLE_MEDIA_TYPE, bytes: pack(table) }] : [],
  )
}

/** Predictions beside the actual labels, one repeat below the other. */
export function predictionTable(scoring: TableScoring, repeats: readonly Predicted[]): Table {
  const { dataset } = scoring
  const scored = repeats.map((repeat) => labelledOf(dataset.target, repeat))
  const tables = scored.map(({ rows, predictions }, repeat) =>
    tableOf([
      ...(repeats.length > 1
        ? [numbers('repeat', new Float64Array(rows.length).fill(repeat))]
        : []),
      ...keyColumns(dataset, rows),
      ...labelColumns(dataset.target, rows, 'actual'),
      ...predictionColumns(scoring, rows, predictions),
      ...residualColumns(dataset.target, { rows, predictions }),
    ]),
  )
  return tables.length > 1 ? concatTables(tables, '', []) : tables[0]
}

/** The equity of trading the predictions, beside that of always buying and always selling. */
export function equityTable(
  { backtest, ...scoring }: TableScoring,
  { rows, predictions }: Predicted,
): Table | undefined {
  if (!backtest) return undefined
  const trading = { ...scoring, backtest }
  const { time, equity } = equityCurve(trading, simulate(trading, rows, predictions))
  const curveOf = (simulation: Simulation): Float64Array => equityCurve(trading, simulation).equity
  return tableOf([
    {
      kind: 'time',
      name: 'time',
      values: time,
      clock: (scoring.dataset.timeline as Timeline).clock,
    },
    numbers('equity', equity),
    numbers('always_buy', curveOf(always(trading, rows, 1))),
    numbers('always_sell', curveOf(always(trading, rows, -1))),
  ])
}

/** A fitted model's `importance`, `coefficients` and loss `curves`, where it has them. */
export function explanationTables(
  { model, state, features: { names } }: Fitted,
  { classes, outputs }: Target,
): Record<string, Table | undefined> {
  const { importance, coefficients, curves = {} } = model.explain?.(state) ?? {}
  const feature: Column = {
    kind: 'text',
    name: 'feature',
    codes: range(0, names.length),
    levels: names,
  }
  const rounds = Math.max(0, ...Object.values(curves).map((losses) => losses.length))
  // Two classes may share one row of coefficients, which is then the positive class's.
  const owners = (classes.length > 0 ? classes : outputs).slice(
    -(coefficients?.length ?? 0) / names.length,
  )
  return {
    importance: importance && tableOf([feature, numbers('importance', importance)]),
    coefficients:
      coefficients &&
      tableOf([
        feature,
        ...owners.map((owner, at) =>
          numbers(
            owners.length > 1 ? `coefficient_${owner}` : 'coefficient',
            coefficients.subarray(at * names.length, (at + 1) * names.length),
          ),
        ),
      ]),
    curves:
      rounds > 0
        ? tableOf([
            numbers('round', Float64Array.from(range(1, rounds + 1))),
            ...Object.entries(curves).map(([name, losses]) =>
              numbers(
                name,
                Float64Array.from(range(0, rounds), (round) => losses[round]),
              ),
            ),
          ])
        : undefined,
  }
}

/** Actual minus predicted, for regression. */
function residualColumns(target: Target, { rows, predictions }: Predicted): Column[] {
  if (target.task !== 'regression') return []
  const residuals = gather(target.values, rows, target.outputs.length)
  for (let at = 0; at < residuals.length; at++) residuals[at] -= predictions[at]
  return byOutput(target, 'residual', residuals)
}

function numbers(name: string, values: Float64Array): Column {
  return { kind: 'number', name, values }
}
