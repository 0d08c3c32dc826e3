import { mean, variance } from '../src/base/moments.ts'

export function markdownTable(header: readonly string[], rows: readonly string[][]): string {
  return `${[markdownHeader(header), ...rows.map(markdownRow)].join('\n')}\n`
}

/** For a table whose rows are printed as they come. */
export function markdownHeader(names: readonly string[]): string {
  return `${markdownRow(names)}\n${markdownRow(names.map(() => '---'))}`
}

export function markdownRow(cells: readonly (string | undefined)[]): string {
  return `| ${cells.join(' | ')} |`
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`
}

export function withCommas(count: number): string {
  return count.toLocaleString('en-US')
}

/** The mean, and its standard error. */
export function withError(values: readonly number[], digits: number): string {
  const error = Math.sqrt(variance(values) / values.length)
  return `${mean(values).toFixed(digits)} ± ${error.toFixed(digits)}`
}
