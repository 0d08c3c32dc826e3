/** Calls that use a store. peers/call_optuna.py and call_mlflow.py have their like. */
import * as foldwise from '../../../src/index.ts'
import type { Clock } from './call.ts'

const LIBRARY = { ...foldwise }

type Library = typeof LIBRARY

/** The name of a function of the library, and its arguments. */
export type StoreCall = {
  [Name in keyof Library]: Library[Name] extends (...args: infer Args) => Promise<unknown>
    ? [Name, ...Args]
    : never
}[keyof Library]

/** The store is started before the clock is, as a peer's is opened. */
export async function onStore(clock: Clock, ...[name, ...args]: StoreCall): Promise<void> {
  await foldwise.list()
  await clock(() => Reflect.apply(LIBRARY[name], undefined, args))
}

/** Gives the last trial's value. */
export async function leaderboard(
  clock: Clock,
  name: string,
  query: foldwise.RankingQuery,
): Promise<number | null | undefined> {
  await foldwise.list()
  return (await clock(() => foldwise.leaderboard(name, query))).trials.at(-1)?.value
}

export async function restore(clock: Clock, path: string): Promise<number> {
  return (await clock(() => foldwise.restore(path))).trial
}

export function run(
  clock: Clock,
  file: string,
  options: foldwise.RunOptions,
): Promise<foldwise.SweepSummary> {
  return clock(() => foldwise.run(file, options))
}

/** Times a run from its last trial on: the refits, the verdict and the winner's artifacts. */
export async function conclude(clock: Clock, file: string): Promise<void> {
  let concluded: Promise<unknown> | undefined
  const running: Promise<foldwise.SweepSummary> = foldwise.run(file, {
    onProgress({ done, total }) {
      if (done === total) concluded ??= clock(() => running)
    },
  })
  const { verdict } = await running
  if (!concluded || !verdict?.interval) throw new Error('the run reached no verdict')
  await concluded
}

export async function dashboard(clock: Clock): Promise<void> {
  await foldwise.list()
  await (await clock(() => foldwise.dashboard({ port: 0 }))).close()
}
