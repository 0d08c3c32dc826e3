import { paramsText } from '../../base/figures.ts'
import { type Direction, lossOf, type Value } from '../../search/space.ts'
import { tierOf } from '../../store/trials/trial.ts'
import type { RankedTrial } from '../../sweep/ranking.ts'
import type {
  Answer,
  LeaderboardPage,
  LeaderboardQuery,
  Query,
  Snapshot,
  ViewName,
} from '../api.ts'
import { own } from './format.ts'
import type { Source } from './source.ts'

type Answers = { [Name in ViewName]: (query: Query<Name>) => Answer<Name> }

export function snapshotSource(snapshot: Snapshot): Source {
  const { sweep, written_at, trials } = snapshot
  const isBest = (trial: number): boolean => trial === sweep.best?.number
  const answers: Answers = {
    sweeps: () => [sweep],
    workers: () => [],
    running: () => [],
    sweep: () => sweep,
    history: () => snapshot.history,
    leaderboard: (query) => pageOf(snapshot.leaders, query),
    trial: ({ trial }) => {
      if (trials[trial]) return trials[trial]
      throw new Error(
        `this report has pages only for the leading trials, and trial ${trial} is none`,
      )
    },
    diagnostics: ({ trial }) => (isBest(trial) ? snapshot.diagnostics : null),
    forecast: ({ trial }) => (isBest(trial) ? snapshot.forecast : null),
  }
  const downloads = new Map(
    snapshot.downloads.map(({ name, text }) => [
      name,
      URL.createObjectURL(new Blob([text], { type: 'text/csv' })),
    ]),
  )
  return {
    report: { sweep: sweep.sweep, written_at },
    get: async (name, query) => answers[name](query),
    hasTrial: (number) => number in trials,
    download: (_, name) => downloads.get(name),
  }
}

/** A filter is SQL's work, so without a store `where` is just words that a row must hold. */
function pageOf(
  leaders: readonly RankedTrial[],
  { where = '', by, direction = 'minimize', offset = 0, top }: LeaderboardQuery,
): LeaderboardPage {
  const words = where.toLowerCase().split(/\s+/)
  const trials = leaders.filter(({ params, state }) => {
    const text = `${state} ${paramsText(params)}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })
  if (by !== undefined) trials.sort(orderBy(by, direction))
  return { total: trials.length, trials: trials.slice(offset, offset + top) }
}

/** As in the store: trials that can win come first, and those without the field last. */
function orderBy(name: string, direction: Direction): (a: RankedTrial, b: RankedTrial) => number {
  const keyOf = ({ number, metrics, params }: RankedTrial): Value | undefined =>
    name === 'number' ? number : (own(metrics, name) ?? own(params, name))
  return (a, b) => {
    const [x, y] = [keyOf(a), keyOf(b)]
    const gap =
      typeof x === 'number' && typeof y === 'number' ? x - y : `${x}`.localeCompare(`${y}`)
    const missing = Number(x === undefined) - Number(y === undefined)
    return tierOf(a) - tierOf(b) || missing || lossOf(direction, gap) || a.number - b.number
  }
}
