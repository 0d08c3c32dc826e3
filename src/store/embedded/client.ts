import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { connect, Socket } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../../base/input-error.ts'
import { packageFile } from '../../base/package.ts'
import { NoStoreError, newerStore, StoreError, toStoreError } from '../errors.ts'
import {
  ALREADY_OWNED,
  DATA_FOLDER,
  faultCode,
  LOCK_FILE,
  ownerAddress,
  refuseNewerFolder,
} from './layout.ts'
import { SSL_REQUEST } from './protocol.ts'

/** How long the lock may be held by an owner that does not listen, as while it shuts down. */
const PATIENCE_MS = 15_000
const PAUSE_MS = 100

/** Makes sure that the folder and its lock file exist. */
export function prepareFolder(folder: string, create: boolean): void {
  refuseNewerFolder(folder)
  if (!create && !existsSync(join(folder, DATA_FOLDER))) throw new NoStoreError(folder)
  try {
    const isNew = mkdirSync(folder, { recursive: true }) !== undefined
    if (isNew) writeFileSync(join(folder, '.gitignore'), '*\n')
    appendFileSync(join(folder, LOCK_FILE), '')
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (code === 'ENOSPC') throw toStoreError(error as Error, folder)
    const cause = code === 'EEXIST' ? 'it is a file' : message
    throw new InputError(`cannot keep a store in ${folder}: ${cause}; name another with --store`)
  }
}

/** A socket for `pg` that leads to an owner, whatever host `pg` asks it for. */
export function ownerSocket(address: Promise<string>): Socket {
  const socket = new Socket()
  const connectTo = socket.connect.bind(socket)
  socket.connect = () => {
    address.then(
      (path) => connectTo({ path }),
      (error) => socket.destroy(error),
    )
    return socket
  }
  return socket
}

/** The address of an owner that is ready, which is started if there is none. */
export async function reachOwner(folder: string): Promise<string> {
  const deadline = performance.now() + PATIENCE_MS
  for (;;) {
    const lock = statSync(join(folder, LOCK_FILE), { bigint: true, throwIfNoEntry: false })
    if (!lock) throw new StoreError(`the store at ${folder} was removed while in use`, false)
    const address = ownerAddress(lock)
    if (await answers(address)) return address
    refuseNewerFolder(folder)
    const outcome = await startOwner(folder)
    if (outcome === 'ready') return address
    if (performance.now() > deadline) {
      const cause =
        outcome === 'owned'
          ? 'another user, container or machine has it open; share a Postgres server instead'
          : 'its process is killed whenever it starts, perhaps for lack of memory'
      throw new StoreError(`cannot reach the store at ${folder}: ${cause}`, false)
    }
    await sleep(PAUSE_MS)
  }
}

/** An owner that answers is past starting, and waits a while for the real connection. */
function answers(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = connect(address)
    probe.once('data', () => {
      resolve(true)
      probe.destroy()
    })
    probe.on('error', () => {}).once('close', () => resolve(false))
    probe.write(SSL_REQUEST)
  })
}

async function startOwner(folder: string): Promise<'ready' | 'owned' | 'killed'> {
  // Detached, so that Ctrl-C reaches the coordinator alone, which still has results to write.
  const owner = spawn(process.execPath, [packageFile('dist/embedded-server.js'), folder], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    // It makes no TLS connection, and reading extra certificates would delay it by 40 ms.
    env: { ...process.env, NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: undefined },
  })
  let complaint = ''
  owner.stderr.on('data', (text) => {
    complaint += text
  })
  const exit = await Promise.race([once(owner.stdout, 'data').then(() => {}), once(owner, 'close')])
  owner.stdout.destroy()
  owner.stderr.destroy()
  owner.unref()
  if (exit === undefined) return 'ready'
  if (exit[0] === ALREADY_OWNED) return 'owned'
  if (exit[0] === null) return 'killed'
  if (complaint.includes('incompatible with server')) throw newerStore()
  throw toStoreError(Object.assign(new Error(complaint), { code: faultCode(complaint) }), folder)
}
