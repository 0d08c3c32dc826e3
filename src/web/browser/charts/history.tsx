import { dot, line, ruleY } from '@observablehq/plot'
import type { VNode } from 'preact'
import type { Point } from '../../api.ts'
import { Card } from '../parts/layout.tsx'
import { countScale, marginFor } from './axes.ts'
import { Chart, INK, TIP } from './chart.tsx'
import {
  BASELINE,
  baselineLegend,
  compareScores,
  describe,
  legendOf,
  radiusOf,
  STATE_COLOURS,
  scoreOf,
  scoreScale,
  strongestBaseline,
  type TrialsProps,
  useTrialLink,
} from './trials.ts'

export function HistoryChart({ sweep, points: all }: TrialsProps): VNode | null {
  const link = useTrialLink(sweep)
  const points = all.filter(({ values }) => values.length > 0)
  if (points.length === 0) return null
  const baseline = strongestBaseline(sweep, sweep.objective)
  const levels = baseline ? [baseline.value] : []
  const y = scoreScale({ sweep, points }, levels)
  const last = all[all.length - 1].number
  const better = sweep.objectives[0].direction === 'maximize' ? 'higher' : 'lower'
  const legend: [string, string][] = [
    ...legendOf(points),
    ['best so far', INK],
    ...baselineLegend(baseline),
  ]
  return (
    <Card
      title="History"
      note={`${sweep.objective} by trial; ${better} is better${y.clamp ? ', and the worst are drawn at the edge' : ''}`}
      wide
    >
      <Chart
        label={`${sweep.objective} by trial`}
        height={260}
        legend={legend}
        inputs={[all]}
        link={link}
        draw={(width) => ({
          marginLeft: marginFor(y.domain as number[]),
          x: countScale('trial', last + 1, width),
          y,
          marks: [
            ruleY(levels, BASELINE),
            dot(points, {
              x: 'number',
              y: scoreOf,
              r: radiusOf(points),
              fill: ({ state }: Point) => STATE_COLOURS[state],
              fillOpacity: 0.7,
              title: (point: Point) => describe(sweep, point),
              tip: TIP,
            }),
            line(recordsOf({ sweep, points }, last), { curve: 'step-after', stroke: INK }),
          ],
        })}
      />
    </Card>
  )
}

/** The corners of the best-so-far line, which runs on to the last trial. */
function recordsOf({ sweep, points }: TrialsProps, last: number): [number, number][] {
  const records: [number, number][] = []
  for (const point of points) {
    const held = records.at(-1)
    if (
      point.state === 'complete' &&
      (!held || compareScores(sweep, scoreOf(point), held[1]) < 0)
    ) {
      records.push([point.number, scoreOf(point)])
    }
  }
  return records.concat(records.slice(-1).map(([, score]) => [last, score]))
}
