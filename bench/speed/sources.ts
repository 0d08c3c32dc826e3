import type { Bench } from './case.ts'
import type { Sections } from './foldwise.ts'
import { prices, type TableShape, table } from './generate.ts'

/** The `data` and `target` of an experiment, and any other section that goes with them. */
export type Source = (bench: Bench) => Promise<Sections>

export function generated(rows: number, features: number, shape: Partial<TableShape> = {}): Source {
  return async (bench) => ({
    data: { path: await table({ features, ...shape })(bench, bench.rows(rows)) },
    target: { class: 'y' },
  })
}

/** Its target is the next bar's return. */
export function market(pace: Parameters<typeof prices>[0], rows: number): Source {
  return async (bench) => ({
    data: { path: await prices(pace)(bench, bench.rows(rows)), time: 'time' },
    target: { return: 'close' },
  })
}

/** `data` holds that section's other keys. */
export function publicFile(path: string, target: Sections, data: Sections = {}): Source {
  return async (bench) => ({ data: { path: bench.dataFile(path), ...data }, target })
}

export const STUDY_SIZE = generated(1500, 20)
export const LETTER = publicFile('tabular/letter.csv', { class: 'lettr' })
