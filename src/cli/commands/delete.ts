import type { Command } from 'commander'
import { countEnded } from '../../store/sweeps/sweep.ts'
import { remove } from '../../sweep/cancel.ts'
import { SWEEP_NAME } from '../options.ts'
import { print } from '../terminal/output.ts'

export default function (command: Command): void {
  command.argument('<name>', SWEEP_NAME).action(async (name: string) => {
    const { sweep, trials } = await remove(name, command.optsWithGlobals())
    print([`deleted ${sweep} (trials: ${countEnded(trials)})`])
  })
}
