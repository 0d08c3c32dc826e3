import type { Clock, Column, Table, TextColumn } from './table.ts'

const MOST_EXAMPLES = 3

export type ColumnSummary = { readonly name: string; readonly missing: number } & (
  | { readonly kind: 'number'; readonly range?: Range }
  | { readonly kind: 'time'; readonly range?: Range; readonly clock: Clock }
  | { readonly kind: 'text'; readonly distinct: number; readonly commonest: readonly string[] }
)

/** The least and the greatest value; absent from a column without values. */
type Range = readonly [number, number]

/** Each column's type, range and count of missing values. */
export function describeTable(table: Table): ColumnSummary[] {
  return table.columns.map(describeColumn)
}

function describeColumn(column: Column): ColumnSummary {
  if (column.kind === 'text') return describeText(column)
  const { values, ...identity } = column
  let missing = 0
  let least = Number.POSITIVE_INFINITY
  let greatest = Number.NEGATIVE_INFINITY
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) missing++
    if (values[row] < least) least = values[row]
    if (values[row] > greatest) greatest = values[row]
  }
  return { ...identity, missing, ...(missing < values.length && { range: [least, greatest] }) }
}

function describeText({ name, codes, levels }: TextColumn): ColumnSummary {
  const counts = new Int32Array(levels.length)
  let missing = 0
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < 0) missing++
    else counts[codes[row]]++
  }
  let distinct = 0
  let commonest: number[] = []
  for (let code = 0; code < counts.length; code++) {
    if (counts[code] === 0) continue
    distinct++
    if (commonest.length === MOST_EXAMPLES && counts[code] <= counts[commonest[MOST_EXAMPLES - 1]])
      continue
    commonest = [...commonest, code].sort((a, b) => counts[b] - counts[a]).slice(0, MOST_EXAMPLES)
  }
  return {
    kind: 'text',
    name,
    missing,
    distinct,
    commonest: commonest.map((code) => levels[code]),
  }
}
