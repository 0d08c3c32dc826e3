import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { valueText } from '../../../base/figures.ts'
import type { History, SweepView } from '../../api.ts'
import { type Address, changeQuery } from '../address.ts'
import { Bars } from '../charts/bars.tsx'
import { HistoryChart } from '../charts/history.tsx'
import { Parallel } from '../charts/parallel.tsx'
import { Pareto } from '../charts/pareto.tsx'
import { Slice } from '../charts/slice.tsx'
import { Timeline } from '../charts/timeline.tsx'
import { own, percent, revisionOf } from '../format.ts'
import { Choice } from '../parts/choice.tsx'
import { Card, Section } from '../parts/layout.tsx'
import { Await, Empty } from '../parts/states.tsx'
import { useView } from '../use-view.ts'

const ALL = 'all models'
const MOST_PARAMETERS = 12
const FEWEST_TRIALS = 10

type Props = { sweep: SweepView } & Pick<Address, 'query'>

/** How the search went, and what the parameters did to the score. */
export function Search({ sweep, query }: Props): VNode {
  const view = useView('history', { sweep: sweep.sweep }, { revision: revisionOf(sweep) })
  return (
    <Await view={view}>
      {(history) =>
        history.points.length > 0 && (
          <>
            <Section
              title="Search"
              tools={
                history.stride > 1 && (
                  <span class="quiet">Drawn from one trial in {history.stride}, and the best</span>
                )
              }
            >
              <div class="grid">
                <HistoryChart sweep={sweep} points={history.points} />
                {sweep.objectives.length > 1 && (
                  <Pareto sweep={sweep} history={history} query={query} />
                )}
                {sweep.space.length > 0 && <Importance sweep={sweep} history={history} />}
                <Timeline sweep={sweep} points={history.points} thinned={history.stride > 1} />
              </div>
            </Section>
            <Parameters sweep={sweep} history={history} query={query} />
          </>
        )
      }
    </Await>
  )
}

function Importance({ sweep, history }: { sweep: SweepView; history: History }): VNode {
  const bars = history.importance
    .slice(0, MOST_PARAMETERS)
    .map(({ name, importance }) => ({ name, value: importance }))
  return (
    <Card
      title="Parameter importance"
      note="Share of the explained variation in the trials' scores"
    >
      {sweep.trials.complete < FEWEST_TRIALS ? (
        <Empty title="Too few trials">
          It takes {FEWEST_TRIALS} complete trials to weigh the parameters.
        </Empty>
      ) : bars[0].value > 0 ? (
        <Bars bars={bars} format={percent} />
      ) : (
        <Empty title="No parameter stands out">
          With these trials, no effect is larger than chance would give.
        </Empty>
      )}
    </Card>
  )
}

function Parameters({ sweep, history, query }: Props & { history: History }): VNode | null {
  const { model = ALL } = query
  const { points, models } = useMemo(() => {
    const complete = history.points.filter(({ state }) => state === 'complete')
    const names = complete.map(({ params }) => valueText(params.model ?? ALL))
    const models = [...new Set([ALL, ...names.toSorted()])]
    const all = model === ALL || !models.includes(model)
    return { points: complete.filter((_, at) => all || names[at] === model), models }
  }, [history, model])
  const varied = history.importance
    .flatMap(({ name }) => sweep.space.filter((dimension) => dimension.name === name))
    .filter(({ name }) => {
      const values = points.map(({ params }) => JSON.stringify(own(params, name)))
      return new Set(values.filter(Boolean)).size > 1
    })
  if (varied.length === 0 && model === ALL) return null
  const shown = query.parameters === 'all' ? varied : varied.slice(0, MOST_PARAMETERS)
  const tools = models.length > 2 && (
    <Choice
      label="Show"
      value={model}
      options={models}
      onChange={(model) => changeQuery({ model: model === ALL ? '' : model })}
    />
  )
  return (
    <Section title="Parameters" tools={tools}>
      {shown.length === 0 ? (
        <Empty title="Too few complete trials" />
      ) : (
        <div class="grid small">
          <Parallel sweep={sweep} points={points} dimensions={shown} />
          {shown.map((dimension) => (
            <Slice key={dimension.name} sweep={sweep} points={points} dimension={dimension} />
          ))}
        </div>
      )}
      {shown.length < varied.length && (
        <button type="button" onClick={() => changeQuery({ parameters: 'all' })}>
          Show all {varied.length} parameters
        </button>
      )}
    </Section>
  )
}
