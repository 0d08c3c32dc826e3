import { withCommas } from '../../markdown.ts'
import type { Case } from '../case.ts'
import { EXPERIMENT, writeExperiment } from '../foldwise.ts'
import { orders, streams, table } from '../generate.ts'
import { removing, timeOperations } from '../operation.ts'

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
    const size = `${withCommas(rows)} × ${FEATURES}`
    const path = await table({ features: FEATURES })(bench, rows)
    const mixed = await orders(bench, rows, 'orders.csv')
    const wide = await streams(streamCount)(bench, bench.rows(STREAM_ROWS), 'streams.csv')
    writeExperiment(bench.folder, { data: { path }, target: { class: 'y' } })
    const peers = ['pandas'] as const
    return timeOperations(bench, [
      { work: `loading ${size}`, command: ['data', path], call: ['load', path], peers },
      {
        work: `loading ${withCommas(rows)} rows of dates, text and numbers`,
        command: ['data', mixed],
        call: ['load', mixed],
        peers,
      },
      { work: `${size} as CSV text`, call: ['csv', path], peers: ['pyarrow'] },
      { work: `${size} as records`, call: ['records', path], peers },
      {
        work: `correlating ${withCommas(streamCount)} streams in windows of ${WINDOW}, from CSV`,
        command: ['correlate', wide, '--window', String(WINDOW), '--format', 'csv'],
        call: ['correlate', wide, WINDOW],
        peers: ['NumPy'],
      },
      { work: `checking ${size}`, command: ['check', EXPERIMENT], call: ['check', EXPERIMENT] },
      {
        work: `writing an experiment for ${size}`,
        command: ['init', '--from', path, '--target', 'y', '--dir', STARTER],
        call: ['init', { from: path, target: 'y', dir: STARTER }],
        reset: removing(bench, STARTER),
      },
    ])
  }
}
