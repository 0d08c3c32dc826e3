import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bowl } from '../../bowl.ts'
import type { StoreCall } from '../calls/store.ts'
import type { Bench, Case } from '../case.ts'
import { foldwise, removeStore, SWEEP, sweep, trialsOf } from '../foldwise.ts'
import { type Operation, type Peer, peerCall, timeOperations } from '../operation.ts'
import { runPeer } from '../peer.ts'
import { ofTrials } from '../rows.ts'

export const queryCases: Record<string, Case> = {
  'rank-small': onSweep(100, rankings),
  'rank-large': onSweep(10_000, rankings),
  'store-small': onSweep(100, upkeep),
  'store-large': onSweep(20_000, upkeep),
}

const DUMP = 'store.dump'
/** The peers have it in their own words. */
const FILTER = 'x > 1 and loss < 30'

function onSweep(fullTrials: number, operationsOf: (bench: Bench) => Promise<Operation[]>): Case {
  return async (bench) => {
    const trials = bench.trials(fullTrials)
    await sweep(bench, { ...bowl(bench.folder, { sampler: 'random', trials }), seed: bench.seed })
    const rows = await timeOperations(bench, await operationsOf(bench))
    return ofTrials(trials, rows)
  }
}

/** The peers' stores are filled with our trials. */
async function rankings(bench: Bench): Promise<Operation[]> {
  const peers: Peer[] = ['Optuna on SQLite', 'MLflow']
  writeFileSync(join(bench.folder, 'trials.json'), JSON.stringify(await trialsOf(bench.folder)))
  for (const peer of peers) await runPeer(...peerCall(bench, peer, ['fill', 'trials.json']))
  return [
    {
      work: 'the top 20',
      command: ['leaderboard', SWEEP, '--top', '20'],
      call: ['leaderboard', SWEEP, { top: 20 }],
      peers,
    },
    {
      work: 'the top 20 that pass a filter',
      command: ['leaderboard', SWEEP, '--top', '20', '--where', FILTER],
      call: ['leaderboard', SWEEP, { top: 20, where: FILTER }],
      peers,
    },
    {
      work: 'all, in order',
      command: ['leaderboard', SWEEP, '--all', '--format', 'csv'],
      call: ['leaderboard', SWEEP, {}],
      peers,
    },
    { ...both('one trial', ['show', SWEEP, '7'], ['showTrial', SWEEP, 7]), peers },
    { ...both('importance', ['importance', SWEEP], ['importance', SWEEP]), peers: [peers[0]] },
  ]
}

async function upkeep({ folder }: Bench): Promise<Operation[]> {
  const restored = async (): Promise<void> => {
    await removeStore(folder)
    await foldwise(folder, ['restore', DUMP])
  }
  return [
    both('listing the sweeps', ['list'], ['list']),
    both('showing the sweep', ['show', SWEEP], ['show', SWEEP]),
    both('comparing two', ['show', SWEEP, '0', '1'], ['compare', SWEEP, [0, 1]]),
    both('a note', ['annotate', SWEEP, '--note', 'b'], ['annotate', SWEEP, { note: 'a' }]),
    both('the status', ['status'], ['status']),
    both('cancelling', ['cancel', SWEEP], ['cancel', SWEEP]),
    both('a report', ['report', SWEEP, '--out', 'report.html'], ['report', SWEEP]),
    both('a dump', ['dump', DUMP], ['dump', DUMP]),
    {
      work: 'restoring it, in a new store',
      command: ['restore', DUMP],
      call: ['restore', DUMP],
      reset: () => removeStore(folder),
    },
    { ...both('deleting', ['delete', SWEEP], ['remove', SWEEP]), reset: restored },
  ]
}

function both(work: string, command: readonly string[], call: StoreCall): Operation {
  return { work, command, call: ['onStore', ...call] }
}
