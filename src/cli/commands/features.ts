import type { Command } from 'commander'
import { tableToCsv } from '../../data/write-csv.ts'
import { features } from '../../sweep/features.ts'
import { formatOption, setOption } from '../options.ts'
import { printCsv } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('<file>', 'the experiment')
    .addOption(setOption('features.moves.count=3'))
    .addOption(formatOption('csv'))
    .action(async (file: string) => printCsv(tableToCsv(await features(file, command.opts()))))
}
