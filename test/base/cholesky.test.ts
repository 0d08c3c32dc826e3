import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Cholesky } from '../../src/base/cholesky.ts'
import { Random } from '../../src/base/random.ts'
import { dot, rowOf } from '../../src/base/vectors.ts'

it('solves the equations that are left after columns are dropped', () => {
  const size = 6
  const property = fc.property(fc.nat(), fc.uniqueArray(fc.nat(size - 1)), (seed, dropped) => {
    const random = new Random(seed)
    const draw = (length) => Float64Array.from({ length }, () => random.normal())
    const columns = Array.from({ length: size }, () => draw(2 * size))
    const matrix = Float64Array.from(columns.flatMap((a) => columns.map((b) => dot(a, b))))
    const wanted = draw(size)
    const factor = new Cholesky(matrix, size)
    for (const column of dropped) factor.drop(column)
    const solution = factor.solve(wanted.slice())
    for (let at = 0; at < size; at++) {
      if (dropped.includes(at)) expect(solution[at]).toBe(0)
      else expect(dot(rowOf(matrix, at, size), solution)).toBeCloseTo(wanted[at], 9)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})
