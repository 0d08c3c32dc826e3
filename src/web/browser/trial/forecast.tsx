import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { DEFAULT_STEPS } from '../../../predict/steps.ts'
import { changeQuery } from '../address.ts'
import { Fan } from '../charts/fan.tsx'
import { Lines } from '../charts/lines.tsx'
import { Choice, chosen } from '../parts/choice.tsx'
import { Section } from '../parts/layout.tsx'
import { Await } from '../parts/states.tsx'
import { useSource } from '../source.ts'
import { useView } from '../use-view.ts'
import { Compute } from './compute.tsx'
import type { TrialProps } from './props.ts'

const STEPS = ['5', '10', '20', '50', '100']

export function Forecast({ sweep, trial, query }: TrialProps): VNode | null {
  const { compute } = useSource()
  const steps = Number(query.steps ?? DEFAULT_STEPS)
  const target = { sweep: sweep.sweep, trial: trial.number, steps }
  const [computed, setComputed] = useState(0)
  const view = useView('forecast', target, { revision: computed })
  if (!compute && !view.data) return null
  const forecast = view.data && chosen(view.data, query.series)
  const tools = (
    <>
      {forecast && (
        <Choice
          label="Series"
          value={forecast.name}
          options={view.data?.map(({ name }) => name) ?? []}
          onChange={(series) => changeQuery({ series })}
        />
      )}
      {compute && (
        <Choice
          label="Steps"
          value={String(steps)}
          options={[...new Set([...STEPS, String(steps)])]}
          onChange={(steps) => changeQuery({ steps })}
        />
      )}
    </>
  )
  return (
    <Section title="Forecast" tools={tools}>
      <Await view={view}>
        {() =>
          forecast ? (
            <div class="grid">
              <Fan forecast={forecast} />
              <Lines
                title="Typical error by step"
                note="In the folds, beside that of assuming no change"
                xLabel="step"
                series={(['error', 'no_change_error'] as const).map((name) => ({
                  name,
                  x: forecast.steps.map((_, at) => at + 1),
                  y: forecast.steps.map((step) => step[name]),
                }))}
              />
            </div>
          ) : (
            compute && (
              <Compute
                key={steps}
                label={`Forecast ${steps} steps`}
                ownCode={sweep.own_code}
                run={() =>
                  compute('forecast', target).then(() => setComputed((times) => times + 1))
                }
              >
                The model can forecast past the end of the data by feeding its predictions back. The
                bounds come from its errors in the folds.
              </Compute>
            )
          )
        }
      </Await>
    </Section>
  )
}
