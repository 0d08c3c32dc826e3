import type { Command } from 'commander'
import { DEFAULT_TEMPLATE, templates } from '../../experiment/examples.ts'
import { init } from '../../sweep/init.ts'
import { setOption } from '../options.ts'
import { print, printNotice } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('[template]', `one of ${templates().join(', ')} (default: ${DEFAULT_TEMPLATE})`)
    .option(
      '--from <file>',
      'write an experiment for your own data file, or a quoted pattern of files',
    )
    .option('--target <column>', 'the column of that file to predict')
    .addOption(setOption('date_order=dmy'))
    .option('--dir <folder>', 'where to write (default: here)')
    .action(async (template?: string) => {
      const file = await init({ ...command.opts(), template })
      print([`wrote ${file}; \`foldwise run\` on it starts the sweep`])
      const { from, target } = command.opts()
      if (from && !target) printNotice('its target is a guess: check it, or name one with --target')
    })
}
