import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tryLock } from 'fs-native-extensions'
import { expect, onTestFinished, test } from 'vitest'
import { packageFile } from '../../src/base/package.ts'
import { prepareFolder, reachOwner } from '../../src/store/embedded/client.ts'
import { NoStoreError } from '../../src/store/errors.ts'
import { openStore } from '../../src/store/open.ts'
import { getSweep, listSweeps } from '../../src/store/sweeps/read.ts'
import { saveTrials } from '../../src/store/trials/save.ts'
import { result, runningSweep } from './samples.ts'
import { useFolders } from './stores.ts'

const newFolder = useFolders()

async function open(folder: string) {
  const store = await openStore(folder)
  onTestFinished(() => store.close())
  return store
}

const ownerPid = (folder: string) => Number(readFileSync(join(folder, 'owner.lock'), 'utf8'))

async function until(condition: () => boolean) {
  while (!condition()) await sleep(5)
}

function isUnlocked(lockFile: string) {
  const file = openSync(lockFile, 'r+')
  const free = tryLock(file)
  closeSync(file)
  return free
}

test('commands that start together on a new folder with a long path share one store', async () => {
  const folder = join(newFolder(), 'é long '.repeat(20), 'path'.repeat(40))
  const stores = await Promise.all([1, 2, 3].map(() => open(folder)))
  await Promise.all(
    stores.map(async (store, index) => {
      const { sweep, lease } = await runningSweep(store)
      for (let number = 0; number < 20; number++) {
        await saveTrials(store, lease, { proposals: [{ number, params: {} }] })
        const echo = await store.transaction((query) => query('SELECT $1::integer AS n', [index]))
        expect(echo).toEqual([{ n: index }])
      }
      expect((await getSweep(stores[0], sweep.id))?.counts.pending).toBe(20)
    }),
  )
  expect(statSync(dirname(await reachOwner(folder))).mode & 0o777).toBe(0o700)
})

test('no trial is lost or doubled when owners are killed in the midst of writing', async () => {
  const folder = newFolder()
  const store = await open(folder)
  const { sweep, lease } = await runningSweep(store)
  const owners = new Set<number>()
  for (let number = 0; number < 30; number++) {
    const saving = saveTrials(store, lease, {
      proposals: [{ number, params: {} }],
      results: [{ number, result: result(number) }],
    })
    if (number % 10 === 5) {
      await sleep((number - 5) / 5)
      owners.add(ownerPid(folder))
      process.kill(ownerPid(folder), 'SIGKILL')
    }
    await saving
  }
  expect(owners.size).toBe(3)
  expect((await getSweep(store, sweep.id))?.counts).toMatchObject({ complete: 30, pending: 0 })
})

test('owners that are killed during the first start leave a folder that works', async () => {
  const folder = newFolder()
  prepareFolder(folder, true)
  for (const milestone of ['pglite.new/base', 'pglite', 'pglite/postmaster.pid']) {
    const owner = spawn(process.execPath, [packageFile('dist/embedded-server.js'), folder])
    await until(() => existsSync(join(folder, milestone)) || owner.exitCode !== null)
    owner.kill('SIGKILL')
    if (owner.exitCode === null) await once(owner, 'exit')
  }
  writeFileSync(join(folder, 'pglite/postmaster.pid'), '')
  expect(await listSweeps(await open(folder))).toEqual([])
})

test('a copy, and a new folder in the place of a removed one, are stores of their own', async () => {
  const [folder, copy] = [newFolder(), newFolder()]
  const original = await open(folder)
  await runningSweep(original)
  cpSync(folder, copy, { recursive: true })
  await runningSweep(original)
  await original.close()
  rmSync(folder, { recursive: true })

  const [successor, copied] = await Promise.all([open(folder), open(copy)])
  expect(await listSweeps(successor)).toHaveLength(0)
  expect(await listSweeps(copied)).toHaveLength(1)
})

test('an owner that is left alone exits, and a store of a later Postgres is then refused', async () => {
  const folder = newFolder()
  const store = await open(folder)
  const address = await reachOwner(folder)
  await store.close()
  await until(() => isUnlocked(join(folder, 'owner.lock')))
  expect(existsSync(address)).toBe(false)

  writeFileSync(join(folder, 'pglite/PG_VERSION'), '99\n')
  await expect(openStore(folder)).rejects.toThrow('written by a newer Foldwise')
})

test('a folder states its format, and a later one is refused untouched', async () => {
  const [folder, later] = [newFolder(), newFolder()]
  await open(folder)
  const { dependencies } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'))
  // Another PGlite may not open users' folders. With it come a new format and a way to convert them.
  expect([
    readFileSync(join(folder, 'store.format'), 'utf8'),
    dependencies['@electric-sql/pglite'],
  ]).toEqual(['1\n', '0.6.4'])

  mkdirSync(later)
  writeFileSync(join(later, 'store.format'), '2\n')
  for (const create of [true, false]) {
    await expect(openStore(later, { create })).rejects.toThrow('written by a newer Foldwise')
  }
  expect(readdirSync(later)).toEqual(['store.format'])
})

test('reading a folder with no store creates nothing', async () => {
  const folder = newFolder()
  await expect(openStore(folder, { create: false })).rejects.toThrow(NoStoreError)
  expect(existsSync(folder)).toBe(false)
})

test('a file is no place for a store', async () => {
  const file = newFolder()
  writeFileSync(file, '')
  await expect(openStore(file)).rejects.toThrow('it is a file')
})

test('clients share a prepared statement, whichever of them fails or leaves', async () => {
  const folder = newFolder()
  const [first, second] = await Promise.all([open(folder), open(folder)])
  const share = (store, by) => store.prepared('SELECT 12 / $1::integer AS share FROM late', [by])
  await expect(share(first, 1)).rejects.toThrow('"late" does not exist')
  await second.query('CREATE TABLE late AS SELECT 1')
  await expect(share(first, 0)).rejects.toThrow('division by zero')
  const shares = await Promise.all([share(first, 2), share(second, 3)])
  expect(shares).toEqual([[{ share: 6 }], [{ share: 4 }]])
  await first.close()
  expect(await share(second, 4)).toEqual([{ share: 3 }])

  const { lease } = await runningSweep(second)
  await second.query('VACUUM')
  for (let number = 0; number < 20; number++) {
    await saveTrials(second, lease, { proposals: [{ number, params: {} }] })
  }
  const [saving] = await second.query(
    `SELECT name, generic_plans::integer, cardinality(parameter_types) AS count
     FROM pg_prepared_statements WHERE statement LIKE '%INSERT INTO foldwise.trial%'`,
  )
  // Postgres plans a statement's first five runs one by one.
  expect(saving.generic_plans).toBe(21 - 5)
  // The plan was made for empty tables, and must do for large ones.
  const nulls = Array(saving.count).fill('null')
  const plan = JSON.stringify(await second.query(`EXPLAIN EXECUTE "${saving.name}" (${nulls})`))
  expect(plan).toContain('Index Scan using trial_pkey')
  expect(plan).not.toContain('Seq Scan')
})
