import { expect, test } from 'vitest'
import { runCommand } from '../../src/evaluate/code/command.ts'
import { checkPlaceholders, filledCommand } from '../../src/evaluate/code/placeholders.ts'
import { metricsFrom, printedScores } from '../../src/evaluate/code/scores.ts'

const metricsIn = (output) => metricsFrom(printedScores(output, 'train'), 'loss')

test.each([
  ['a number after a progress bar', '50%\r100%\r\n.25\r\n'],
  ['a number in colour', '\x1b[32m2.5e-01\x1b[0m\n'],
  ['JSON that chatter follows', '{"loss": 9}\n{"loss": 0.25}\nwandb: synced 3 files\n'],
  ['indented JSON', '{\n  "loss": 0.25,\n  "best": {\n    "epoch": 3\n  }\n}\nDone.'],
  ['a Python dict', "{'loss': 0.25, 'auc': nan, 'model': 'x', 'ok': True, 'history': [1, 2]}"],
  ['JSON with what Python writes for no number', '{"loss":0.25,"auc":NaN,"odds":-Infinity}'],
])('a score is read from %s', (_, output) => {
  expect(metricsIn(output)).toEqual({ loss: 0.25 })
})

test.each([
  ['', /its last line was ""/],
  ['0.25\nDone.', /its last line was "Done."/],
  ['{"loss": 9}\n{"loss": [0.25}', /must print JSON/],
  ["{'loss': np.float64(0.25)}", /expected a number.*np.float64/],
])('no score is guessed from %j', (output, message) => {
  expect(() => metricsIn(output)).toThrow(message)
})

test('a loss that is not finite is left out, which fails its trial', () => {
  expect(['nan', '-inf', '{"loss": Infinity}'].map(metricsIn)).toEqual([{}, {}, {}])
})

test('a nested parameter fills an argument, or what follows its key', () => {
  const params = { optimiser: { rate: 0.1 }, sizes: [8, 4] }
  const command = ['train', '{optimiser.rate}', 'optim.lr={optimiser.rate}', '--sizes={sizes}', 3]
  checkPlaceholders(command, params)
  expect(filledCommand(command, params)).toEqual([
    'train',
    '0.1',
    'optim.lr=0.1',
    '--sizes=[8,4]',
    '3',
  ])
  expect(() => checkPlaceholders(['{optimiser.rat}'], params)).toThrow('no parameter')
})

test('a program that does not exist is named', async () => {
  const invocation = { params: {}, context: { trial: 0, seed: 1, artifacts: '' }, folder: '.' }
  await expect(runCommand(['./no-such-program'], invocation)).rejects.toThrow(
    'cannot start ./no-such-program: there is no such program',
  )
})
