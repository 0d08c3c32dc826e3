import { expect, test } from 'vitest'
import type { Store } from '../../../src/store/store.ts'
import { annotateSweep } from '../../../src/store/sweeps/annotate.ts'
import { findOrCreateSweep, reviseSweep } from '../../../src/store/sweeps/create.ts'
import { deleteSweep } from '../../../src/store/sweeps/delete.ts'
import { acquireLease } from '../../../src/store/sweeps/lease.ts'
import { findSweep, getSweep, listSweeps } from '../../../src/store/sweeps/read.ts'
import { AWKWARD, definition, result, runningSweep } from '../samples.ts'

export function sweepContract(store: () => Store) {
  const create = (changes = {}) => findOrCreateSweep(store(), definition(changes))

  test('a sweep comes back as it was given, key order and awkward text included', async () => {
    const json = `{"zebra":${JSON.stringify(AWKWARD)},"__proto__":{"$type":"Bytes"},"a":1e-320}`
    const given = definition({
      experiment: JSON.parse(json),
      setup: { overlap: 0.1 },
      tags: ['x'],
      note: 'n',
      commit: 'abc',
    })
    const { sweep, created, previous } = await findOrCreateSweep(store(), given)
    const { experiment, ...rest } = given
    expect(JSON.stringify(sweep.experiment)).toBe(json)
    expect(sweep).toMatchObject({ ...rest, ordinal: 1, state: 'stopped' })
    expect([created, previous]).toEqual([true, undefined])
    expect(Math.abs(sweep.createdAt.getTime() - Date.now())).toBeLessThan(600_000)
  })

  test('names, tags and notes with NUL or lone surrogates can be stored and found', async () => {
    const text = { name: AWKWARD, source: AWKWARD, tags: [AWKWARD], note: AWKWARD }
    const { sweep } = await create(text)
    expect((await findSweep(store(), AWKWARD)).id).toBe(sweep.id)
    expect(await listSweeps(store(), text)).toHaveLength(1)
  })

  test('rivals create one sweep for each identity, with ordinals that have no gaps', async () => {
    const found = await Promise.all(
      [...'aabbccdd'].map((identity) => create({ name: 'raced', identity })),
    )
    expect(found.filter(({ created }) => created)).toHaveLength(4)
    const sweeps = await listSweeps(store(), { name: 'raced' })
    expect(sweeps.map(({ ordinal }) => ordinal).sort()).toEqual([1, 2, 3, 4])
  })

  test('a name means the sweep last run, and NAME@N the Nth even after a deletion', async () => {
    const first = await create({ name: 'edited', identity: 'a' })
    const second = await create({ name: 'edited', identity: 'b' })
    expect(second.previous?.id).toBe(first.sweep.id)
    expect((await findSweep(store(), 'edited')).id).toBe(second.sweep.id)

    const again = await create({ name: 'edited', identity: 'a' })
    expect([again.created, again.previous?.id]).toEqual([false, second.sweep.id])
    await acquireLease(store(), first.sweep.id)
    expect((await findSweep(store(), 'edited')).id).toBe(first.sweep.id)

    await deleteSweep(store(), first.sweep.id)
    expect((await findSweep(store(), 'edited@2')).id).toBe(second.sweep.id)
    await expect(findSweep(store(), 'edited@1')).rejects.toThrow('"edited" has @2')
    await expect(findSweep(store(), 'editde')).rejects.toThrow('did you mean "edited"?')
  })

  test('the list counts trials by state, and has the best value that breaks no constraint', async () => {
    const { sweep } = await runningSweep(store(), [
      [{}, result(0.6)],
      [{}, result(0.9, { violation: 1 })],
      [{}, result(0.8, { state: 'pruned' })],
      [{}, result(0, { state: 'failed', values: [] })],
    ])
    const [listed] = await listSweeps(store(), { name: sweep.name })
    expect(listed.counts).toEqual({ complete: 2, pruned: 1, failed: 1, pending: 0 })
    expect(listed.best).toEqual({ number: 0, value: 0.6 })
  })

  test('the list filters by all of some tags, and by plain text in the note', async () => {
    const { sweep } = await create({ tags: ['red', 'old'], note: 'Up 5% in May' })
    await create({ tags: ['red'], note: 'up 50 in may' })
    await annotateSweep(store(), sweep.id, { addTags: ['blue', 'red'], removeTags: ['old'] })
    expect(await listSweeps(store(), { tags: ['red'] })).toHaveLength(2)
    expect(await listSweeps(store(), { tags: ['red', 'blue'] })).toMatchObject([
      { tags: ['red', 'blue'] },
    ])
    expect(await listSweeps(store(), { note: 'up 5%' })).toMatchObject([{ id: sweep.id }])
    await annotateSweep(store(), sweep.id, { note: '' })
    expect((await getSweep(store(), sweep.id))?.note).toBeUndefined()
  })

  test('continuing a sweep updates what was asked for and keeps its tags and note', async () => {
    const { sweep, lease } = await runningSweep(store(), [], { tags: ['kept'], note: 'kept' })
    await reviseSweep(store(), lease, definition({ wanted: 500, tags: ['added'] }))
    expect(await getSweep(store(), sweep.id)).toMatchObject({
      wanted: 500,
      tags: ['kept', 'added'],
      note: 'kept',
    })
  })

  test('continuing a sweep undoes no annotation, until the experiment has a new note', async () => {
    const written = (note) => ({ tags: ['draft'], note, experiment: { tags: ['draft'], note } })
    const { sweep, lease } = await runningSweep(store(), [], written('first'))
    await annotateSweep(store(), sweep.id, { removeTags: ['draft'], note: 'signed off' })
    await reviseSweep(store(), lease, definition(written('first')))
    expect(await getSweep(store(), sweep.id)).toMatchObject({ tags: [], note: 'signed off' })
    await reviseSweep(store(), lease, definition(written('second')))
    expect(await getSweep(store(), sweep.id)).toMatchObject({ tags: [], note: 'second' })
  })
}
