/**
 * The cluster's three benchmarks, on a Postgres and a Redis that it starts. Prints a Markdown table.
 *
 *     npm run build && npx tsx bench/cluster/main.ts [SCALE]
 *
 * FOLDWISE_PYTHON names a Python with Optuna and psycopg2. A scale such as 0.02 shrinks every case,
 * to check that it runs; its figures then mean nothing.
 */
import { availableParallelism, cpus } from 'node:os'
import { markdownHeader, markdownRow } from '../markdown.ts'
import { emptyTrials } from './empty-trials.ts'
import { manySlots } from './many-slots.ts'
import { Rig } from './rig.ts'
import { twoWorkers } from './two-workers.ts'

const scale = Number(process.argv[2] ?? 1)
const rig = await Rig.start()
try {
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n`)
  console.log(markdownHeader(['case', 'measured', 'result', 'target', 'met']))
  for (const benchmark of [emptyTrials, twoWorkers, manySlots]) {
    for (const { name, measured, result, target, met } of await benchmark(rig, scale)) {
      console.log(markdownRow([name, measured, result, target, met ? 'yes' : 'no']))
    }
  }
} finally {
  await rig.close()
}
