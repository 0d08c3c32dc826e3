import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { globSync } from 'tinyglobby'
import { isStale } from './stale.ts'

const FLAGS = ['-O3', '--converge', '--noAssert', '--runtime', 'stub', '--enable', 'simd']
/** About vectors that one file exports to another. None crosses into JavaScript. */
const QUIET = ['--disableWarning', '112']

/** `--converge` says so if its last pass added a few bytes, which is no concern of the user's. */
const stderr = {
  write(text: string | Uint8Array): void {
    if (!String(text).startsWith('Last converge')) process.stderr.write(text)
  },
}

/** Compiles each `src/models/kernels/NAME/index.ts` to `dist/kernels/NAME.wasm`, with any `asconfig.json` beside it. */
export async function compileKernels(): Promise<void> {
  for (const entry of globSync('src/models/kernels/*/index.ts')) {
    const folder = dirname(entry)
    const output = `dist/kernels/${basename(folder)}.wasm`
    if (!isStale(output, [`${folder}/**`, 'src/models/kernels/*.ts'])) continue
    const config = `${folder}/asconfig.json`
    const own = existsSync(config) ? ['--config', config] : []
    const { main } = await import('assemblyscript/asc')
    const { error } = await main(
      [entry, '--outFile', output, '--use', 'abort=', ...FLAGS, ...QUIET, ...own],
      { stderr },
    )
    if (error) throw error
  }
}
