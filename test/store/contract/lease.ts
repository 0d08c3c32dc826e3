import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { keepArtifacts, putArtifacts } from '../../../src/store/blobs/artifacts.ts'
import { LeaseLostError } from '../../../src/store/errors.ts'
import type { Store } from '../../../src/store/store.ts'
import { cancelSweep } from '../../../src/store/sweeps/cancel.ts'
import { findOrCreateSweep, reviseSweep } from '../../../src/store/sweeps/create.ts'
import { deleteSweep } from '../../../src/store/sweeps/delete.ts'
import type { Holder } from '../../../src/store/sweeps/holder.ts'
import { acquireLease, releaseLease, renewLease } from '../../../src/store/sweeps/lease.ts'
import { getSweep } from '../../../src/store/sweeps/read.ts'
import { readProgress, saveProgress } from '../../../src/store/trials/progress.ts'
import { readTrials } from '../../../src/store/trials/read.ts'
import { saveTrials } from '../../../src/store/trials/save.ts'
import { AWKWARD, collect, definition, result, runningSweep } from '../samples.ts'

export function leaseContract(store: () => Store) {
  const state = async (id: number) => (await getSweep(store(), id))?.state
  const expire = (id: number) =>
    store().query(
      'UPDATE foldwise.sweep SET lease_expires_at = now() - $2::interval WHERE id = $1',
      [id, '1s'],
    )
  const changeHolder = (id: number, changes: Partial<Holder>) =>
    store().query('UPDATE foldwise.sweep SET lease_holder = lease_holder || $2 WHERE id = $1', [
      id,
      changes,
    ])
  const deadPid = () => spawnSync('true').pid

  test('of several rivals one gets the lease, and the others learn who', async () => {
    const { sweep } = await findOrCreateSweep(store(), definition())
    const tries = await Promise.all([1, 2, 3, 4].map(() => acquireLease(store(), sweep.id)))
    const refused = { holder: { pid: process.pid } }
    expect(tries.filter(({ lease }) => !lease)).toMatchObject([refused, refused, refused])
    expect(await state(sweep.id)).toBe('running')
  })

  test('a claim that is repeated gets the lease again', async () => {
    const { sweep } = await findOrCreateSweep(store(), definition())
    await acquireLease(store(), sweep.id, { claim: 'mine' })
    expect((await acquireLease(store(), sweep.id, { claim: 'mine' })).lease).toBeDefined()
  })

  test('a dead process of this machine is taken over at once', async () => {
    const { sweep } = await runningSweep(store())
    await changeHolder(sweep.id, { pid: deadPid() })
    expect(await state(sweep.id)).toBe('stopped')
    expect((await acquireLease(store(), sweep.id)).lease?.number).toBe(2)
  })

  test('a process of another machine is taken over only after its lease expires', async () => {
    const { sweep } = await runningSweep(store())
    await changeHolder(sweep.id, { pid: deadPid(), machine: 'elsewhere' })
    expect((await acquireLease(store(), sweep.id)).lease).toBeUndefined()
    await expire(sweep.id)
    expect(await state(sweep.id)).toBe('stopped')
    expect((await acquireLease(store(), sweep.id)).lease?.number).toBe(2)
  })

  test('an expired lease that nobody took can be renewed', async () => {
    const { sweep, lease } = await runningSweep(store())
    await expire(sweep.id)
    expect(await renewLease(store(), lease)).toBe('held')
    expect(await state(sweep.id)).toBe('running')
  })

  test('no write of a former coordinator gets through', async () => {
    const { sweep, lease } = await runningSweep(store())
    await expire(sweep.id)
    await acquireLease(store(), sweep.id)
    const writes = [
      () => saveTrials(store(), lease, { proposals: [{ number: 0, params: {} }] }),
      () => reviseSweep(store(), lease, definition()),
      () => putArtifacts(store(), lease, []),
      () => keepArtifacts(store(), lease, []),
      () => releaseLease(store(), lease, { state: 'finished' }),
    ]
    for (const write of writes) await expect(write()).rejects.toThrow(LeaseLostError)
    await saveProgress(store(), lease, { number: 0, curves: [] })
    expect(await renewLease(store(), lease)).toBe('lost')
    expect(await readProgress(store(), sweep.id)).toEqual([])
    expect(await collect(readTrials(store(), sweep.id))).toEqual([])
    expect(await state(sweep.id)).toBe('running')
  })

  test('the coordinator learns of a cancellation, and of a deletion', async () => {
    const { sweep, lease } = await runningSweep(store())
    expect(await cancelSweep(store(), sweep.id)).toBe(true)
    expect(await renewLease(store(), lease)).toBe('cancelled')
    expect(await saveTrials(store(), lease, {})).toBe('cancelled')
    await deleteSweep(store(), sweep.id)
    expect(await renewLease(store(), lease)).toBe('lost')
  })

  test('the conclusion of a finished sweep stays until another result comes', async () => {
    const { sweep, lease } = await runningSweep(store())
    const conclusion = { verdict: AWKWARD }
    await releaseLease(store(), lease, { state: 'finished', reason: 'target', conclusion })
    expect(await cancelSweep(store(), sweep.id)).toBe(false)
    expect(await getSweep(store(), sweep.id)).toMatchObject({ state: 'finished', reason: 'target' })

    const { lease: next = lease } = await acquireLease(store(), sweep.id)
    await saveTrials(store(), next, { proposals: [{ number: 0, params: {} }] })
    expect((await getSweep(store(), sweep.id))?.conclusion).toEqual(conclusion)
    await saveTrials(store(), next, { results: [{ number: 0, result: result(1) }] })
    expect((await getSweep(store(), sweep.id))?.conclusion).toBeUndefined()
  })
}
