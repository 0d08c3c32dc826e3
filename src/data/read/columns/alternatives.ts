import type { Levels } from './levels.ts'

/** A column's distinct texts, read under each of the conventions that the file might follow. */
export class Alternatives<Convention extends string> {
  /** By code; NaN where a text is missing or breaks the convention. */
  readonly values = {} as Record<Convention, Float64Array>
  /** The codes of the texts that are not missing. */
  readonly present: number[] = []

  constructor(
    readonly levels: Levels,
    private readonly conventions: readonly Convention[],
  ) {
    for (const convention of conventions) {
      this.values[convention] = new Float64Array(levels.size).fill(Number.NaN)
    }
  }

  /** The codes of the texts that a convention cannot read. */
  strays(convention: Convention): number[] {
    const values = this.values[convention]
    return this.present.filter((code) => Number.isNaN(values[code]))
  }

  /** The conventions that leave the fewest rows unread. */
  likeliest(): Convention[] {
    const unread = this.conventions.map((each) => this.levels.rowsWith(this.strays(each)))
    return this.conventions.filter((_, at) => unread[at] === Math.min(...unread))
  }

  /** The first text that two conventions read differently. */
  firstDispute(one: Convention, other: Convention): number | undefined {
    const [a, b] = [this.values[one], this.values[other]]
    return this.present.find((code) => !Object.is(a[code], b[code]))
  }
}
