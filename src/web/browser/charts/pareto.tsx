import { dot, line } from '@observablehq/plot'
import type { VNode } from 'preact'
import { counted } from '../../../data/names.ts'
import type { History, Point, SweepView } from '../../api.ts'
import { type Address, changeQuery } from '../address.ts'
import { Choice, chosen } from '../parts/choice.tsx'
import { Card } from '../parts/layout.tsx'
import { marginFor } from './axes.ts'
import { ACCENT, Chart, MUTED, TIP } from './chart.tsx'
import { bestFirst, describe, radiusOf, scoreOf, useTrialLink } from './trials.ts'

export function Pareto(
  props: { sweep: SweepView; history: History } & Pick<Address, 'query'>,
): VNode {
  const { sweep, history, query } = props
  const [first, ...others] = sweep.objectives
  const other = chosen(others, query.against)
  const y = ({ values }: Point): number => values[sweep.objectives.indexOf(other)]
  const front = new Set(history.front)
  const points = history.points.filter(({ state }) => state === 'complete')
  const leading = bestFirst({ sweep, points: points.filter(({ number }) => front.has(number)) })
  return (
    <Card
      title="Pareto front"
      note={`${counted(front.size, 'trial')} that no other beats at every objective`}
      wide
    >
      <Choice
        label="Against"
        value={other.name}
        options={others.map(({ name }) => name)}
        onChange={(against) => changeQuery({ against })}
      />
      <Chart
        label={`${other.name} against ${first.name}`}
        height={300}
        legend={[
          ['on the front', ACCENT],
          ['beaten', MUTED],
        ]}
        inputs={[history, other.name]}
        link={useTrialLink(sweep)}
        draw={() => ({
          marginLeft: 20 + marginFor(points.map(y)),
          x: { label: `${first.name} (${first.direction})`, inset: 8 },
          y: { label: `${other.name} (${other.direction})`, inset: 8 },
          marks: [
            dot(points, {
              x: scoreOf,
              y,
              r: radiusOf(points),
              fill: MUTED,
              fillOpacity: 0.6,
              title: (point: Point) => describe(sweep, point),
              tip: TIP,
            }),
            // With more objectives the front is a surface, and a line through it would mean nothing.
            others.length === 1
              ? line(leading, { x: scoreOf, y, stroke: ACCENT, curve: 'step-after' })
              : null,
            dot(leading, { x: scoreOf, y, r: 4, fill: ACCENT }),
          ],
        })}
      />
    </Card>
  )
}
