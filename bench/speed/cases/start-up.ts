import { packageFile } from '../../../src/base/package.ts'
import type { Bench, Case, Row } from '../case.ts'
import { medianRun, timeCommand } from '../command.ts'
import { foldwise, SWEEP, storeClosed, sweep } from '../foldwise.ts'
import { removing, timeOperations } from '../operation.ts'
import { inSeconds } from '../rows.ts'
import { STUDY_SIZE } from '../sources.ts'

export const startUpCases: Record<string, Case> = { 'start-up': startUp }

async function startUp(bench: Bench): Promise<Row[]> {
  const { folder } = bench
  const sections = { ...(await STUDY_SIZE(bench)), search: { trials: 1 } }
  const imported = await medianRun(11, () =>
    timeCommand([process.execPath, packageFile('dist/index.js')]),
  )
  return [
    await within(0.1, '`--help`', 11, () => foldwise(folder, ['--help'])),
    await within(3, 'a one-trial run in a new folder', 3, () => sweep(bench, sections)),
    await within(1.5, '`leaderboard` while the store is not running', 3, async () => {
      await storeClosed(folder)
      return foldwise(folder, ['leaderboard', SWEEP])
    }),
    {
      work: 'starting Node.js and importing the library; median of 11',
      ours: inSeconds(imported.seconds),
    },
    ...(await timeOperations(bench, [
      { work: 'the JSON Schema', command: ['schema'], call: ['schema'] },
      {
        work: 'writing an example',
        command: ['init', '--dir', 'example'],
        call: ['init', { dir: 'example' }],
        reset: removing(bench, 'example'),
      },
    ])),
  ]
}

async function within(
  limit: number,
  work: string,
  repeats: number,
  run: () => Promise<{ seconds: number }>,
): Promise<Row> {
  const { seconds } = await medianRun(repeats, run)
  return {
    work: `${work}; median of ${repeats}`,
    ours: inSeconds(seconds),
    target: `under ${limit} s`,
    met: seconds < limit,
  }
}
