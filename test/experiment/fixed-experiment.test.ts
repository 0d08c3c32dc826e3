import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { fixedExperiment } from '../../src/experiment/fixed-experiment.ts'
import { parseExperiment } from '../../src/experiment/load.ts'
import { project } from '../project.ts'

const files = project()

const SOURCE = `data: { path: a.csv, time: date, news: { path: n.csv, time: date, text: title } }
target: { class: code, positive: 0700 }
models: { decision_tree: }
`

test('a fixed experiment keeps leading zeros, and the default features with the news among them', async () => {
  const { experiment } = await parseExperiment(SOURCE, 'a.yaml')
  const text = fixedExperiment(
    SOURCE,
    experiment,
    { model: 'decision_tree' },
    { from: '.', to: '.' },
  )
  expect((await parseExperiment(text, 'b.yaml')).experiment).toMatchObject({
    target: { positive: '0700' },
    features: { columns: { type: 'columns' }, news: { type: 'sentiment' } },
  })
})

test('a fixed experiment keeps what an alias took from a section that it replaces', async () => {
  const source = `features: { moves: { type: lags, of: &pairs [a, b] } }
data: { path: a.csv, time: date }
target: { return: *pairs }
models: { ridge: }`
  const { experiment } = await parseExperiment(source, 'a.yaml')
  const text = fixedExperiment(source, experiment, { model: 'ridge' }, { from: '.', to: '.' })
  expect((await parseExperiment(text, 'b.yaml')).experiment.target.return).toEqual(['a', 'b'])
})

test("the files in a command, an option's included, are part of the sweep and are found from elsewhere", async () => {
  const { folder, write } = files
  for (const name of ['train.sh', 'table.csv']) write(name, '')
  const source = 'code: { command: [./train.sh, --data=table.csv, --fast] }\nparams: {}'
  const { experiment } = await parseExperiment(source, join(folder, 'a.yaml'))
  expect(Object.keys(experiment.sources)).toEqual(['table.csv', 'train.sh'])
  const commandIn = (to) =>
    parse(fixedExperiment(source, experiment, {}, { from: folder, to })).code.command
  expect(commandIn(folder)).toEqual(['./train.sh', '--data=table.csv', '--fast'])
  expect(commandIn(join(folder, 'sub'))).toEqual(['../train.sh', '--data=../table.csv', '--fast'])
})
