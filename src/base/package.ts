import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const load = createRequire(import.meta.url)

export const version: string = load('foldwise/package.json').version

/** Whether a version may have features that this one lacks. A patch adds none. */
export function isLaterRelease(other: string): boolean {
  const [theirs, ours] = [other, version].map((text) => text.split('.').map(Number))
  return (theirs[0] - ours[0] || theirs[1] - ours[1]) > 0
}

/** The absolute path of a file that ships with Foldwise, such as `dist/kernels/trees.wasm`. */
export function packageFile(path: string): string {
  return join(dirname(load.resolve('foldwise/package.json')), path)
}
