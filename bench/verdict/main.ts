// How often whole sweeps end in a claim of an edge, where there is none and where one was planted.
//
//     npx tsx bench/verdict/main.ts [--share 0.1]
//
// It prints Markdown, and fails if a target is missed. `--share` runs that share of the sweeps.

import { parseArgs } from 'node:util'
import { sum } from '../../src/base/moments.ts'
import { markdownTable, percent } from '../markdown.ts'
import { EAGERLY_PRUNED, RANDOM_WALKS, STRONG_SIGNALS, TRIALS, WEAK_EDGES } from './cases.ts'
import { type Claims, claimsOn } from './claims.ts'

const GROUPS = [
  { title: 'Random walks', cases: RANDOM_WALKS, sweeps: 1000, least: 0, most: 0.05 },
  { title: 'Autocorrelation of 0.3', cases: STRONG_SIGNALS, sweeps: 200, least: 0.9, most: 1 },
  { title: 'Sharpe ratio of 1', cases: WEAK_EDGES, sweeps: 200, least: 0, most: 1 },
  { title: 'Eager pruning', cases: EAGERLY_PRUNED, sweeps: 200, least: 0, most: 0.05 },
]
const HEADER = [
  ...['case', 'objective', 'sweeps'],
  ...['`better`', 'shuffled: claims', 'best score', 'shuffled: best score'],
]

const { values } = parseArgs({ options: { share: { type: 'string', default: '1' } } })

function perSweep(cases: readonly Claims[], key: 'claims' | 'pruned'): number {
  const total = (of: 'sweeps' | typeof key): number => sum(cases.map((one) => one[of]))
  return total(key) / total('sweeps')
}

for (const { title, cases, sweeps, least, most } of GROUPS) {
  const each = Math.ceil((sweeps * Number(values.share)) / cases.length)
  const usual: Claims[] = []
  const shuffled: Claims[] = []
  for (const one of cases) {
    console.error(`${title}: ${one.name}`)
    usual.push(await claimsOn(one, each, 'default'))
    shuffled.push(await claimsOn(one, each, 'shuffled'))
  }
  const rows = cases.map(({ name }, at) => {
    const both = [usual[at], shuffled[at]]
    return [
      ...[name, `\`${usual[at].objective}\``, String(each)],
      ...both.map(({ claims }) => percent(claims / each)),
      ...both.map(({ score }) => score.toPrecision(3)),
    ]
  })
  const [rate, shuffledRate] = [usual, shuffled].map((claims) => perSweep(claims, 'claims'))
  const all = ['all', '', String(each * cases.length), percent(rate), percent(shuffledRate), '', '']
  console.log(`## ${title}\n\n${markdownTable(HEADER, [...rows, all])}`)
  console.log(`${percent(perSweep(usual, 'pruned') / TRIALS)} of the trials were pruned.\n`)
  if (rate < least || rate > most) {
    console.error(`${title}: ${percent(rate)} is outside ${percent(least)} to ${percent(most)}`)
    process.exitCode = 1
  }
}
