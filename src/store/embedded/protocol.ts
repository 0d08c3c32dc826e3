/**
 * The little of Postgres's wire protocol that the owner must know. A message is a type byte, then
 * an int32 length that counts itself, then its content; those that open a connection have no type.
 */

export const SSL_REQUEST = Buffer.from([0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f])
export const NO_SSL = Buffer.from('N')

const PARSE = 'P'.charCodeAt(0)
const QUERY = 'Q'.charCodeAt(0)
const SYNC = 'S'.charCodeAt(0)
const HEADER = 5

function message(type: string, content: string): Buffer {
  const bytes = Buffer.from(`${type}\0\0\0\0${content}`)
  bytes.writeInt32BE(bytes.length - 1, 1)
  return bytes
}

/** AuthenticationOk and ReadyForQuery. Whoever can open the socket may use the store. */
export const WELCOME = Buffer.concat([message('R', '\0\0\0\0'), message('Z', 'I')])

export const PARSE_COMPLETE = message('1', '')

/** If a request begins by preparing a named statement: that name, and the rest of the request. */
export function namedStatement(request: Buffer): { name: string; rest: Buffer } | undefined {
  if (request[0] !== PARSE) return undefined
  const name = request.toString('utf8', HEADER, request.indexOf(0, HEADER))
  return name === '' ? undefined : { name, rest: request.subarray(1 + request.readInt32BE(1)) }
}

export function queryMessage(sql: string): Buffer {
  return message('Q', `${sql}\0`)
}

export function fatalMessage(code: string, text: string): Buffer {
  return message('E', `SFATAL\0C${code}\0M${text}\0\0`)
}

/** Cuts what a client sends after its greeting into requests, each ending with a Sync or a Query. */
export class RequestReader {
  #parts: Buffer[] = []
  #size = 0
  /** Where the first message that has not been looked at begins. */
  #next = 0
  /** How many bytes must have come before it is worth looking again. */
  #needed = HEADER

  /** The requests that `bytes` completes. */
  read(bytes: Buffer): Buffer[] {
    this.#parts.push(bytes)
    this.#size += bytes.length
    if (this.#size < this.#needed) return []
    const requests: Buffer[] = []
    let rest = Buffer.concat(this.#parts)
    for (;;) {
      this.#needed = this.#next + HEADER
      if (rest.length < this.#needed) break
      this.#needed = this.#next + 1 + Math.max(4, rest.readInt32BE(this.#next + 1))
      if (rest.length < this.#needed) break
      const type = rest[this.#next]
      this.#next = this.#needed
      if (type !== SYNC && type !== QUERY) continue
      requests.push(rest.subarray(0, this.#next))
      rest = rest.subarray(this.#next)
      this.#next = 0
    }
    this.#parts = [rest]
    this.#size = rest.length
    return requests
  }
}
