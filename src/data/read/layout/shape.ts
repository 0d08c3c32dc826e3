import { isValue, type Kind, kindOf } from '../spelling/kind.ts'
import { heaviest } from '../votes.ts'
import { extent, type Row } from './row.ts'

/** How one row compares with the columns that hold numbers or times. */
export interface Fit {
  readonly values: number
  readonly misfits: number
}

/** What the rows of data at the head of a file have in common. */
export class Shape {
  /** The usual count of cells. */
  readonly width: number
  /** The usual kind of each column. */
  readonly kinds: readonly Kind[]
  /** The first column that holds anything, and the one after the last. */
  readonly start: number
  readonly end: number

  /** `rows` are not blank. Those with values weigh most, so titles and headers do not count. */
  constructor(rows: readonly Row[]) {
    const judged = rows.map((row) => {
      const kinds = row.cells.map((cell) => kindOf(cell))
      return { row, kinds, values: kinds.filter(isValue).length }
    })
    const weights = judged.map(({ kinds, values }, at) => {
      return [kinds.length, 1 + 2 * values + at / rows.length] as const
    })
    this.width = heaviest(weights) ?? 0
    const usual = judged.filter(({ kinds }) => kinds.length === this.width)
    const valued = usual.filter(({ values }) => values > 0)
    // A few numbers in a table of words make no column of numbers.
    const isWordy = valued.length < Math.min(usual.length / 2, (usual.length - 6) / 4)
    const body = valued.length === 0 || isWordy ? usual.slice(usual.length >> 1) : valued
    const lastFirst = body.map(({ kinds }) => kinds).reverse()
    this.kinds = Array.from({ length: this.width }, (_, column) => usualKind(lastFirst, column))
    this.start = Math.min(...body.map(({ row }) => row.cells.findIndex((cell) => cell !== '')))
    this.end = Math.max(...body.map(({ row }) => extent(row)))
  }

  get hasValues(): boolean {
    return this.kinds.some(isValue)
  }

  fit(row: Row): Fit {
    let values = 0
    let misfits = 0
    this.kinds.forEach((usual, column) => {
      if (!isValue(usual)) return
      const kind = kindOf(row.cells[column])
      if (kind === usual) values++
      else if (kind !== 'missing') misfits++
    })
    return { values, misfits }
  }

  /** Whether the row starts as titles and footnotes do: with a label, or a word in place of a time. */
  isLabelled(row: Row): boolean {
    const first = String(row.cells[this.start] ?? '')
    if (kindOf(first) !== 'word') return false
    return first.endsWith(':') || (this.kinds[this.start] === 'time' && !/^\d/.test(first))
  }
}

/** The commonest kind that a column's filled cells have; the first of equals. */
function usualKind(rows: readonly (readonly Kind[])[], column: number): Kind {
  const counts = new Map<Kind, number>()
  for (const kinds of rows) counts.set(kinds[column], (counts.get(kinds[column]) ?? 0) + 1)
  counts.delete('missing')
  return heaviest(counts) ?? 'missing'
}
