import type { Bench } from './case.ts'
import type { Sections } from './foldwise.ts'
import { type TableShape, table } from './generate.ts'

/** The `data` and `target` of an experiment, and any other section that goes with them. */
export type Source = (bench: Bench) => Promise<Sections>

export function generated(rows: number, features: number, shape: Partial<TableShape> = {}): Source {
  return async (bench) => ({
    data: { path: await table({ features, ...shape })(bench, bench.rows(rows)) },
    target: { class: 'y' },
  })
}

/** `data` holds that section's other keys. */
export function publicFile(path: string, target: Sections, data: Sections = {}): Source {
  return async (bench) => ({ data: { path: bench.dataFile(path), ...data }, target })
}

export const STUDY_SIZE = generated(1500, 20)
export const LETTER = publicFile('tabular/letter.csv', { class: 'lettr' })
