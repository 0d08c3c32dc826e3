import { existsSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { withColumn } from './columns.ts'
import { concatTables } from './concat.ts'
import { derivedOf } from './derive.ts'
import { conditionsOf } from './filter.ts'
import { textTests } from './formula/parse.ts'
import { byCodePoint, counted } from './names.ts'
import { readTable } from './read/index.ts'
import { NoRows } from './read/reading.ts'
import type { DataSpec, FileSpec } from './schema.ts'
import { findColumn, type Table } from './table.ts'

export interface FileContext {
  readonly folder: string
  /** Where the experiment describes this file. */
  readonly key: KeyPath
  /** Columns to read as text even if they hold only digits. */
  readonly text: string[]
  /** A column to fill with each file's name, where the file lacks it. */
  readonly named?: string
}

export function isPattern(path: string, folder: string): boolean {
  return /[*?{[]/.test(path) && !existsSync(resolve(folder, path))
}

/** Reads one file, or all that match a pattern as one table. */
export async function readFiles(
  spec: FileSpec & Pick<DataSpec, 'derive'>,
  context: FileContext,
): Promise<{ table: Table; notes: string[] }> {
  const { folder, key, text, named } = context
  const paths = isPattern(spec.path, folder) ? await matching(spec.path, context) : [spec.path]
  const names = namesOf(paths)
  const formulas = derivedOf(spec).map(({ formula }) => formula)
  const sought = [...formulas, ...conditionsOf(spec.where, [...key, 'where'])].flatMap(textTests)
  const tables: Table[] = []
  const notes: string[] = []
  const empty: string[] = []
  for (const [at, path] of paths.entries()) {
    const read = await readTable(resolve(folder, path), spec, { key, text, sought }).catch(
      (error) => {
        // A download of many tickers leaves such a file for each that was not found.
        if (!(error instanceof NoRows) || empty.push(path) === paths.length) throw error
      },
    )
    if (!read) continue
    tables.push(named === undefined ? read.table : withName(read.table, named, names[at]))
    notes.push(...read.notes)
  }
  if (empty.length > 0) {
    notes.unshift(`skipped ${counted(empty.length, 'file')} without rows, such as ${empty[0]}`)
  }
  const table = tables.length === 1 ? tables[0] : concatTables(tables, basename(spec.path), key)
  return { table, notes: abridged([...new Set(notes)]) }
}

async function matching(pattern: string, { folder, key }: FileContext): Promise<string[]> {
  const { glob } = await import('tinyglobby')
  const paths = await glob(pattern, { cwd: folder, expandDirectories: false })
  if (paths.length === 0) throw new InputError(`no file matches ${pattern}`, [...key, 'path'])
  return paths.sort(byCodePoint)
}

/** A file's name without its endings: BRK.B for BRK.B.csv.gz. */
export function stemOf(path: string): string {
  return basename(path).replace(/(\.\w+)?(\.gz)?$/i, '')
}

/** Files that all have one name, as in AAPL/daily.csv, are told apart by their folders. */
function namesOf(paths: readonly string[]): string[] {
  const stems = paths.map(stemOf)
  const alike = paths.length > 1 && stems.every((stem) => stem === stems[0])
  return alike ? paths.map((path) => basename(dirname(path))) : stems
}

function withName(table: Table, name: string, level: string): Table {
  if (findColumn(table, name)) return table
  return withColumn(table, {
    kind: 'text',
    name,
    levels: [level],
    codes: new Int32Array(table.rows),
  })
}

const MOST_NOTES = 12

function abridged(notes: string[]): string[] {
  if (notes.length <= MOST_NOTES + 1) return notes
  return [
    ...notes.slice(0, MOST_NOTES),
    `${notes.length - MOST_NOTES} more notes on these files are not shown`,
  ]
}
