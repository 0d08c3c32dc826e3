import type { VNode } from 'preact'
import type { Direction } from '../../../search/space.ts'
import { countEnded } from '../../../store/sweeps/sweep.ts'
import type { SweepView } from '../../api.ts'
import { type Address, changeQuery } from '../address.ts'
import { count, revisionOf } from '../format.ts'
import { Choice } from '../parts/choice.tsx'
import { Section } from '../parts/layout.tsx'
import { Await, Empty } from '../parts/states.tsx'
import { useSource } from '../source.ts'
import { useView } from '../use-view.ts'
import { Filter } from './filter.tsx'
import { TrialTable } from './trial-table.tsx'

const PAGE = 10
const RANK = 'rank'

export function Leaderboard({
  sweep,
  query,
}: { sweep: SweepView } & Pick<Address, 'query'>): VNode {
  const { report } = useSource()
  const { where, by, order } = query
  const page = Math.max(1, Number.parseInt(query.page ?? '', 10) || 1)
  const natural = (name?: string): Direction =>
    sweep.metrics.find((metric) => metric.name === name)?.direction ?? 'minimize'
  const direction = order ? (order === 'desc' ? 'maximize' : 'minimize') : natural(by)
  const offset = (page - 1) * PAGE
  const view = useView(
    'leaderboard',
    { sweep: sweep.sweep, where, by, direction, offset, top: PAGE },
    { revision: revisionOf(sweep) },
  )
  const sort = (name: string): void => {
    const reversed = direction === 'maximize' ? 'asc' : 'desc'
    changeQuery({ by: name === RANK ? '' : name, order: name === by ? reversed : '', page: '' })
  }
  const fields = [...sweep.metrics, ...sweep.space].map(({ name }) => name)
  const tools = (
    <>
      <Filter sweep={sweep} where={where} />
      <Choice
        label="Sort by"
        value={by ?? RANK}
        options={[...new Set([RANK, 'number', ...fields])]}
        onChange={sort}
      />
    </>
  )
  return (
    <Section title="Leaderboard" tools={tools}>
      <Await view={view}>
        {({ trials, total }) =>
          total === 0 ? (
            <Empty title={where ? 'No trial passes this filter' : 'No trial has ended yet'} />
          ) : (
            <div class={view.error ? 'card flush stale' : 'card flush'}>
              <TrialTable
                sweep={sweep}
                trials={trials}
                by={by}
                direction={direction}
                onSort={sort}
              />
              <footer>
                <span class="quiet">
                  {trials.some((trial) => trial.ties_with_best) &&
                    '± standard error · ≈ the folds cannot tell it from the best'}
                  {report &&
                    !where &&
                    total < countEnded(sweep.trials) &&
                    ` This report holds the best ${count(total)} trials.`}
                </span>
                <Pager page={page} total={total} />
              </footer>
            </div>
          )
        }
      </Await>
    </Section>
  )
}

function Pager({ page, total }: { page: number; total: number }): VNode {
  const last = Math.ceil(total / PAGE)
  // A disabled button would drop the keyboard's focus on the last page.
  const turn = (label: string, to: number): VNode => (
    <button
      type="button"
      aria-disabled={to === page}
      onClick={() => changeQuery({ page: to > 1 ? to : '' })}
    >
      {label}
    </button>
  )
  return (
    <nav aria-label="Pages of the leaderboard">
      <span class="quiet">
        {page <= last
          ? `${count((page - 1) * PAGE + 1)}–${count(Math.min(total, page * PAGE))}`
          : 'None'}{' '}
        of {count(total)}
      </span>
      {turn('Previous', Math.min(last, Math.max(1, page - 1)))}
      {turn('Next', Math.min(last, page + 1))}
    </nav>
  )
}
