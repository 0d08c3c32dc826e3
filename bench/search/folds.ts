import { range } from '../../src/base/rows.ts'
import type { Fold } from '../../src/evaluate/fold.ts'

/** For rows that are in random order already. */
export function shuffledFolds(rows: number, count: number): Fold[] {
  const all = range(0, rows)
  return Array.from({ length: count }, (_, fold) => ({
    train: all.filter((row) => row % count !== fold),
    test: all.filter((row) => row % count === fold),
  }))
}

/** Each block of rows but the first is tested after training on all that come before it. */
export function walkForwardFolds(rows: number, count: number): Fold[] {
  const edge = (block: number): number => Math.round((block * rows) / (count + 1))
  return Array.from({ length: count }, (_, fold) => ({
    train: range(0, edge(fold + 1)),
    test: range(edge(fold + 1), edge(fold + 2)),
  }))
}
