import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import type { Template } from '../../experiment/template.ts'
import { type Command, filledCommand } from './placeholders.ts'
import type { TrialContext } from './problem.ts'
import { printedScores } from './scores.ts'

interface Invocation {
  readonly params: Template
  readonly context: TrialContext
  readonly folder: string
  readonly signal?: AbortSignal
}

const KEPT_CHARACTERS = 65_536
const START_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such program; a script needs its interpreter before it, or ./',
  EACCES: 'it is not executable; put its interpreter before it',
}

/** Runs the command with no shell, and gives the scores that it printed. */
export async function runCommand(command: Command, invocation: Invocation): Promise<unknown> {
  const { params, context, folder, signal } = invocation
  signal?.throwIfAborted()
  const [program, ...words] = filledCommand(command, params)
  // The addresses of the store and the queue may hold passwords, and its output may be stored.
  const { FOLDWISE_STORE: _store, FOLDWISE_QUEUE: _queue, ...inherited } = process.env
  const child = spawn(program, words, {
    cwd: folder,
    // A process group of its own, which can be ended as a whole.
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...inherited,
      FOLDWISE_PARAMS: JSON.stringify(params),
      FOLDWISE_TRIAL: String(context.trial),
      FOLDWISE_SEED: String(context.seed),
      FOLDWISE_ARTIFACTS: context.artifacts,
    },
  })
  const [output, errors] = [tailOf(child.stdout), tailOf(child.stderr)]
  const stop = (): Promise<void> => killTree(child.pid as number)
  signal?.addEventListener('abort', stop)
  // What it left running would hold the pipes open, and pile up over the trials.
  child.once('exit', () => kill(-(child.pid as number)))
  try {
    const [code, killer] = await once(child, 'close').catch(({ code, message }) => {
      throw new Error(`cannot start ${program}: ${START_FAULTS[code] ?? message}`)
    })
    signal?.throwIfAborted()
    if (code === 0) return printedScores(output(), program)
    const said = errors().trim().split('\n').slice(-5).join('\n').slice(-1000)
    throw new Error(`${program} ended with ${killer ?? `exit code ${code}`}${said && `: ${said}`}`)
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

function tailOf(stream: Readable): () => string {
  let text = ''
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    text = (text + chunk).slice(-KEPT_CHARACTERS)
  })
  return () => text
}

/** Ends the process's group, and those of its descendants that have left the group. */
async function killTree(pid: number): Promise<void> {
  const { default: pidtree } = await import('pidtree')
  const tree = await pidtree(pid, { root: true }).catch(() => [pid])
  for (const target of [-pid, ...tree]) kill(target)
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended already.
  }
}
