import { createReadStream } from 'node:fs'
import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import type DecoderStream from 'autodetect-decoder-stream'
import { InputError, type KeyPath } from '../../base/input-error.ts'
import { printable } from '../../base/printable.ts'
import { type FileFacts, inspectFile } from './file.ts'
import { quote, Reading } from './reading.ts'

export const PIECE_BYTES = 2 ** 20
const UNDECODED = '\ufffd'
const QUOTED_AROUND = 25

/** How sure the decoder is of valid UTF-8, and a sureness that no guess reaches. */
const UTF8_CONFIDENCE = 0.99
const UNREACHABLE_CONFIDENCE = 2

/** A whole text file, such as an experiment or a lexicon. `key` is the key that names it. */
export async function readText(path: string, key?: KeyPath): Promise<string> {
  const reading = new Reading(path, {}, {})
  try {
    let text = ''
    for await (const piece of textPieces(reading, await inspectFile(reading))) {
      reading.checkLimit('documentBytes', text.length + piece.length)
      text += piece
    }
    return text
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, key) : error
  }
}

/** The text of a file, gzipped or not, in whatever encoding the decoder finds. */
export async function* textPieces(reading: Reading, file: FileFacts): AsyncGenerator<string> {
  const decoder = await startDecoding(reading, file)
  let length = 0
  let isSound = false
  let previous = ''
  try {
    for await (const piece of decoder as AsyncIterable<string>) {
      length += piece.length
      reading.checkLimit('fileBytes', length)
      const used = String(decoder._detectedEncoding)
      if (!reading.options.encoding) checkGuess(used, piece, reading)
      if (!isSound && piece.includes(UNDECODED)) {
        isSound = await isSoundUnicode(bytesOf(reading, file), used)
        if (!isSound) throw undecoded(used, previous + piece, reading)
      }
      previous = piece
      yield piece
    }
  } catch (error) {
    if (error instanceof InputError) throw error
    const { message } = error as Error
    throw message.startsWith('Encoding not recognized')
      ? reading.error(
          `cannot be read as ${printable(`${decoder._detectedEncoding}`)}; ${remedy(reading)}`,
        )
      : reading.error(`cannot be read to its end (${message}); fetch or save it again`)
  }
}

/** A failure anywhere on the way from the file comes out of the decoder. */
async function startDecoding(reading: Reading, file: FileFacts): Promise<DecoderStream> {
  const { default: Decoder } = await import('autodetect-decoder-stream')
  const { encoding } = reading.options
  // The decoder judges by the first piece, and also takes its default for one that is all ASCII.
  // Where more follows, that default must be UTF-8.
  const isOnePiece = !isGzip(file) && file.size <= PIECE_BYTES
  const decoder = new Decoder({
    // Were it still waiting for more at the end, it would drop a last letter that is cut off.
    consumeSize: 1,
    ...(isOnePiece && { defaultEncoding: 'windows-1252', minConfidence: UTF8_CONFIDENCE }),
    ...(encoding && { defaultEncoding: encoding, minConfidence: UNREACHABLE_CONFIDENCE }),
  })
  return pipeline(bytesOf(reading, file), decoder, () => {})
}

/** The decoder tells Unicode apart well, but takes short Western text for other code pages. */
function checkGuess(guess: string, piece: string, reading: Reading): void {
  if (/^utf/i.test(guess)) return
  if (!/^windows-1252/i.test(guess)) {
    const fault = `is not UTF-8, and its letters could be ${guess} or windows-1252`
    throw reading.error(`${fault}; ${remedy(reading)}`, 'encoding')
  }
  if (/\P{ASCII}/u.test(piece)) {
    reading.notes.add(`read as ${guess}; if letters look wrong, ${remedy(reading)}`)
  }
}

function isGzip({ magic }: FileFacts): boolean {
  return magic.startsWith('\x1f\x8b')
}

function bytesOf({ path }: Reading, file: FileFacts): Readable {
  const bytes = createReadStream(path, { highWaterMark: PIECE_BYTES })
  return isGzip(file) ? pipeline(bytes, createGunzip({ chunkSize: PIECE_BYTES }), () => {}) : bytes
}

/** Scraped text may hold the very sign that the decoder puts for a byte that it cannot read. */
async function isSoundUnicode(bytes: Readable, encoding: string): Promise<boolean> {
  try {
    const strict = new TextDecoder(encoding, { fatal: true })
    for await (const piece of bytes) strict.decode(piece, { stream: true })
    strict.decode()
    return strict.encoding.startsWith('utf')
  } catch {
    return false
  } finally {
    bytes.destroy()
  }
}

function undecoded(encoding: string, text: string, reading: Reading): InputError {
  const at = text.indexOf(UNDECODED)
  const lines = text.slice(Math.max(0, at - QUOTED_AROUND), at + QUOTED_AROUND).split(/[\r\n]/)
  const place = quote(lines.find((line) => line.includes(UNDECODED)) as string)
  const fault = `has a letter that is not ${printable(encoding)} in ${place}`
  return reading.error(`${fault}; correct it, or ${remedy(reading)}`, 'encoding')
}

function remedy(reading: Reading): string {
  return `set ${reading.key('encoding')}, such as to utf-8 or windows-1252`
}
