/**
 * The owner of an embedded store: the one process that has its folder open, and serves it to all
 * commands over a private socket. It prints a line when it is ready, and exits when left alone.
 */
import {
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { setFlagsFromString } from 'node:v8'
import { tryLock } from 'fs-native-extensions'
import {
  ALREADY_OWNED,
  DATA_FOLDER,
  FOLDER_FORMAT,
  FORMAT_FILE,
  faultCode,
  LOCK_FILE,
  ownerAddress,
} from './layout.ts'
import { fatalMessage } from './protocol.ts'
import { SharedSession } from './session.ts'
import { TEMPLATE, unpackFolder } from './template.ts'

/** Long enough for the next command of a script to find the owner still there. */
const IDLE_MS = 2000
const MAINTENANCE_MS = 30_000

const clients = new Set<Socket>()
let idle: NodeJS.Timeout | undefined

/** Tells whoever listens, and leaves it to the next owner to recover from the log. */
function die(cause: string): never {
  const farewell = fatalMessage(faultCode(cause), cause)
  for (const client of clients) client.write(farewell)
  process.stderr.write(cause)
  process.exit(1)
}

process.on('uncaughtException', (error) => die(error.message))
// The command that started the owner may be gone by the time there is something to tell it.
for (const pipe of [process.stdout, process.stderr]) pipe.on('error', () => {})

// Optimising Postgres's code takes more processor time from training than it ever gives back.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up --wasm-lazy-validation')
// Large writes set off many collections of a small heap, which on Node.js 20 cost less in one go.
if (process.versions.v8.startsWith('11.')) {
  setFlagsFromString('--no-incremental-marking --no-parallel-scavenge')
}

process.chdir(process.argv[2])
// The system frees this lock when the process ends, however it ends.
const lock = openSync(LOCK_FILE, 'r+')
if (!tryLock(lock)) process.exit(ALREADY_OWNED)
// For people who wonder who has the store open.
writeSync(lock, `${process.pid}\n`.padStart(12), 0)

// Listening comes first, so that other commands wait here instead of starting owners of their own.
const address = ownerAddress(fstatSync(lock, { bigint: true }))
if (process.platform !== 'win32') rmSync(address, { force: true })
const server = createServer((client) => {
  clients.add(client)
  client.on('error', () => {})
  client.once('close', () => {
    clients.delete(client)
    idle?.refresh()
  })
  started.then((session) => session.serve(client))
}).listen(address)

const started = start()

async function start(): Promise<SharedSession> {
  if (!existsSync(FORMAT_FILE)) writeFileSync(FORMAT_FILE, `${FOLDER_FORMAT}\n`)
  const [{ startEngine }] = await Promise.all([
    import('./engine.ts'),
    existsSync(DATA_FOLDER) || unpackFolder(readFileSync(TEMPLATE), DATA_FOLDER),
  ])
  process.chdir(DATA_FOLDER)
  // Postgres's own lock means nothing here, and a half-written one would keep it from starting.
  rmSync('postmaster.pid', { force: true })
  const engine = await startEngine(die)
  const session = new SharedSession(engine)
  setInterval(() => session.maintain(), MAINTENANCE_MS)
  idle = setTimeout(async () => {
    if (clients.size > 0) return
    server.close()
    await engine.close()
    process.exit(0)
  }, IDLE_MS)
  process.stdout.write('ready\n')
  return session
}
