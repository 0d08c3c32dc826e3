import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Writes a sum of three squares, and gives an experiment on it: trials that cost next to nothing. */
export function bowl(folder: string, search: object): Record<string, unknown> {
  writeFileSync(join(folder, 'bowl.mjs'), 'export default ({ x, y, z }) => x * x + y * y + z * z\n')
  return {
    code: { module: 'bowl.mjs' },
    params: Object.fromEntries(['x', 'y', 'z'].map((name) => [name, { float: [-5, 5] }])),
    objective: { minimize: 'loss' },
    search,
  }
}
