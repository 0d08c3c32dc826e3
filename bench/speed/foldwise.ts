import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { tryLock } from 'fs-native-extensions'
import { stringify } from 'yaml'
import { packageFile } from '../../src/base/package.ts'
import { LOCK_FILE } from '../../src/store/embedded/layout.ts'
import type { RankedTrial } from '../../src/sweep/ranking.ts'
import type { SweepSummary } from '../../src/sweep/summary.ts'
import type { Called } from './calls/call.ts'
import type { Call } from './calls/main.ts'
import type { Bench } from './case.ts'
import { type CommandOptions, type Timed, timeCommand } from './command.ts'
import { programOf } from './library.ts'

/** The sections of an experiment file. */
export type Sections = Readonly<Record<string, unknown>>

export interface Swept extends SweepSummary {
  readonly seconds: number
}

export const EXPERIMENT = 'experiment.yaml'
export const SWEEP = 'bench'
export const CLI = packageFile('dist/cli.js')

const STORE = '.foldwise'

/** Runs the built command in `folder`. */
export function foldwise(
  folder: string,
  args: readonly string[],
  onStart?: CommandOptions['onStart'],
): Promise<Timed> {
  return node(folder, [CLI, ...args], onStart)
}

/** Makes a call of the built library, in a process of its own in `folder`. */
export async function callLibrary(folder: string, call: Call, mostTimes: number): Promise<Called> {
  return JSON.parse((await node(folder, await programOf(folder, call, mostTimes))).stdout)
}

function node(
  folder: string,
  args: readonly string[],
  onStart?: CommandOptions['onStart'],
): Promise<Timed> {
  return timeCommand([process.execPath, ...args], { ...inFolder(folder), onStart })
}

/** Puts a process on the folder's own store and on local threads. */
export function inFolder(folder: string): Pick<CommandOptions, 'cwd' | 'env'> {
  return { cwd: folder, env: { ...process.env, FOLDWISE_STORE: STORE, FOLDWISE_QUEUE: undefined } }
}

/** Times `foldwise run`, or the library's `run`, with no store yet, so that the store's first start counts. */
export async function sweep(
  { folder, library }: Pick<Bench, 'folder' | 'library'>,
  sections: Sections,
  { onStart, workers }: Pick<CommandOptions, 'onStart'> & { readonly workers?: number } = {},
): Promise<Swept> {
  await removeStore(folder)
  writeExperiment(folder, sections)
  const args = library
    ? await programOf(folder, ['run', EXPERIMENT, { workers }])
    : [CLI, 'run', EXPERIMENT, '--json', ...(workers ? ['--workers', String(workers)] : [])]
  const { seconds, stdout } = await node(folder, args, onStart)
  const summary: SweepSummary = library ? JSON.parse(stdout).answer : JSON.parse(stdout)
  if (summary.trials.failed > 0) throw new Error(`${summary.trials.failed} trials failed`)
  return { ...summary, seconds }
}

export function writeExperiment(folder: string, sections: Sections): void {
  writeFileSync(join(folder, EXPERIMENT), stringify({ ...sections, name: SWEEP }))
}

/** In the order in which they were proposed. */
export async function trialsOf(folder: string): Promise<RankedTrial[]> {
  const { stdout } = await foldwise(folder, ['leaderboard', SWEEP, '--all', '--json'])
  return (JSON.parse(stdout) as RankedTrial[]).sort((a, b) => a.number - b.number)
}

/** It holds the id of the store's process. */
export function lockFileOf(folder: string): string {
  return join(folder, STORE, LOCK_FILE)
}

/** The store's process outlives a command by a moment, and must not run into the next timing. */
export async function storeClosed(folder: string): Promise<void> {
  if (!existsSync(lockFileOf(folder))) return
  const lock = openSync(lockFileOf(folder), 'r+')
  while (!tryLock(lock)) await setTimeout(50)
  closeSync(lock)
}

export async function removeStore(folder: string): Promise<void> {
  await storeClosed(folder)
  rmSync(join(folder, STORE), { recursive: true, force: true })
}
