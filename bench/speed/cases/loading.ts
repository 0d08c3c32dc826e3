import { statSync } from 'node:fs'
import { withCommas } from '../../markdown.ts'
import type { Bench, Case, Row } from '../case.ts'
import { foldwise } from '../foldwise.ts'
import { type Generate, orders, table } from '../generate.ts'
import { peakAt, watchMemory } from '../memory.ts'
import { inSeconds, versus } from '../rows.ts'

/** What both sides say of a file, to show that they read the same. */
interface Read {
  readonly rows: number
  readonly columns: readonly { readonly kind: string; readonly missing: number }[]
}

const NUMBERS = table({ features: 20 })

export const loadingCases: Record<string, Case> = {
  'load-numbers': againstPandas('numbers', NUMBERS, 595_000, []),
  'load-mixed': againstPandas('dates, text and numbers', orders, 1_040_000, ['time', 'due']),
  'load-growth': growth,
}

function againstPandas(kinds: string, generate: Generate, rows: number, times: string[]): Case {
  return async (bench) => {
    const path = await generate(bench, bench.rows(rows))
    const ours = await foldwise(bench.folder, ['data', path, '--json'])
    const results: Row[] = []
    for (const engine of ['c', 'pyarrow']) {
      const name = `pandas (${engine} engine)`
      const peer = await bench.timePeer<Read>(name, 'load_pandas', path, engine, ...times)
      if (outline(JSON.parse(ours.stdout)) !== outline(peer.answer)) {
        throw new Error(`${name} read ${outline(peer.answer)}, and we read ${ours.stdout}`)
      }
      results.push({
        work: `loading ${megabytesOf(path)} MB of ${kinds}`,
        ...versus(ours.seconds, [peer], 2),
        check: 'equal rows, kinds of column and missing counts',
      })
    }
    return results
  }
}

async function growth(bench: Bench): Promise<Row[]> {
  const results: Row[] = []
  for (const [kinds, generate] of Object.entries({ numbers: NUMBERS, 'mixed columns': orders })) {
    for (const rows of [bench.rows(100_000), bench.rows(1_000_000)]) {
      const path = await generate(bench, rows)
      const { outcome, peaks } = await watchMemory(bench.folder, (onStart) =>
        foldwise(bench.folder, ['data', path, '--json'], onStart),
      )
      results.push({
        work: `loading ${withCommas(rows)} rows of ${kinds}, ${megabytesOf(path)} MB`,
        ours: `${inSeconds(outcome.seconds)}, peak ${peakAt(peaks)} MB`,
      })
    }
  }
  return results
}

function outline({ rows, columns }: Read): string {
  return JSON.stringify([rows, columns.map(({ kind, missing }) => [kind, missing])])
}

function megabytesOf(path: string): number {
  return Math.round(statSync(path).size / 1e6)
}
