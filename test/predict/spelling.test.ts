import { beforeAll, expect, test } from 'vitest'
import { predict, recordsOf, run } from '../../src/index.ts'
import { project } from '../project.ts'

const comma = (number) => String(number).replace('.', ',')
const row = (_, at) => {
  const [amount, flag, code] = [((at * 37) % 101) * 30.5, at % 2, at % 3]
  const day = `${10 + (at % 19)}/01/2024`
  const y = amount + 1e4 * flag + 1e5 * code
  return [comma(amount), ['FALSE', 'TRUE'][flag], ['01', '02', 'A3'][code], day, comma(y)].join(';')
}

const { write, store } = project({
  'rows.csv': ['amount;flag;code;day;y', ...Array.from({ length: 90 }, row)].join('\n'),
})

beforeAll(async () => {
  const file = write(
    'sum.yaml',
    'data: { path: rows.csv }\ntarget: { value: y }\nmodels: { ridge: { alpha: 1e-7 } }',
  )
  await run(file, { store, workers: 1 })
})

test.each([
  ['booleans in another case', 'amount,flag,code\n12.5,True,02', 110012.5],
  ['a code that lost its zero', 'amount,flag,code\n12.5,TRUE,1', 10012.5],
  ['a thousands mark alone', 'amount;flag;code\n1.234;TRUE;02', 111234],
  ['a decimal point that shows itself', 'amount,flag,code,y\n1.234,TRUE,02,0.5', 110001.234],
  ['a date that does not show its order', 'amount;flag;code;day\n1;FALSE;01;01/02/2024', 1],
])('new rows with %s mean what they did in training', async (_, text, expected) => {
  const { table } = await predict('sum', { store, data: write('new.csv', text) })
  expect(recordsOf(table)[0].prediction).toBeCloseTo(expected, 0)
})

test("records follow the experiment's marks of a missing value and its order of dates", async () => {
  const experiment = {
    data: { path: 'rows.csv', missing: [-999], date_order: 'dmy' },
    target: { value: 'y' },
    models: { ridge: null },
  }
  await run(write('marks.yaml', experiment), { store, workers: 1 })
  const of = async (amount, day) => {
    const data = [{ amount, flag: 'TRUE', code: '02', day }]
    return recordsOf((await predict('marks', { store, data })).table)[0].prediction
  }
  expect(await of(-999, '01/02/2024')).toBe(await of(null, new Date('2024-02-01')))
  expect(await of(1.234, '2024-02-01')).toBe(await of('1,234', '2024-02-01'))
})
