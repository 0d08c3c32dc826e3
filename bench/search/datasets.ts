import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { Random } from '../../src/base/random.ts'
import type { Target } from '../../src/data/dataset.ts'
import type { Matrix } from '../../src/features/matrix.ts'
import { matrixFrom, targetFrom } from '../../test/models/training.ts'

const FILES = {
  adult: ['adult.csv', 'income'],
  cancer: ['breast_cancer.csv', 'target'],
  credit: ['credit_g.csv', 'credit_risk'],
  housing: ['california_housing.csv', 'median_house_value'],
  letter: ['letter.csv', 'lettr'],
  spambase: ['spambase.csv', 'spam'],
} as const

export type DataName = keyof typeof FILES | 'generated' | 'drifting'

export interface Data {
  readonly features: Matrix
  readonly target: Target
}

/** So many rows, in a seeded random order. Text becomes numbered categories. */
export function loadData(name: DataName, folder: string, seed: number, count: number): Data {
  const random = new Random(seed, name)
  if (name === 'generated') return generated(random, count, 0)
  if (name === 'drifting') return generated(random, count, Math.PI / 2)
  const [file, label] = FILES[name]
  const text = readFileSync(join(folder, file), 'utf8')
  const [header, ...lines] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data
  const rows = random.shuffle(lines).slice(0, count)
  const columns = header.map((_, column) => numbersOf(rows.map((row) => row[column])))
  const [labels] = columns.splice(header.indexOf(label), 1)
  return {
    features: matrixFrom(rows.map((_, row) => columns.map((column) => column[row]))),
    target: targetFrom(labels, name === 'housing' ? 0 : new Set(labels).size),
  }
}

function numbersOf(cells: readonly string[]): number[] {
  if (cells.every((cell) => !Number.isNaN(Number(cell)))) return cells.map(Number.parseFloat)
  const levels = [...new Set(cells)].sort()
  return cells.map((cell) => levels.indexOf(cell))
}

/**
 * Twenty normal features, of which five bear on a noisy label. Over the rows, the strongest effect
 * turns by `drift` radians toward a sixth.
 */
function generated(random: Random, count: number, drift: number): Data {
  const rows = Array.from({ length: count }, () =>
    Array.from({ length: 20 }, () => random.normal()),
  )
  const labels = rows.map(([a, b, c, d, e, f], row) => {
    const strongest = a * Math.cos((drift * row) / count) + f * Math.sin((drift * row) / count)
    return Number(strongest + b * c + Math.sin(2 * d) + 0.5 * e + random.normal() > 0)
  })
  return { features: matrixFrom(rows), target: targetFrom(labels, 2) }
}
