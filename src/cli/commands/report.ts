import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Command } from 'commander'
import { hasMark } from '../../data/read/file.ts'
import { MOST_STEPS } from '../../predict/steps.ts'
import { keepOtherFiles, writingTo } from '../../sweep/writing.ts'
import { report } from '../../web/report.ts'
import { SWEEP_NAME, wholeNumber } from '../options.ts'
import { printNotice } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('<name>', SWEEP_NAME)
    .requiredOption('--out <file>', 'the HTML file to write')
    .option(
      '--steps <n>',
      "how far the winner's forecast goes (default: 20, where one is possible); 0 for none",
      wholeNumber(0, MOST_STEPS),
    )
    .action(async (name: string) => {
      const { out, ...options } = command.optsWithGlobals()
      await keepOtherFiles(out, 'web page', (path) => hasMark(path, '<!doctype html>'))
      const html = await report(name, options)
      await writingTo(out, async () => {
        await mkdir(dirname(out), { recursive: true })
        await writeFile(out, html)
      })
      printNotice(`wrote ${out}`)
    })
}
