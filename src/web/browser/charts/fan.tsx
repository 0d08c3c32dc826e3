import { areaY, dot, line } from '@observablehq/plot'
import type { VNode } from 'preact'
import { figure } from '../../../base/figures.ts'
import { counted } from '../../../data/names.ts'
import type { Forecast } from '../../diagnostics.ts'
import { Card } from '../parts/layout.tsx'
import { marginFor, timeScale, timeText } from './axes.ts'
import { ACCENT, Chart, TIP } from './chart.tsx'

const BAND = 'var(--band)'

export function Fan({ forecast: { steps, clock } }: { forecast: Forecast }): VNode {
  const title = ({ time, prediction, low, high }: (typeof steps)[number]): string =>
    `${timeText(time, clock)}\n${figure(prediction, 5)} (${figure(low, 5)} to ${figure(high, 5)})`
  return (
    <Card title={`${counted(steps.length, 'step')} ahead`} note="Past the end of the data">
      <Chart
        label="The forecast with its bounds"
        legend={[
          ['forecast', ACCENT],
          ['95% bounds', BAND],
        ]}
        inputs={[steps]}
        draw={(width) => ({
          marginLeft: marginFor(steps.flatMap(({ low, high }) => [low, high])),
          marginBottom: 40,
          x: timeScale(width),
          marks: [
            areaY(steps, { x: 'time', y1: 'low', y2: 'high', fill: BAND }),
            line(steps, { x: 'time', y: 'prediction', stroke: ACCENT }),
            dot(steps, { x: 'time', y: 'prediction', r: 2, fill: ACCENT, title, tip: TIP }),
          ],
        })}
      />
    </Card>
  )
}
