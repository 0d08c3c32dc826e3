/** Calls of an exported model. Each gives the mean probability. peers/call_xgboost.py has their like. */
import { mean } from '../../../src/base/moments.ts'
import { data, loadModel, type Predictions, predict, recordsOf } from '../../../src/index.ts'
import type { Clock } from './call.ts'

const MODEL = 'model.foldwise'

export async function predictFile(clock: Clock, path: string): Promise<number> {
  return probabilityIn(await clock(() => predict(MODEL, { data: path })))
}

export async function predictTable(clock: Clock, path: string): Promise<number> {
  const [model, { table }] = await Promise.all([loadModel(MODEL), data(path)])
  return probabilityIn(await clock(() => model.predict(table)))
}

export async function predictRecords(clock: Clock, path: string): Promise<number> {
  const [model, { table }] = await Promise.all([loadModel(MODEL), data(path)])
  const records = recordsOf(table)
  return probabilityIn(await clock(() => model.predict(records)))
}

export async function predictSingly(clock: Clock, path: string): Promise<number> {
  const [model, { table }] = await Promise.all([loadModel(MODEL), data(path)])
  const records = recordsOf(table)
  const probabilities: number[] = []
  await clock(async () => {
    for (const record of records) probabilities.push(probabilityIn(await model.predict([record])))
  })
  return mean(probabilities)
}

export async function openModel(clock: Clock): Promise<void> {
  await clock(() => loadModel(MODEL))
}

function probabilityIn({ table }: Predictions): number {
  const last = table.columns.at(-1)
  return last?.kind === 'number' ? mean(last.values) : Number.NaN
}
