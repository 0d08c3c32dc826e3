import { once } from 'node:events'
import { styleText } from 'node:util'
import { printable } from '../../base/printable.ts'

// Results go to standard output; progress, notices and errors to standard error.

/** One line of a report. Its text may be the user's, so it is made printable when it is printed. */
export type Line = string | { readonly text: string; readonly style: 'bold' | 'dim' | 'yellow' }

const PIECE_LENGTH = 1 << 16

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
  process.exit()
})

export function print(lines: readonly Line[]): void {
  const coloured = process.stdout.isTTY && process.stdout.hasColors()
  const texts = lines.map((line) => {
    if (typeof line === 'string') return printable(line)
    return coloured ? styleText(line.style, printable(line.text)) : printable(line.text)
  })
  process.stdout.write(`${texts.join('\n')}\n`)
}

/** JSON escapes the controls below space. `printable` spells the rest in the same way. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split('\n'))
}

/** As `printJson` prints an array, but piece by piece, since a string holds only 512 MB. */
export async function printJsonList(items: Iterable<unknown>): Promise<void> {
  let text = '['
  let separator = ''
  for (const item of items) {
    const lines = JSON.stringify(item, null, 2).split('\n').map(printable)
    text += `${separator}\n  ${lines.join('\n  ')}`
    separator = ','
    if (text.length < PIECE_LENGTH) continue
    await write(text)
    text = ''
  }
  await write(separator ? `${text}\n]\n` : '[]\n')
}

/** A file or a pipe gets the exact text. A terminal gets none of its control characters. */
export async function printCsv(chunks: Iterable<string>): Promise<void> {
  for (const chunk of chunks) {
    await write(process.stdout.isTTY ? chunk.split('\n').map(printable).join('\n') : chunk)
  }
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain')
}

export function printNotice(notice: string): void {
  process.stderr.write(`${printable(notice)}\n`)
}

/** An error of several lines, such as a program's traceback, is indented under its first. */
export function printError(error: unknown): void {
  const debugging = process.env.FOLDWISE_DEBUG && error instanceof Error
  if (debugging) return void process.stderr.write(`${error.stack}\n`)
  const [first, ...rest] = String(error instanceof Error ? error.message : error).split('\n')
  printNotice(`error: ${first}`)
  for (const line of rest) printNotice(`  ${line}`)
}
