import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { ExportOptions } from '../../src/index.ts'
import type { Called } from './calls/call.ts'
import type { Call } from './calls/main.ts'
import type { Bench, Row } from './case.ts'
import { callLibrary, foldwise, SWEEP, storeClosed } from './foldwise.ts'
import { inSeconds, versus } from './rows.ts'

/** Each is a script in peers/, and how it is to work. */
const PEERS = {
  pandas: ['call_pandas'],
  pyarrow: ['call_pandas'],
  NumPy: ['call_pandas'],
  XGBoost: ['call_xgboost'],
  Optuna: ['call_optuna', 'memory'],
  'Optuna on SQLite': ['call_optuna', 'sqlite'],
  'Optuna on a journal file': ['call_optuna', 'journal'],
  MLflow: ['call_mlflow'],
} as const

const TARGET = 2
/** A quick call is made again, since the first also loads and compiles code. The fastest counts. */
const MOST_TIMES = 5
/** Features and predictions have 32 bits. */
const TOLERANCE = 1e-5

export type Peer = keyof typeof PEERS

interface PeerCalled extends Called {
  /** The seconds of its process that went into making the call again. */
  readonly repeating: number
}

/** One thing that a user asks for, through each interface that offers it. */
export interface Operation {
  readonly work: string
  /** The words after `foldwise`. */
  readonly command?: readonly string[]
  /** A function in calls/. Peers have one of the same name and arguments. */
  readonly call: Call
  readonly peers?: readonly Peer[]
  /** Runs before each of our timings, for an operation that cannot be done twice. */
  reset?(): unknown
}

export async function timeOperations(
  bench: Bench,
  operations: readonly Operation[],
): Promise<Row[]> {
  const rows: Row[] = []
  for (const operation of operations) rows.push(...(await timeOperation(bench, operation)))
  return rows
}

/** A `reset` for an operation that writes `path`, in the case's folder. */
export function removing({ folder }: Bench, path: string): () => void {
  return () => rmSync(join(folder, path), { recursive: true, force: true })
}

export function exporting(
  bench: Bench,
  format: Required<ExportOptions>['format'],
  out: string,
): Operation {
  return {
    work: `exporting the winner as \`${format}\``,
    command: ['export', SWEEP, '--format', format, '--out', out],
    call: ['onStore', 'exportTrial', SWEEP, { format, out }],
    reset: removing(bench, out),
  }
}

/** A peer's script and its arguments, for a call in the case's folder. */
export function peerCall(
  { folder }: Bench,
  peer: Peer,
  call: readonly unknown[],
  mostTimes = 1,
): [string, ...string[]] {
  const [script, ...options] = PEERS[peer]
  return [script, folder, JSON.stringify(call), String(mostTimes), ...options]
}

/** A call is set against the peers' calls, and a command against their whole processes. */
async function timeOperation(bench: Bench, operation: Operation): Promise<Row[]> {
  const { work, command, call, peers = [], reset } = operation
  const mostTimes = reset ? 1 : MOST_TIMES
  await reset?.()
  const { times, answer } = await callLibrary(bench.folder, call, mostTimes)
  const calls = []
  const processes = []
  for (const name of peers) {
    const script = peerCall(bench, name, call, mostTimes)
    const run = await bench.timePeer<PeerCalled>(`${name}: ${work}`, ...script)
    checkAnswer(`${work}: ${name}`, answer, run.answer.answer)
    calls.push({ ...run, name, seconds: Math.min(...run.answer.times) })
    processes.push({ ...run, name, seconds: run.seconds - run.answer.repeating })
  }
  const check = [
    times.length > 1 && `our first call took ${inSeconds(times[0])}`,
    peers.length > 0 && answer && `each gives ${Number(answer.toPrecision(6))}`,
  ]
  const library = {
    work: `${work}; library`,
    ...compared(Math.min(...times), calls),
    check: check.filter(Boolean).join('; '),
  }
  if (!command) return [library]

  await reset?.()
  // A peer's process opens its store, so ours must start its own.
  if (peers.length > 0) await storeClosed(bench.folder)
  const { seconds } = await foldwise(bench.folder, command)
  return [library, { work: `${work}; command`, ...compared(seconds, processes) }]
}

function compared(seconds: number, peers: Parameters<typeof versus>[1]): Omit<Row, 'work'> {
  return peers.length > 0 ? versus(seconds, peers, TARGET) : { ours: inSeconds(seconds) }
}

function checkAnswer(who: string, ours = 0, theirs = 0): void {
  if (Math.abs(ours - theirs) <= TOLERANCE * Math.abs(ours)) return
  throw new Error(`${who} gives ${theirs}, and we give ${ours}`)
}
