import { stat } from 'node:fs/promises'
import { InputError } from '../base/input-error.ts'

/** Faults in the path that was given, unlike a full or failing disk. */
const CAUSES = new Map([
  ['EISDIR', 'it is a folder'],
  ['EEXIST', 'a file stands where a folder is needed'],
  ['ENOTDIR', 'a file stands where a folder is needed'],
  ['EACCES', 'you lack the permission'],
  ['EROFS', 'it is read-only'],
  ['ENAMETOOLONG', 'the name is too long'],
])

/** Runs `write`, and reports a path that cannot be written as bad input. */
export async function writingTo<Result>(
  path: string,
  write: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await write()
  } catch (error) {
    const cause = CAUSES.get((error as NodeJS.ErrnoException).code ?? '')
    throw cause ? new InputError(`cannot write to ${path}: ${cause}; choose another path`) : error
  }
}

/** An output replaces only an earlier one of its kind: by a slip, `path` could be the user's data. */
export async function keepOtherFiles(
  path: string,
  kind: string,
  isOfKind: (path: string) => Promise<boolean>,
): Promise<void> {
  const stats = await stat(path).catch(() => undefined)
  if (!stats?.isFile() || stats.size === 0 || (await isOfKind(path))) return
  throw new InputError(`${path} exists already, and is no ${kind}; choose another name`)
}
