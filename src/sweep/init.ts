import { join } from 'node:path'
import { InputError } from '../base/input-error.ts'
import { starterExperiment } from '../data/starter.ts'
import { DEFAULT_TEMPLATE, writeExample, writeExperiment } from '../experiment/examples.ts'
import type { FileOptions } from './check.ts'
import { dataFileOptions } from './data-file.ts'
import { writingTo } from './writing.ts'

export interface InitOptions extends FileOptions {
  /** The example to copy. */
  readonly template?: string
  /** A data file of your own, or a pattern of them, to write an experiment for. `set` says how to read it. */
  readonly from?: string
  /** The column of that file to predict. */
  readonly target?: string
  /** Where to write; by default, the current folder. */
  readonly dir?: string
}

/** Writes a runnable experiment, and gives its path. It replaces no file of the user's. */
export async function init({
  template,
  from,
  target,
  set,
  dir = '.',
}: InitOptions = {}): Promise<string> {
  if (from === undefined) {
    if (target || set)
      throw new InputError('--target and --set describe your own file; add --from FILE')
    return writingTo(dir, () => writeExample(template ?? DEFAULT_TEMPLATE, dir))
  }
  if (template) throw new InputError('give either a template or --from, not both')
  const { name, text } = await starterExperiment(from, {
    dir,
    target,
    options: dataFileOptions(set),
  })
  return writingTo(dir, () => writeExperiment(join(dir, `${name}.yaml`), text))
}
