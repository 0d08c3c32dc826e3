import { fileURLToPath } from 'node:url'
import { PYTHON } from '../python.ts'
import { timeCommand } from './command.ts'

export interface PeerRun<Answer = unknown> {
  readonly name: string
  readonly seconds: number
  /** The JSON that the script printed. */
  readonly answer: Answer
  /** Set if the time was not taken now, to when it was. */
  readonly recorded?: string
}

/** MLflow pins many packages, so it may need an environment of its own. */
const MLFLOW_PYTHON = process.env.FOLDWISE_MLFLOW_PYTHON ?? PYTHON

const HOW_TO_GET = `${PYTHON} lacks some of the peers. To get them:

  python3 -m venv bench/.peers
  bench/.peers/bin/pip install -r bench/speed/peers/requirements.txt
  export FOLDWISE_PYTHON=$PWD/bench/.peers/bin/python
`

/** Runs a script in peers/ as a whole command. */
export async function runPeer<Answer>(
  script: string,
  ...args: string[]
): Promise<Omit<PeerRun<Answer>, 'name'>> {
  const path = fileURLToPath(new URL(`peers/${script}.py`, import.meta.url))
  // Left to itself, OpenBLAS picks the best kernels for this processor.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined }
  const python = script.endsWith('mlflow') ? MLFLOW_PYTHON : PYTHON
  const { seconds, stdout } = await timeCommand([python, path, ...args], { env })
  return { seconds, answer: JSON.parse(stdout) }
}

/** Imports every peer, which also brings its files into the system's cache. */
export async function peerVersions(): Promise<Record<string, string>> {
  try {
    return (await runPeer<Record<string, string>>('versions')).answer
  } catch (error) {
    throw new Error(`${HOW_TO_GET}\n${(error as Error).message}`)
  }
}
