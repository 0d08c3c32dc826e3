/** Calls that need no store. peers/call_pandas.py has their like. */
import { mean, sum } from '../../../src/base/moments.ts'
import * as foldwise from '../../../src/index.ts'
import type { Clock } from './call.ts'

export async function load(clock: Clock, path: string): Promise<number> {
  return (await clock(() => foldwise.data(path))).table.rows
}

export async function records(clock: Clock, path: string): Promise<number> {
  const { table } = await foldwise.data(path)
  return (await clock(() => foldwise.recordsOf(table))).length
}

export async function csv(clock: Clock, path: string): Promise<number> {
  const { table } = await foldwise.data(path)
  const chunks = await clock(() => [...foldwise.tableToCsv(table)])
  return chunks.join('').trimEnd().split('\n').length
}

export async function init(clock: Clock, options: foldwise.InitOptions): Promise<void> {
  await clock(() => foldwise.init(options))
}

export async function schema(clock: Clock): Promise<void> {
  await clock(() => foldwise.experimentJsonSchema())
}

export async function check(clock: Clock, file: string): Promise<number | undefined> {
  return (await clock(() => foldwise.check(file))).data?.rows
}

/** Gives the sum of the last row's features. */
export async function features(clock: Clock, file: string): Promise<number> {
  const { columns, rows } = await clock(() => foldwise.features(file))
  return sum(numbersOf(columns.slice(0, -1)).map((values) => values[rows - 1]))
}

export async function autocorrelation(clock: Clock, path: string, lags: number): Promise<number> {
  const [series] = numbersOf((await foldwise.data(path)).table.columns)
  return mean(await clock(() => foldwise.partialAutocorrelation(series, lags)))
}

/** From the file to the number of pairs, as the command goes. */
export function correlate(clock: Clock, path: string, window: number): Promise<number> {
  return clock(async () => {
    const { table } = await foldwise.data(path)
    return [...foldwise.correlateTable(table, { window }).pairs].length
  })
}

function numbersOf(columns: readonly foldwise.Column[]): Float64Array[] {
  return columns.flatMap((column) => (column.kind === 'number' ? [column.values] : []))
}
