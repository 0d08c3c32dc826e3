import type { Command } from 'commander'
import { cancel } from '../../sweep/cancel.ts'
import { SWEEP_NAME } from '../options.ts'
import { print } from '../terminal/output.ts'

export default function (command: Command): void {
  command.argument('<name>', SWEEP_NAME).action(async (name: string) => {
    const { sweep, state } = await cancel(name, command.optsWithGlobals())
    print([
      state === 'cancelled'
        ? `cancelled ${sweep}; its results are kept, and \`foldwise run\` continues it`
        : `${sweep} has ${state} already`,
    ])
  })
}
