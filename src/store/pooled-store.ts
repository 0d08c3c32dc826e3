import pg from 'pg'
import { sha256 } from '../base/hash.ts'
import { version } from '../base/package.ts'
import { isBroken, isPassing, toStoreError } from './errors.ts'
import type { PrismaClient } from './generated/client.ts'
import type { Query, Store } from './store.ts'

const ATTEMPTS = 3
/** Transactions migrate, delete and restore, where one statement may rightly take long. */
const LONG_STATEMENT_MS = 3_600_000

/**
 * Prisma misreads times in any zone but UTC. Compiling our queries costs more than it saves. And
 * the planner takes a sweep that it has no statistics on for tiny, so with bitmap scans it would
 * sort all of its trials to find the best few.
 */
const SESSION = `SET timezone = 'UTC'; SET datestyle = 'ISO'; SET extra_float_digits = 1;
  SET default_transaction_isolation = 'read committed'; SET jit = off; SET enable_bitmapscan = off`

/** A prepared statement's plan may be made while a table is tiny, and is kept as it grows. */
const EMBEDDED_SESSION = `${SESSION}; SET enable_seqscan = off`

/** A store behind a pool of connections, which Prisma and raw SQL share. */
export class PooledStore implements Store {
  readonly #pool: pg.Pool
  #prisma: Promise<PrismaClient> | undefined
  #closed: Promise<void> | undefined

  constructor(
    readonly label: string,
    readonly embedded: boolean,
    config: pg.PoolConfig,
  ) {
    this.#pool = new pg.Pool({
      ...config,
      allowExitOnIdle: true,
      onConnect: (client) => client.query(embedded ? EMBEDDED_SESSION : SESSION),
    })
    // A broken connection leaves the pool, and fails its query if it has one. Nothing more is needed.
    this.#pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  }

  /** Loads Prisma's query compiler, which needs no connection. */
  warmUp(): Promise<void> {
    return this.prisma((prisma) => prisma.$connect())
  }

  readonly query: Query = (text, values) =>
    this.#attempt(ATTEMPTS, async () => (await this.#pool.query(text, values)).rows)

  /** A server plans quickly, and by statistics that change, so it is left to plan each time. */
  readonly prepared: Query = (text, values) => {
    const name = this.embedded ? statementName(text) : undefined
    return this.#attempt(
      ATTEMPTS,
      async () => (await this.#pool.query({ name, text, values })).rows,
    )
  }

  /** Prisma is started on first use, since that takes longer than most reads do. */
  async prisma<Result>(work: (prisma: PrismaClient) => Promise<Result>): Promise<Result> {
    this.#prisma ??= startPrisma(this.#pool)
    const prisma = await this.#prisma
    return this.#attempt(ATTEMPTS, () => work(prisma))
  }

  async transaction<Result>(
    work: (query: Query) => Promise<Result>,
    { repeatable = true } = {},
  ): Promise<Result> {
    for (let attempt = repeatable ? 1 : ATTEMPTS; ; attempt++) {
      const client = await this.#attempt(ATTEMPTS, () => this.#pool.connect())
      const query: Query = (text, values) => {
        const statement = { text, values, query_timeout: LONG_STATEMENT_MS }
        return this.#attempt(1, async () => (await client.query(statement)).rows)
      }
      try {
        await this.#attempt(1, () => client.query(this.embedded ? 'BEGIN' : BEGIN_ON_SERVER))
        const result = await work(query)
        await query('COMMIT')
        client.release()
        return result
      } catch (error) {
        // Closing the connection rolls back, whatever state it is in.
        client.release(true)
        if (attempt === ATTEMPTS || !isPassing(error)) throw error
      }
    }
  }

  close(): Promise<void> {
    this.#closed ??= Promise.resolve(this.#prisma)
      .then((prisma) => prisma?.$disconnect())
      .then(() => this.#pool.end())
    return this.#closed
  }

  async #attempt<Result>(attempts: number, work: () => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work()
      } catch (error) {
        const cause = driverError(error as Error)
        const fault = toStoreError(cause, this.label)
        // An embedded store's outage ends when we connect again, because that starts a new owner.
        const worthRetrying = this.embedded ? isPassing(fault) : isBroken(cause)
        if (attempt === attempts || !worthRetrying) throw fault
      }
    }
  }
}

async function startPrisma(pool: pg.Pool): Promise<PrismaClient> {
  const [{ PrismaPg }, { PrismaClient }] = await Promise.all([
    import('@prisma/adapter-pg'),
    import('./generated/client.ts'),
  ])
  return new PrismaClient({ adapter: new PrismaPg(pool) })
}

/** Clients of two releases may share an owner. Postgres keeps 63 bytes of a name. */
function statementName(text: string): string {
  return sha256(version + text).slice(0, 32)
}

/** A client that freezes in a transaction must not hold its locks for ever. */
const BEGIN_ON_SERVER = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '60s'`

/** The system's codes for the faults that Prisma's adapter renames. */
const SOCKET_CODES: Record<string, string> = {
  DatabaseNotReachable: 'ECONNREFUSED',
  ConnectionClosed: 'ECONNRESET',
  SocketTimeout: 'ETIMEDOUT',
}

interface AdapterFault {
  readonly kind: string
  readonly originalCode?: string
  readonly originalMessage?: string
}

/** Digs what the driver said out of an error of Prisma's. */
function driverError(error: Error & { meta?: { driverAdapterError?: Error } }): Error {
  const wrapper = error.meta?.driverAdapterError ?? error
  if (wrapper.name !== 'DriverAdapterError') return error
  const { kind, originalCode, originalMessage } = wrapper.cause as AdapterFault
  const code = originalCode ?? SOCKET_CODES[kind]
  return Object.assign(new Error(originalMessage ?? code ?? kind), { code })
}
