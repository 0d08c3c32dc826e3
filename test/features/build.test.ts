import { expect, test } from 'vitest'
import { Cache } from '../../src/base/cache.ts'
import { range } from '../../src/base/rows.ts'
import { applyFeatures, fitFeatures } from '../../src/features/build.ts'
import { featureColumns } from '../../src/features/matrix.ts'
import { chosen, load } from '../data/experiment.ts'

test('a column or category that two sets take is a feature once', async () => {
  const dataset = await load('x,z,kind,y|1,5,a,0|2,6,b,1|3,7,b,0|4,8,c,1', {}, { class: 'y' })
  const choices = [
    { of: ['x', 'kind'], max_categories: 1 },
    { of: ['z', 'x', 'kind'] },
    { of: 'z' },
  ]
  const sets = choices.map((given, at) => {
    const { set, params } = chosen({ type: 'columns', ...given })
    return { name: `set${at}`, featureSet: set, params, key: String(at) }
  })
  const source = { dataset, cache: new Cache() }
  const rows = range(0, 4)
  const { matrix, states } = fitFeatures(source, sets, { rows, key: 'all' })
  for (const each of [matrix, applyFeatures(source, sets, states)]) {
    expect(featureColumns(each, rows).map((values, at) => [each.names[at], ...values])).toEqual([
      ['x', 1, 2, 3, 4],
      ['kind=b', 0, 1, 1, 0],
      ['z', 5, 6, 7, 8],
      ['kind=a', 1, 0, 0, 0],
      ['kind=c', 0, 0, 0, 1],
    ])
  }
})
