import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { pipeline } from 'node:stream'
import { text } from 'node:stream/consumers'
import { createGunzip } from 'node:zlib'
import { InputError } from '../../base/input-error.ts'
import { printable } from '../../base/printable.ts'
import type { Reading } from './reading.ts'

export interface FileFacts {
  readonly size: number
  /** The first four bytes, a character each. */
  readonly magic: string
}

export const PIECE_BYTES = 2 ** 20

const OPEN_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  ESPIPE: 'it is a pipe; save its content to a file first',
  EACCES: 'you have no permission to read it',
}

/** Refuses a file that cannot be read, or that is past the limit. */
export async function inspectFile(reading: Reading): Promise<FileFacts> {
  const facts = await peek(reading.path).catch(({ code = '', message }: NodeJS.ErrnoException) => {
    const fault = `cannot read ${reading.path}: ${OPEN_FAULTS[code] ?? message}`
    throw new InputError(printable(fault), reading.pathOf('path'))
  })
  reading.checkLimit('fileBytes', facts.size)
  return facts
}

async function peek(path: string): Promise<FileFacts> {
  const file = await open(path)
  try {
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0)
    return { size: (await file.stat()).size, magic: buffer.toString('latin1') }
  } finally {
    await file.close()
  }
}

export function isGzip({ magic }: FileFacts): boolean {
  return magic.startsWith('\x1f\x8b')
}

/** The bytes of a file, with gzip undone. A piece lasts until the next is asked for. */
export async function* bytePieces(path: string, facts: FileFacts): AsyncGenerator<Buffer> {
  if (isGzip(facts)) {
    const packed = createReadStream(path, { highWaterMark: PIECE_BYTES })
    return yield* pipeline(packed, createGunzip({ chunkSize: PIECE_BYTES }), () => {})
  }
  // A stream takes fresh memory for each piece, which costs several times as much as filling it.
  const buffer = Buffer.allocUnsafe(PIECE_BYTES)
  const file = await open(path)
  try {
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, PIECE_BYTES)
      if (bytesRead === 0) return
      yield buffer.subarray(0, bytesRead)
    }
  } finally {
    await file.close()
  }
}

/** Whether there is a file with `mark` among its first 64 bytes. */
export async function hasMark(path: string, mark: string): Promise<boolean> {
  const start = await text(createReadStream(path, { end: 63 })).catch(() => '')
  return start.includes(mark)
}
