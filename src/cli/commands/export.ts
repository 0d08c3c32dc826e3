import type { Command } from 'commander'
import { EXPORT_FORMATS, exportTrial } from '../../sweep/export.ts'
import { folderOption, formatOption, SWEEP_NAME, trialOption } from '../options.ts'
import { print } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('<name>', SWEEP_NAME)
    .requiredOption(
      '--out <path>',
      'the file to write, such as best.foldwise; for artifacts, a folder',
    )
    .addOption(formatOption(...EXPORT_FORMATS))
    .addOption(trialOption())
    .addOption(folderOption())
    .action(async (name: string) => {
      const paths = await exportTrial(name, command.optsWithGlobals())
      print(
        paths.length > 0 ? paths.map((path) => `wrote ${path}`) : ['the trial has no artifacts'],
      )
    })
}
