import { text as remainder } from 'node:stream/consumers'
import type DecoderStream from 'autodetect-decoder-stream'
import { InputError, type KeyPath } from '../../base/input-error.ts'
import { printable } from '../../base/printable.ts'
import { bytePieces, type FileFacts, inspectFile, isGzip, PIECE_BYTES } from './file.ts'
import { quote, Reading } from './reading.ts'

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
  const decoder = await decoderFor(reading, file)
  const encoding = (): string => String(decoder._detectedEncoding)
  let isSound = false
  let previous = ''
  const checked = async (text: string): Promise<string> => {
    if (!reading.options.encoding) checkGuess(encoding(), text, reading)
    if (!isSound && text.includes(UNDECODED)) {
      isSound = await isSoundUnicode(bytePieces(reading.path, file), encoding())
      if (!isSound) throw undecoded(encoding(), previous + text, reading)
    }
    previous = text
    return text
  }
  try {
    let length = 0
    for await (const bytes of bytePieces(reading.path, file)) {
      length += bytes.length
      reading.checkLimit('fileBytes', length)
      yield await checked(decoded(bytes, decoder))
    }
    if (length > 0) yield await checked(await remainder(decoder.end()))
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(error as Error, encoding(), reading)
  }
}

async function decoderFor(reading: Reading, file: FileFacts): Promise<DecoderStream> {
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
  // `decoded` throws its errors.
  return decoder.on('error', () => {})
}

function decoded(bytes: Buffer, decoder: DecoderStream): string {
  decoder.write(bytes)
  if (decoder.errored) throw decoder.errored
  return decoder.read() ?? ''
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

/** Scraped text may hold the very sign that the decoder puts for a byte that it cannot read. */
async function isSoundUnicode(pieces: AsyncIterable<Buffer>, encoding: string): Promise<boolean> {
  try {
    const strict = new TextDecoder(encoding, { fatal: true })
    for await (const piece of pieces) strict.decode(piece, { stream: true })
    strict.decode()
    return strict.encoding.startsWith('utf')
  } catch {
    return false
  }
}

function undecoded(encoding: string, text: string, reading: Reading): InputError {
  const at = text.indexOf(UNDECODED)
  const lines = text.slice(Math.max(0, at - QUOTED_AROUND), at + QUOTED_AROUND).split(/[\r\n]/)
  const place = quote(lines.find((line) => line.includes(UNDECODED)) as string)
  const fault = `has a letter that is not ${printable(encoding)} in ${place}`
  return reading.error(`${fault}; correct it, or ${remedy(reading)}`, 'encoding')
}

function unreadable({ message }: Error, encoding: string, reading: Reading): InputError {
  return message.startsWith('Encoding not recognized')
    ? reading.error(`cannot be read as ${printable(encoding)}; ${remedy(reading)}`)
    : reading.error(`cannot be read to its end (${message}); fetch or save it again`)
}

function remedy(reading: Reading): string {
  return `set ${reading.key('encoding')}, such as to utf-8 or windows-1252`
}
