import { type Command, Option } from 'commander'
import { type CsvValue, rowsToCsv } from '../../data/write-csv.ts'
import { metricNamesOf } from '../../evaluate/result.ts'
import { leaderboard } from '../../sweep/queries.ts'
import type { RankedTrial } from '../../sweep/ranking.ts'
import { collect, formatOption, jsonOption, wholeNumber } from '../options.ts'
import { sections } from '../terminal/grid.ts'
import { print, printCsv, printJsonList, printNotice } from '../terminal/output.ts'
import { shownMetrics, sweepReport, trialGrid } from '../terminal/sweep.ts'

export default function (command: Command): void {
  command
    .argument('<names...>', 'NAME for the sweep last run, or NAME@N; several are ranked together')
    .option('--top <n>', 'how many trials', wholeNumber(1), 20)
    .addOption(new Option('--all', 'every trial').conflicts('top'))
    .option('--by <metric>', 'order by this metric or parameter')
    .addOption(
      new Option('--ascending', 'lowest first').implies({ direction: 'minimize', by: 'value' }),
    )
    .addOption(
      new Option('--descending', 'highest first')
        .implies({ direction: 'maximize', by: 'value' })
        .conflicts('ascending'),
    )
    .option('--where <filter>', `such as "model = 'random_forest' and accuracy > 0.52"`)
    .option(
      '--per <parameter>',
      'the best trial for each value, such as model; repeatable',
      collect,
    )
    .addOption(formatOption('table', 'json', 'csv'))
    .addOption(jsonOption())
    .action(async (names: string[]) => {
      const { format, all, top, by, ...options } = command.optsWithGlobals()
      const { trials, sweeps, notice } = await leaderboard(names, {
        ...options,
        by,
        top: all ? undefined : top,
      })
      if (notice) printNotice(notice)
      if (format === 'json') return printJsonList(trials)
      if (format === 'csv') return printCsv(csvOf(trials))
      if (sweeps.length === 1) return print(sweepReport(sweeps[0], trials, by))
      const metrics = [...new Set(sweeps.flatMap((sweep) => shownMetrics(sweep, by)))]
      const cautions = sweeps.flatMap(({ sweep, cautions }) =>
        cautions.map((text) => `${sweep}: ${text}`),
      )
      print(sections(trialGrid(trials, metrics), cautions))
    })
}

/** A column for each field, metric and parameter that any of the trials has. */
function csvOf(trials: readonly RankedTrial[]): Iterable<string> {
  // A failed trial has no metrics, but its parameters belong in the same columns as the others'.
  const metricNames = new Set(metricNamesOf(trials.map(({ metrics }) => metrics)))
  const rows = trials.map(({ params, metrics, failure, cautions, values: _values, ...fields }) => {
    const cells = new Map<string, unknown>(
      Object.entries({ ...fields, failure: failure?.cause, cautions: cautions?.join(' ') }),
    )
    for (const [name, value] of Object.entries(metrics))
      cells.set(cells.has(name) ? `metrics.${name}` : name, value)
    for (const [name, value] of Object.entries(params))
      cells.set(cells.has(name) || metricNames.has(name) ? `params.${name}` : name, value)
    return cells
  })
  const names = new Set(['number', 'state', 'value'])
  for (const cells of rows)
    for (const [name, value] of cells) if (value !== undefined) names.add(name)
  const header = [...names]
  return rowsToCsv(
    header,
    rows.map((cells) => header.map((name) => cellOf(cells.get(name)))),
  )
}

function cellOf(value: unknown): CsvValue {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as CsvValue)
}
