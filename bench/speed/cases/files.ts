import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Case } from '../case.ts'
import { EXPERIMENT, writeExperiment } from '../foldwise.ts'
import { streams, table } from '../generate.ts'
import { timeOperations } from '../operation.ts'
import { counted } from '../rows.ts'

export const fileCases: Record<string, Case> = {
  'files-small': onFiles(1500, 20),
  'files-large': onFiles(300_000, 2000),
}

const FEATURES = 20
const STREAM_ROWS = 1000
const WINDOW = 256
const STARTER = 'starter'

/** What is done with a table before any sweep. */
function onFiles(fullRows: number, streamCount: number): Case {
  return async (bench) => {
    const rows = bench.rows(fullRows)
    const size = `${counted(rows)} × ${FEATURES}`
    const path = await table({ features: FEATURES })(bench, rows)
    const wide = await streams(streamCount)(bench, bench.rows(STREAM_ROWS), 'streams.csv')
    writeExperiment(bench.folder, { data: { path }, target: { class: 'y' } })
    const reset = (): void => rmSync(join(bench.folder, STARTER), { recursive: true, force: true })
    const peers = ['pandas'] as const
    return timeOperations(bench, [
      { work: `loading ${size}`, command: ['data', path], call: ['load', path], peers },
      { work: `${size} as CSV text`, call: ['csv', path], peers },
      { work: `${size} as records`, call: ['records', path], peers },
      {
        work: `correlating ${counted(streamCount)} streams in windows of ${WINDOW}, from CSV`,
        command: ['correlate', wide, '--window', String(WINDOW), '--format', 'csv'],
        call: ['correlate', wide, WINDOW],
        peers,
      },
      { work: `checking ${size}`, command: ['check', EXPERIMENT], call: ['check', EXPERIMENT] },
      {
        work: `writing an experiment for ${size}`,
        command: ['init', '--from', path, '--target', 'y', '--dir', STARTER],
        call: ['init', { from: path, target: 'y', dir: STARTER }],
        reset,
      },
      {
        work: 'writing an example',
        command: ['init', '--dir', STARTER],
        call: ['init', { dir: STARTER }],
        reset,
      },
      { work: 'the JSON Schema', command: ['schema'], call: ['schema'] },
    ])
  }
}
