import { type Command, InvalidArgumentError, Option } from 'commander'
import { range } from '../../base/rows.ts'
import { correlateTable, type NamedPair, TRANSFORMS } from '../../correlate/table.ts'
import { type CsvValue, rowsToCsv } from '../../data/write-csv.ts'
import { data } from '../../sweep/data-file.ts'
import { collect, formatOption, jsonOption, setOption, wholeNumber } from '../options.ts'
import { grid } from '../terminal/grid.ts'
import { type Line, print, printCsv, printJsonList, printNotice } from '../terminal/output.ts'

const FIELDS = ['end', 'leader', 'follower', 'lag', 'correlation'] as const
const MAX_LAG = 100_000

export default function (command: Command): void {
  command
    .argument('<file>', 'a data file, or an experiment')
    .option('--window <rows>', 'the rows that a correlation spans (default: 64)', wholeNumber(3))
    .option('--step <rows>', 'from one window to the next (default: an eighth)', wholeNumber(1))
    .option('--threshold <r>', 'the least correlation to report (default: 0.95)', Number)
    .option(
      '--lags <list>',
      'by how many rows a stream may lead, such as 0-3,10 (default: 0)',
      lagList,
    )
    .option('--negative', 'also report correlations of minus the threshold or less')
    .option('--column <name>', 'compare these and not all numbers; repeatable', collect)
    .option('--time <column>', 'the column of times (default: the first)')
    .option('--entity <column>', 'the column that tells the series of a panel apart')
    .addOption(
      new Option('--transform <kind>', 'what to compare').choices(TRANSFORMS).default('level'),
    )
    .addOption(
      new Option('--method <method>', 'exact misses no pair; sketch is faster on many streams')
        .choices(['auto', 'sketch', 'exact'])
        .default('auto'),
    )
    .option('--seed <n>', "draws the sketches' random vectors (default: 1)", wholeNumber(0))
    .addOption(setOption('date_order=dmy'))
    .addOption(formatOption('table', 'csv', 'json'))
    .addOption(jsonOption())
    .action(async (file: string) => {
      const { set, format, json: _json, column: columns, ...options } = command.opts()
      const read = await data(file, { set })
      read.notes.forEach(printNotice)
      const { pairs, notes } = correlateTable(read.table, { ...options, columns })
      if (format === 'csv') await printCsv(rowsToCsv(FIELDS, csvRows(pairs)))
      else if (format === 'json') await printJsonList(pairs)
      else print(summary(pairs))
      notes.forEach(printNotice)
    })
}

function lagList(text: string): number[] {
  if (!/^\d+(-\d+)?(,\d+(-\d+)?)*$/.test(text)) {
    throw new InvalidArgumentError('It must be whole numbers and ranges, such as 0-3,10.')
  }
  return text.split(',').flatMap((part) => {
    const ends = part.split('-').map(wholeNumber(0, MAX_LAG))
    return [...range(Math.min(...ends), Math.max(...ends) + 1)]
  })
}

function* csvRows(pairs: Iterable<NamedPair>): Generator<CsvValue[]> {
  for (const pair of pairs) yield FIELDS.map((field) => pair[field])
}

/** One line for each pair and lag, the one found in most windows first. */
function summary(pairs: Iterable<NamedPair>): Line[] {
  const tallies = new Map<string, { latest: NamedPair; windows: number; sum: number }>()
  for (const pair of pairs) {
    const key = `${pair.lag}\0${pair.leader}\0${pair.follower}`
    const { windows = 0, sum = 0 } = tallies.get(key) ?? {}
    tallies.set(key, { latest: pair, windows: windows + 1, sum: sum + pair.correlation })
  }
  if (tallies.size === 0) return ['no pair reaches the threshold in any window']
  const rows = [...tallies.values()]
    .sort((a, b) => b.windows - a.windows || Math.abs(b.sum) - Math.abs(a.sum))
    .map(({ latest: { leader, follower, lag, end }, windows, sum }) =>
      [leader, follower, lag, windows, (sum / windows).toFixed(4), end].map(String),
    )
  return grid(['leader', 'follower', 'lag', 'windows', 'mean correlation', 'latest'], rows)
}
