import { beforeAll, expect, test } from 'vitest'
import {
  countTrials,
  type LeaderboardQuery,
  leaderboard,
  leaderboardStatement,
} from '../../../src/store/leaderboard/leaderboard.ts'
import type { Store } from '../../../src/store/store.ts'
import { findSweep } from '../../../src/store/sweeps/read.ts'
import type { Sweep } from '../../../src/store/sweeps/sweep.ts'
import { result, runningSweep } from '../samples.ts'

const forest = { model: 'random_forest' }
const boosting = { model: 'gradient_boosting' }

export function leaderboardContract(store: () => Store) {
  let small: Sweep
  let large: Sweep
  const numbers = async (query: LeaderboardQuery, sweep = small) =>
    (await leaderboard(store(), [sweep], query)).map(({ number }) => number)

  beforeAll(async () => {
    ;({ sweep: small } = await runningSweep(store(), [
      [forest, result(0, { state: 'failed', values: [], metrics: {} })],
      [forest, result(0.99, { state: 'pruned', metrics: { log_loss: 0.1 } })],
      [boosting, result(0.95, { violation: 0.1, metrics: { log_loss: 0.2 } })],
      [forest, result(0.6, { metrics: { log_loss: 2 } })],
      [boosting, result(0.7, { metrics: { accuracy: 0.7, log_loss: Number.NaN } })],
      [boosting, result(0.7, { metrics: { log_loss: 10 } })],
    ]))
    ;({ sweep: large } = await runningSweep(
      store(),
      Array.from({ length: 6000 }, (_, number) => [forest, result(number)]),
    ))
  })

  test('complete trials rank first, by objective and then by number', async () => {
    expect(await numbers({})).toEqual([4, 5, 3, 2, 1, 0])
    expect(await numbers({ top: 3, offset: 2 })).toEqual([3, 2, 1])
    expect(await leaderboard(store(), [small], { top: 1 })).toMatchObject([
      {
        sweepId: small.id,
        state: 'complete',
        value: 0.7,
        params: boosting,
        metrics: { accuracy: 0.7 },
      },
    ])
  })

  test('folds are given on request', async () => {
    const folds = async (folds: boolean) =>
      (await leaderboard(store(), [small], { folds }))[0].folds
    expect([await folds(false), await folds(true)]).toEqual([undefined, [{ accuracy: 0.7 }]])
  })

  test('any metric orders in either direction, with trials that lack it last', async () => {
    const by = (direction: 'minimize' | 'maximize') =>
      numbers({ by: { name: 'log_loss', direction } })
    expect(await by('minimize')).toEqual([3, 5, 4, 2, 1, 0])
    expect(await by('maximize')).toEqual([5, 3, 4, 2, 1, 0])
    expect(await numbers({ by: { name: 'accuracy', direction: 'minimize' } })).toEqual([
      3, 4, 5, 2, 1, 0,
    ])
  })

  test('the best of each model can be picked', async () => {
    expect(await numbers({ per: ['model'] })).toEqual([4, 3])
    expect(await numbers({ per: ['model'], where: 'number != 4', top: 1 })).toEqual([5])
    expect(await numbers({ per: ['random_forest.max_depth'] })).toEqual([])
  })

  test('several sweeps merge into one order', async () => {
    const { sweep } = await runningSweep(store(), [
      [forest, result(0.65)],
      [forest, result(0.8)],
    ])
    const merged = await leaderboard(store(), [small, sweep], { top: 4, offset: 1 })
    expect(merged.map(({ value }) => value)).toEqual([0.7, 0.7, 0.65, 0.6])
    expect(await countTrials(store(), [small, sweep], 'value > 0.68')).toBe(5)
  })

  test("a user's objectives and metrics are known by name, and less can be better", async () => {
    const objectives = ['cost', 'time'].map((name) => ({ name, direction: 'minimize' as const }))
    const { sweep } = await runningSweep(
      store(),
      [
        [{}, result(0, { values: [2, 10], metrics: { calls: 1 } })],
        [{}, result(0, { values: [1, 20], metrics: { calls: 2 } })],
      ],
      { objectives, metricNames: [] },
    )
    const current = await findSweep(store(), sweep.name)
    expect(await numbers({}, current)).toEqual([1, 0])
    expect(await numbers({ by: { name: 'time', direction: 'minimize' } }, current)).toEqual([0, 1])
    expect(await numbers({ where: 'calls = 2' }, current)).toEqual([1])
  })

  test('a filter finds trials among the leaders and far behind them', async () => {
    expect(await numbers({ where: 'accuracy < 5990', top: 2 }, large)).toEqual([5989, 5988])
    expect(await numbers({ where: 'accuracy < 1001', top: 2 }, large)).toEqual([1000, 999])
  })

  test.each([
    ['the top 20 are', { top: 20 }, 'score_rank', 20],
    ['the best of each model is', { per: ['model'] }, 'score_model_rank', 2],
  ])('%s read from an index, and no step touches more rows', async (_, query, index, rows) => {
    type Step = { 'Actual Rows': number; 'Index Name'?: string; Plans?: Step[] }
    const steps = (step: Step): Step[] => [step, ...(step.Plans ?? []).flatMap(steps)]
    const { text, values } = leaderboardStatement([large], query)
    const [plan] = await store().query<{ 'QUERY PLAN': [{ Plan: Step }] }>(
      `EXPLAIN (ANALYZE, FORMAT JSON) ${text}`,
      values,
    )
    const all = steps(plan['QUERY PLAN'][0].Plan)
    const indexes = all.flatMap((step) => step['Index Name'] ?? [])
    expect(indexes.sort()).toEqual(['result_pkey', index, 'trial_pkey'])
    expect(Math.max(...all.map((step) => step['Actual Rows']))).toBe(rows)
  })
}
