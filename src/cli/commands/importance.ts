import type { Command } from 'commander'
import { importance } from '../../sweep/importance.ts'
import { formatOption, jsonOption, SWEEP_NAME } from '../options.ts'
import { grid } from '../terminal/grid.ts'
import { print, printJson } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('<name>', SWEEP_NAME)
    .addOption(formatOption('table', 'json'))
    .addOption(jsonOption())
    .action(async (name: string) => {
      const { format, store } = command.optsWithGlobals()
      const shares = await importance(name, { store })
      if (format === 'json') return printJson(shares)
      if (shares.every(({ importance }) => importance === 0))
        return print(['with these trials, no effect is larger than chance would give'])
      const rows = shares.map(({ name, importance }) => [name, importance.toFixed(2)])
      print(grid(['parameter', 'importance'], rows))
    })
}
