import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build, type Plugin } from 'esbuild'
import { packageFile } from '../../src/base/package.ts'
import type { Call } from './calls/main.ts'

const PROGRAM = 'call.mjs'

const builtLibrary: Plugin = {
  name: 'built library',
  setup({ onResolve }): void {
    const path = pathToFileURL(packageFile('dist/index.js')).href
    onResolve({ filter: /\/src\/index\.ts$/ }, () => ({ path, external: true }))
  },
}

/** The arguments for Node.js to make `call` as a user would: in plain JavaScript, on the built library. */
export async function programOf(folder: string, call: Call, mostTimes = 1): Promise<string[]> {
  const outfile = join(folder, PROGRAM)
  if (!existsSync(outfile)) {
    const entryPoints = [packageFile('bench/speed/calls/main.ts')]
    await build({ entryPoints, outfile, bundle: true, format: 'esm', plugins: [builtLibrary] })
  }
  return [outfile, JSON.stringify(call), String(mostTimes)]
}
