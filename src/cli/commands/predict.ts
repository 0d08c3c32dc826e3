import { type Command, Option } from 'commander'
import { figure } from '../../base/figures.ts'
import { range } from '../../base/rows.ts'
import type { Table } from '../../data/table.ts'
import { recordsOf, tableToCsv, valueAt } from '../../data/write-csv.ts'
import { MOST_STEPS } from '../../predict/steps.ts'
import { predict } from '../../sweep/predict.ts'
import { collect, folderOption, jsonOption, trialOption, wholeNumber } from '../options.ts'
import { grid } from '../terminal/grid.ts'
import { print, printCsv, printJson, printNotice } from '../terminal/output.ts'

const MOST_ON_A_TERMINAL = 40

export default function (command: Command): void {
  command
    .argument('<name>', 'NAME for the sweep last run, NAME@N, or an exported .foldwise file')
    .option('--data <file>', 'the rows to predict')
    .addOption(trialOption())
    .option('--steps <n>', 'forecast this many bars ahead, with bounds', wholeNumber(1, MOST_STEPS))
    .option('--join <file>', 'in the place of the next file of data.join; repeatable', collect)
    .option('--news <file>', 'in the place of data.news')
    .addOption(folderOption())
    .option('--allow-code', 'let an exported model run its plug-ins')
    .addOption(
      new Option(
        '--format <format>',
        'how to print (default: table on a terminal, else csv)',
      ).choices(['table', 'csv', 'json']),
    )
    .addOption(jsonOption())
    .action(async (name: string) => {
      const { format, ...options } = command.optsWithGlobals()
      const { table, notes } = await predict(name, options)
      notes.forEach(printNotice)
      if (format === 'json') printJson(recordsOf(table))
      else if (format === 'table') printTable(table, 0)
      else if (format === 'csv' || !process.stdout.isTTY) await printCsv(tableToCsv(table))
      else printTable(table, Math.max(0, table.rows - MOST_ON_A_TERMINAL))
    })
}

function printTable({ columns, rows }: Table, skipped: number): void {
  const body = Array.from(range(skipped, rows), (row) =>
    columns.map((column) => {
      const value = valueAt(column, row)
      return typeof value === 'number' ? figure(value, 5) : String(value ?? '')
    }),
  )
  print(
    grid(
      columns.map(({ name }) => name),
      body,
    ),
  )
  if (skipped > 0)
    printNotice(`the last ${rows - skipped} of ${rows} rows; --format csv prints all`)
}
