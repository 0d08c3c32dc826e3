import { basename } from 'node:path'
import { InputError, type KeyPath } from '../../base/input-error.ts'
import { printable } from '../../base/printable.ts'
import { isAmong } from '../names.ts'
import { plainName, sameName } from '../table.ts'
import { describeLimit, LIMITS, type Limit } from './limits.ts'
import type { ReadOptions } from './options.ts'

export type TableOptions = ReadOptions & {
  /** The column of times, or a column of dates and one of times of day. */
  readonly time?: string | readonly string[]
  /** How a file of the same origin was written. It decides only what this one leaves open. */
  readonly usual?: Pick<ReadOptions, 'decimal' | 'date_order'>
}

export interface ReadContext {
  /** Where the options stand in the experiment file. */
  readonly key?: KeyPath
  /** Columns to keep as written, such as labels and tickers. The file need not have them. */
  readonly text?: readonly string[]
  /** Cells that the experiment asks for in a column of text, so that NA is not missing there. */
  readonly sought?: readonly (readonly [column: string, text: string])[]
}

type Key = keyof ReadOptions | 'time' | 'path'

const LONGEST_QUOTE = 60

/** A cell or a name, fit to stand in a message. */
export function quote(text: string): string {
  return `"${printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)}"`
}

/** A file that is sound but holds no rows, which is no fault in every caller's eyes. */
export class NoRows extends InputError {}

/** One reading of one file: what was asked for, and the notes and errors that come of it. */
export class Reading {
  readonly source: string
  /** A set, since a second pass over the file notes the same things again. */
  readonly notes = new Set<string>()
  /** What messages call a place in the file. */
  place: 'line' | 'row' = 'line'
  /** Columns that turned out to need their cells as written, for the next pass. */
  readonly spelledOut = new Set<string>()
  readonly #kept: ReadonlySet<string>

  constructor(
    readonly path: string,
    readonly options: TableOptions,
    private readonly context: ReadContext,
  ) {
    this.source = basename(path)
    this.#kept = new Set(context.text?.map(plainName))
  }

  get timeNames(): readonly string[] {
    return [this.options.time ?? []].flat()
  }

  /** The type that `types` gives a column. */
  declaredType(name: string): 'number' | 'time' | 'text' | undefined {
    const { types } = this.options
    return types && Object.entries(types).find(([typed]) => sameName(typed, name))?.[1]
  }

  keepsText(name: string): boolean {
    if (this.declaredType(name) === 'text') return true
    return this.#kept.size > 0 && this.#kept.has(plainName(name))
  }

  isSought(name: string, cell: string): boolean {
    return (
      this.context.sought?.some(([column, text]) => text === cell && sameName(column, name)) ??
      false
    )
  }

  /** A key as the user would type it after `--set`. */
  key(key: Key): string {
    return `\`${this.pathOf(key).join('.')}\``
  }

  pathOf(key: Key): KeyPath {
    return [...(this.context.key ?? []), key]
  }

  /** `message` goes on from the file's name, as in "has no rows". */
  error(message: string, key: Key = 'path'): InputError {
    return new InputError(`${printable(this.source)} ${message}`, this.pathOf(key))
  }

  /** A lone line that lacks the column of times is no header, but perhaps a server's complaint. */
  noRows(message: string, header?: readonly unknown[]): InputError {
    const error = this.error(message)
    const names = this.options.names ?? header?.map(String) ?? this.timeNames
    const isSound = this.timeNames.every((time) => isAmong(time, names))
    return isSound ? new NoRows(error.message, error.path) : error
  }

  errorAt(line: number, message: string): InputError {
    return this.error(`${this.place} ${line}: ${message}`)
  }

  checkLimit(limit: Limit, amount: number): void {
    if (amount > LIMITS[limit]) throw this.error(`has ${describeLimit(limit)}`)
  }

  /** Notes what befell `count` lines, of which `first` is the first. */
  noteLines(what: string, first: number, count: number): void {
    if (count === 0) return
    const more = count > 1 ? ` and ${count - 1} more` : ''
    this.notes.add(`${what} (${this.place} ${first}${more})`)
  }
}
