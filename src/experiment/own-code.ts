import { readFileSync, statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { sha256 } from '../base/hash.ts'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { packageFile } from '../base/package.ts'

/** The default export of a TypeScript or JavaScript module of the user's. */
export async function importOwn<Export>(file: string, key: KeyPath): Promise<Export> {
  const { createJiti } = await import('jiti')
  const jiti = createJiti(file, {
    // The module gets the Foldwise that runs it, even where that was installed globally.
    alias: { foldwise: packageFile('dist/index.js') },
    // A worker outlives edits to the module. No transpiled copy goes to a shared folder.
    moduleCache: false,
    fsCache: false,
  })
  try {
    return await jiti.import<Export>(file, { default: true })
  } catch (error) {
    const [cause] = (error as Error).message.split('\n')
    const remedy = /^Cannot find module '[^./]/.test(cause) ? '; install it with npm' : ''
    throw new InputError(`cannot load ${file}: ${cause}${remedy}`, key)
  }
}

/** The modules, and every file of the user's that they import, directly or not. */
export async function withImports(
  modules: readonly string[],
  folder: string,
  key: KeyPath,
): Promise<string[]> {
  if (modules.length === 0) return []
  const { build } = await import('esbuild')
  try {
    const { metafile } = await build({
      absWorkingDir: folder,
      entryPoints: modules.map((module) => resolve(folder, module)),
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      outdir: 'unused',
      write: false,
      metafile: true,
      logLevel: 'silent',
    })
    return Object.keys(metafile.inputs)
  } catch (error) {
    throw new InputError((error as Error).message.split('\n')[1] ?? String(error), key)
  }
}

/** A command's argument such as `--data=train.csv`, in two. Any other is all `value`. */
export function splitOption(argument: string): { option: string; value: string } {
  const [option] = /^[\w.+-]+=|^/.exec(argument) as RegExpExecArray
  return { option, value: argument.slice(option.length) }
}

/** The hash of each of `paths` that is a file, by its path from `folder`. */
export function hashSources(paths: readonly string[], folder: string): Record<string, string> {
  const files = paths.map((path) => resolve(folder, path)).filter(isFile)
  return Object.fromEntries(
    files
      .sort()
      .map((file) => [relative(folder, file).replaceAll('\\', '/'), sha256(readFileSync(file))]),
  )
}

/** Throws unless `folder` holds the very code that a sweep was run with. */
export function checkSources(sources: Readonly<Record<string, string>>, folder: string): void {
  const present = hashSources(Object.keys(sources), folder)
  const path = Object.keys(sources).find((path) => present[path] !== sources[path])
  if (path === undefined) return
  const fault = present[path] ? 'differs from the file that the sweep was run with' : 'is missing'
  throw new InputError(`${resolve(folder, path)} ${fault}`)
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    // A command's argument need not be a path at all.
    return false
  }
}
