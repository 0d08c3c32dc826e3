import type { Command } from 'commander'
import { annotate } from '../../sweep/queries.ts'
import { collect, SWEEP_NAME } from '../options.ts'
import { entryGrid } from '../terminal/entries.ts'
import { print } from '../terminal/output.ts'

export default function (command: Command): void {
  command
    .argument('<name>', SWEEP_NAME)
    .option('--tag <tag>', 'add a tag; repeatable', collect)
    .option('--untag <tag>', 'remove a tag; repeatable', collect)
    .option('--note <text>', 'replace the note; empty text removes it')
    .action(async (name: string) => {
      const { store, tag, untag, note } = command.optsWithGlobals()
      print(entryGrid([await annotate(name, { store, addTags: tag, removeTags: untag, note })]))
    })
}
