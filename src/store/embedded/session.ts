import type { Socket } from 'node:net'
import type { Engine } from './engine.ts'
import {
  fatalMessage,
  NO_SSL,
  namedStatement,
  PARSE_COMPLETE,
  RequestReader,
  SSL_REQUEST,
  WELCOME,
} from './protocol.ts'

/** How long a client may sit in a transaction, frozen perhaps, while others wait for it. */
const LONGEST_SILENCE_MS = 20_000

interface Request {
  readonly client: Socket
  readonly bytes: Buffer
}

/**
 * Shares PGlite's one session between clients. Requests run whole and in order of arrival, but a
 * client in a transaction keeps its turn until that ends.
 */
export class SharedSession {
  readonly #engine: Engine
  readonly #prepared = new Set<string>()
  #waiting: Request[] = []
  #inTransaction: Socket | undefined
  #silence: NodeJS.Timeout | undefined
  #changed = false

  constructor(engine: Engine) {
    this.#engine = engine
  }

  serve(client: Socket): void {
    // A client sends its greeting in one small write, and then waits for the answer.
    client.once('data', (greeting: Buffer) => {
      if (greeting.equals(SSL_REQUEST)) return void client.end(NO_SSL)
      const reader = new RequestReader()
      client.on('data', (part: Buffer) => {
        for (const bytes of reader.read(part)) this.#waiting.push({ client, bytes })
        this.#run()
      })
      client.write(WELCOME)
    })
    client.once('close', () => this.#forget(client))
  }

  /** Does the work of a server's background processes, which PGlite lacks. */
  maintain(): void {
    if (this.#inTransaction || !this.#changed) return
    this.#changed = false
    this.#engine.command('VACUUM foldwise.sweep, foldwise.progress')
    this.#engine.command('CHECKPOINT')
  }

  #run(): void {
    for (;;) {
      const turn = this.#inTransaction
      const place = this.#waiting.findIndex(({ client }) => !turn || client === turn)
      if (place < 0) break
      const [{ client, bytes }] = this.#waiting.splice(place, 1)
      clearTimeout(this.#silence)
      this.#silence = undefined
      client.write(this.#execute(bytes))
      this.#inTransaction = this.#engine.inTransaction() ? client : undefined
      this.#changed = true
    }
    if (this.#waiting.length > 0)
      this.#silence ??= setTimeout(() => this.#evict(), LONGEST_SILENCE_MS)
  }

  /**
   * Every client prepares a statement before it first uses it, and Postgres refuses a name that the
   * session has already. A name stands for one text, so later clients share the first one's.
   */
  #execute(request: Buffer): Uint8Array {
    const statement = namedStatement(request)
    if (statement && this.#prepared.has(statement.name)) {
      return Buffer.concat([PARSE_COMPLETE, this.#engine.execute(statement.rest)])
    }
    const reply = this.#engine.execute(request)
    if (statement && reply[0] === PARSE_COMPLETE[0]) this.#prepared.add(statement.name)
    return reply
  }

  #evict(): void {
    this.#silence = undefined
    this.#inTransaction?.write(fatalMessage('25P03', 'a transaction kept others waiting too long'))
    this.#inTransaction?.destroy()
  }

  #forget(client: Socket): void {
    this.#waiting = this.#waiting.filter((request) => request.client !== client)
    if (this.#waiting.length === 0) {
      clearTimeout(this.#silence)
      this.#silence = undefined
    }
    if (this.#inTransaction !== client) return
    this.#engine.command('ROLLBACK')
    this.#inTransaction = undefined
    this.#run()
  }
}
