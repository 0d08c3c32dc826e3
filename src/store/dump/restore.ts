import { createReadStream } from 'node:fs'
import { pipeline, type Readable } from 'node:stream'
import { isDeepStrictEqual } from 'node:util'
import { createGunzip } from 'node:zlib'
import { InputError } from '../../base/input-error.ts'
import { version } from '../../base/package.ts'
import type { Query, Store } from '../store.ts'
import {
  type DumpCounts,
  FORMAT_VERSION,
  headerSchema,
  lineSchema,
  noRows,
  type Table,
  WAIT_FOR_STREAM,
} from './format.ts'

/** Loads a dump into a store that has no sweeps: all of it, or on any fault nothing. */
export async function restoreStore(store: Store, input: Readable): Promise<DumpCounts> {
  const lines = jsonLines(input)
  try {
    const header = headerSchema.safeParse((await lines.next()).value)
    if (!header.success) throw damaged()
    if (header.data.version > FORMAT_VERSION) {
      throw new InputError(
        `this dump is from a newer Foldwise than ${version}; upgrade to restore it`,
      )
    }
    return await store.transaction(
      async (query) => {
        await query(`LOCK foldwise.sweep IN EXCLUSIVE MODE; ${WAIT_FOR_STREAM}`)
        if ((await query('SELECT FROM foldwise.sweep LIMIT 1')).length > 0) {
          throw new InputError(`${store.label} holds sweeps already; restore into an empty store`)
        }
        return load(query, lines)
      },
      { repeatable: false },
    )
  } finally {
    await lines.return(undefined)
  }
}

/** Whether a file starts as a dump does. */
export async function isDump(path: string): Promise<boolean> {
  const lines = jsonLines(createReadStream(path))
  const first = await lines.next().catch(() => undefined)
  await lines.return(undefined)
  return headerSchema.safeParse(first?.value).success
}

async function load(query: Query, lines: AsyncIterable<unknown>): Promise<DumpCounts> {
  const counts = noRows()
  let whole = false
  for await (const json of lines) {
    const { data: line } = lineSchema.safeParse(json)
    if (!line || whole) throw damaged()
    if ('end' in line) {
      whole = isDeepStrictEqual(line.end, counts)
    } else {
      await query(insertion(line.table), [JSON.stringify(line.rows)])
      counts[line.table] += line.rows.length
    }
  }
  if (!whole) throw damaged()
  await query(
    `UPDATE foldwise.sweep SET lease_holder = NULL, lease_expires_at = NULL,
       state = CASE state WHEN 'running' THEN 'stopped' ELSE state END;
     SELECT setval('foldwise.sweep_id_seq', greatest(max(id), nextval('foldwise.sweep_id_seq')))
     FROM foldwise.sweep`,
  )
  return counts
}

/** A store without sweeps may still hold looks and bytes, which the dump's are merged with. */
function insertion(table: Table): string {
  const rows = `FROM json_populate_recordset(NULL::foldwise.${table}, $1) ON CONFLICT DO NOTHING`
  return table === 'look'
    ? `INSERT INTO foldwise.look (identity, trial, holdout) SELECT identity, trial, holdout ${rows}`
    : `INSERT INTO foldwise.${table} SELECT * ${rows}`
}

/** `readline` would read far ahead of the database, and break lines at U+2028 inside a string. */
async function* jsonLines(input: Readable): AsyncGenerator<unknown> {
  // Any error of the pipeline also comes out of its last stream.
  const text = pipeline(input, createGunzip({ chunkSize: 1 << 20 }), () => {}).setEncoding('utf8')
  let unfinished = ''
  try {
    for await (const part of text) {
      const [first, ...others] = (part as string).split('\n')
      unfinished += first
      for (const next of others) {
        yield JSON.parse(unfinished)
        unfinished = next
      }
    }
    if (unfinished !== '') yield JSON.parse(unfinished)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw error instanceof SyntaxError || code?.startsWith('Z_') ? damaged() : error
  }
}

function damaged(): InputError {
  return new InputError('this is not a whole dump of a Foldwise store; nothing was restored')
}
