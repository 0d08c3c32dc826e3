import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Params } from '../../../src/search/space.ts'
import type { Store } from '../../../src/store/store.ts'
import { getSweep } from '../../../src/store/sweeps/read.ts'
import { readProgress, saveProgress } from '../../../src/store/trials/progress.ts'
import { getTrial, listEndedTrials, readTrials } from '../../../src/store/trials/read.ts'
import { saveTrials } from '../../../src/store/trials/save.ts'
import { AWKWARD, collect, result, runningSweep } from '../samples.ts'

export function trialContract(store: () => Store) {
  test('a result comes back whole', async () => {
    const whole = result(0.1 + 0.2, {
      standardError: 5e-324,
      metrics: { [AWKWARD]: 1e308 },
      folds: [{ [AWKWARD]: 1 }, {}],
      simulation: {
        blocks: { count: [2], sum: [-1], sumOfSquares: [1] },
        repeats: [{ sharpe: 1 }],
      },
      failure: { cause: AWKWARD, fold: 1 },
    })
    const params = { [AWKWARD]: AWKWARD }
    const { sweep } = await runningSweep(store(), [[params, whole]])
    expect(await getTrial(store(), sweep.id, 0)).toEqual({
      number: 0,
      params,
      prunable: false,
      result: whole,
    })
    for (const unknown of [1, -1, 0.5, 2 ** 31 - 1, 1e20]) {
      expect(await getTrial(store(), sweep.id, unknown)).toBeUndefined()
    }
  })

  test('any parameters and values come back bit for bit, in their order', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'\0\\"ud08{,é', '\ud800', '\udfff') })
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)
    const params = fc.dictionary(text, fc.oneof(text, number, fc.jsonValue()))
    const samples = fc.sample(fc.tuple(params, number), { seed: 1, numRuns: 300 })
    const { sweep } = await runningSweep(
      store(),
      samples.map(([params, value]) => [params as Params, result(value)]),
    )
    const trials = await listEndedTrials(store(), sweep.id)
    expect(JSON.stringify(trials.map(({ params, value }) => [params, value]))).toBe(
      JSON.stringify(samples),
    )
  })

  test('a repeated batch changes nothing, and the first result wins', async () => {
    const { sweep, lease } = await runningSweep(store())
    const batch = {
      proposals: [0, 1].map((number) => ({ number, params: { x: number } })),
      results: [0.1, 0.2].map((value) => ({ number: 0, result: result(value) })),
    }
    await Promise.all([saveTrials(store(), lease, batch), saveTrials(store(), lease, batch)])
    await saveTrials(store(), lease, { results: [{ number: 0, result: result(0.3) }] })
    expect((await getTrial(store(), sweep.id, 0))?.result?.values).toEqual([0.1])
    expect(await getSweep(store(), sweep.id)).toMatchObject({
      counts: { complete: 1, pending: 1 },
      best: { value: 0.1 },
    })
  })

  test('a batch with a result that was never proposed is refused whole', async () => {
    const { sweep, lease } = await runningSweep(store())
    const batch = {
      proposals: [{ number: 0, params: {} }],
      results: [{ number: 7, result: result(1) }],
    }
    await expect(saveTrials(store(), lease, batch)).rejects.toMatchObject({ passing: false })
    expect(await collect(readTrials(store(), sweep.id))).toEqual([])
  })

  test('a pending trial keeps its pruning reference, and an ended one that it had one', async () => {
    const { sweep, lease } = await runningSweep(store())
    const reference = { leaders: [[0.5, 0.25]], margin: 2 }
    await saveTrials(store(), lease, {
      proposals: [0, 1].map((number) => ({ number, params: {}, reference })),
      results: [{ number: 0, result: result(1) }],
    })
    expect(await collect(readTrials(store(), sweep.id))).toEqual([
      { number: 0, params: {}, prunable: true, result: result(1) },
      { number: 1, params: {}, prunable: true, reference },
    ])
    expect(await listEndedTrials(store(), sweep.id)).toHaveLength(1)
  })

  test('trials are read in order across pages', async () => {
    const { sweep, lease } = await runningSweep(store())
    const numbers = Array.from({ length: 4001 }, (_, number) => number)
    await saveTrials(store(), lease, {
      proposals: numbers.map((number) => ({ number, params: {} })),
    })
    const trials = await collect(readTrials(store(), sweep.id, 1))
    expect(trials.map(({ number }) => number)).toEqual(numbers.slice(1))
  })

  test('a trial has its latest progress until it ends', async () => {
    const { sweep, lease } = await runningSweep(store())
    await saveTrials(store(), lease, { proposals: [{ number: 0, params: {} }] })
    await saveProgress(store(), lease, { number: 0, curves: [3] })
    await saveProgress(store(), lease, { number: 0, curves: [3, 2] })
    expect(await readProgress(store(), sweep.id)).toEqual([{ number: 0, curves: [3, 2] }])
    await saveTrials(store(), lease, { results: [{ number: 0, result: result(1) }] })
    await saveProgress(store(), lease, { number: 0, curves: [3, 2, 1] })
    expect(await readProgress(store(), sweep.id)).toEqual([])
  })

  test('writing and reading a new sweep never pairs each trial with every other', async () => {
    const { sweep, lease } = await runningSweep(store())
    const numbers = [...Array(300).keys()]
    let passedOver = 0
    const explain = async (text, values) => {
      const plan = JSON.stringify(await store().query(`EXPLAIN ANALYZE ${text}`, values))
      for (const [, rows] of plan.matchAll(/Removed by Join Filter: (\d+)/g)) passedOver += +rows
      return text.includes('INSERT') ? [{}] : []
    }
    const explaining = { query: explain, prepared: explain } as Store
    await saveTrials(explaining, lease, {
      proposals: numbers.map((number) => ({ number, params: {} })),
      results: numbers.map((number) => ({ number, result: result(number) })),
    })
    await collect(readTrials(explaining, sweep.id))
    expect(await listEndedTrials(store(), sweep.id)).toHaveLength(numbers.length)
    expect(passedOver).toBeLessThan(numbers.length)
  })
}
