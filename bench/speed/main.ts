/** Times Foldwise beside its peers. bench/README.md describes the cases and the rules. */
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Argument, Command, InvalidArgumentError } from 'commander'
import { wholeNumber } from '../../src/cli/options.ts'
import { type Bench, type Case, Skipped } from './case.ts'
import { askTellCases } from './cases/ask-tell.ts'
import { boostingCases } from './cases/boosting.ts'
import { dashboardCases } from './cases/dashboard.ts'
import { exportCases } from './cases/export.ts'
import { fileCases } from './cases/files.ts'
import { forecastingCases } from './cases/forecasting.ts'
import { linearCases } from './cases/linear.ts'
import { loadingCases } from './cases/loading.ts'
import { memoryCases } from './cases/memory.ts'
import { panelCases } from './cases/panel.ts'
import { predictCases } from './cases/predict.ts'
import { queryCases } from './cases/queries.ts'
import { scoringCases } from './cases/scoring.ts'
import { searchCases } from './cases/search.ts'
import { seriesCases } from './cases/series.ts'
import { startUpCases } from './cases/start-up.ts'
import { tableCases } from './cases/tables.ts'
import { textCases } from './cases/text.ts'
import { storeClosed } from './foldwise.ts'
import { type PeerRun, peerVersions, runPeer } from './peer.ts'
import { appendResult, recordedPeer, type Settings } from './results.ts'
import { HEADER, markdownOf } from './rows.ts'

interface Options extends Omit<Settings, 'case'> {
  readonly data?: string
  readonly out: string
  readonly oursOnly?: boolean
  readonly keep?: boolean
  readonly library: boolean
}

const CASES: Record<string, Case> = {
  ...boostingCases,
  ...tableCases,
  ...linearCases,
  ...forecastingCases,
  ...textCases,
  ...panelCases,
  ...searchCases,
  ...predictCases,
  ...loadingCases,
  ...fileCases,
  ...seriesCases,
  ...scoringCases,
  ...askTellCases,
  ...queryCases,
  ...dashboardCases,
  ...startUpCases,
  ...memoryCases,
  ...exportCases,
}
const RESULTS = fileURLToPath(new URL('../results/speed.json', import.meta.url))
const FEWEST_ROWS = 400

await new Command('npm run bench --')
  .addArgument(
    new Argument('[cases...]')
      .choices(['all', ...Object.keys(CASES)])
      .default(['study-24', 'forest-small']),
  )
  .option('--data <folder>', 'the public data sets')
  .option('--scale <factor>', 'multiplies the trials and the generated rows', positive, 1)
  .option('--trials <n>', 'the trials of every sweep, whatever the scale', wholeNumber(1))
  .option('--seed <n>', 'of the generated data, the folds and the samplers', wholeNumber(0), 1)
  .option('--peer-threads', "put all cores into each of a peer's fits, one at a time", false)
  .option('--library', 'run sweeps through the library, in place of the command', false)
  .option('--ours-only', "take the peers' times from the last run with the same settings")
  .option('--keep', "leave each case's folder, with its experiment and data")
  .option('--out <file>', 'the results to append to', RESULTS)
  .action(runCases)
  .parseAsync()
  .catch(fail)

async function runCases(names: readonly string[], options: Options): Promise<void> {
  const versions = options.oursOnly ? {} : await peerVersions()
  console.log(HEADER)
  for (const name of names.includes('all') ? Object.keys(CASES) : names) {
    const folder = mkdtempSync(join(tmpdir(), `foldwise-bench-${name}-`))
    const { scale, seed, peerThreads, trials } = options
    const settings = { case: name, scale, seed, peerThreads, trials }
    const peers: PeerRun[] = []
    try {
      const rows = await CASES[name](benchIn(folder, settings, options, peers))
      for (const row of rows) console.log(markdownOf(name, row))
      appendResult(options.out, { settings, library: options.library, rows, peers, versions })
    } catch (error) {
      if (error instanceof Skipped) console.error(`skipped ${name}: ${error.message}`)
      else fail(error as Error)
    }
    await storeClosed(folder)
    if (options.keep) console.error(`kept ${folder}`)
    else rmSync(folder, { recursive: true })
  }
}

/** Adds each peer that it times to `timed`. */
function benchIn(folder: string, settings: Settings, options: Options, timed: PeerRun[]): Bench {
  return {
    ...settings,
    folder,
    library: options.library,
    rows: (count) => Math.max(FEWEST_ROWS, Math.round(count * settings.scale)),
    trials: (count) => settings.trials ?? Math.ceil(count * settings.scale),
    dataFile(path) {
      const file = options.data && resolve(options.data, path)
      if (file && existsSync(file)) return file
      throw new Skipped(`it needs ${path} in the folder that --data names`)
    },
    async timePeer<Answer>(name: string, script: string, ...args: string[]) {
      if (options.oursOnly) return recordedPeer(options.out, settings, name) as PeerRun<Answer>
      await storeClosed(folder)
      const run = { name, ...(await runPeer<Answer>(script, ...args)) }
      timed.push(run)
      return run
    },
  }
}

function positive(text: string): number {
  if (Number(text) > 0) return Number(text)
  throw new InvalidArgumentError('It must be a number above 0.')
}

function fail({ message }: Error): void {
  console.error(message)
  process.exitCode = 1
}
