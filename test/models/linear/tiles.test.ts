import fc from 'fast-check'
import { it } from 'vitest'
import { Cache } from '../../../src/base/cache.ts'
import { Random } from '../../../src/base/random.ts'
import { range } from '../../../src/base/rows.ts'
import { matrixOf } from '../../../src/features/matrix.ts'
import { designOf } from '../../../src/models/linear/design.ts'
import { TILE_ROWS } from '../../../src/models/numeric/column-reader.ts'
import { expectClose } from '../numeric-checks.ts'

const GAPS = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]

/** Standard scores, in which what is not finite counts as the mean. */
function standardScores(values) {
  const known = values.filter(Number.isFinite)
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length
  const squares = known.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  const deviation = Math.sqrt(squares / values.length)
  return values.map((value) =>
    Number.isFinite(value) && squares > 0 ? (value - mean) / deviation : 0,
  )
}

it('tiles hold the standard scores of any rows, whatever the other rows hold', () => {
  // The last shape takes several blocks of rows.
  const shapes = fc.constantFrom([9, 2], [70, 3], [420, 520])
  const property = fc.property(fc.nat(), shapes, (seed, [count, width]) => {
    const random = new Random(seed)
    const rows = range(3, count).filter((row) => row === 3 || random.float() < 0.7)
    const columns = Array.from({ length: width }, () => {
      const column = new Float32Array(count).fill(1e30)
      for (const row of rows) column[row] = GAPS[random.below(20)] ?? 100 + random.normal()
      return column
    })
    const names = columns.map((_, at) => `x${at}`)
    const features = matrixOf([{ kind: 'dense', names, columns }], 'table')
    const { tiles } = designOf({ features, rows, key: 'rows', cache: new Cache() })
    for (const slot of [0, width - 1]) {
      const placeOf = (at) =>
        (Math.floor(at / TILE_ROWS) * (width + 1) + slot) * TILE_ROWS + (at % TILE_ROWS)
      const expected = standardScores(Array.from(rows, (row) => columns[slot][row]))
      expectClose(
        expected.map((_, at) => tiles[placeOf(at)]),
        expected,
        1e-6,
      )
    }
  })
  fc.assert(property, { seed: 1, numRuns: 10, examples: [[1, [420, 520]]] })
})
