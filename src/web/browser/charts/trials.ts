// What the charts of a sweep's trials share.

import type { ScaleOptions } from '@observablehq/plot'
import { figure, paramsText } from '../../../base/figures.ts'
import { lossOf } from '../../../search/space.ts'
import type { Point, SweepView } from '../../api.ts'
import { trialHref } from '../address.ts'
import { own } from '../format.ts'
import { useSource } from '../source.ts'
import { ACCENT, MUTED } from './chart.tsx'

/** How many times the spread of the better trials a score may lag before it is drawn at the edge. */
const FARTHEST = 4

export const STATE_COLOURS: Readonly<Record<Point['state'], string>> = {
  complete: ACCENT,
  pruned: MUTED,
  infeasible: 'var(--series-3)',
  failed: 'var(--bad)',
}

export const BASELINE = { stroke: 'var(--series-4)', strokeWidth: 1.5, strokeDasharray: '5 4' }

export interface TrialsProps {
  readonly sweep: SweepView
  readonly points: readonly Point[]
}

export function legendOf(points: readonly Point[]): [string, string][] {
  return Object.entries(STATE_COLOURS).filter(([name]) =>
    points.some(({ state }) => state === name),
  )
}

export function scoreOf({ values }: Point): number {
  return values[0]
}

/** Below zero if the first of two values of the first objective is the better. */
export function compareScores({ objectives }: SweepView, a: number, b: number): number {
  return lossOf(objectives[0].direction, a - b)
}

export function bestFirst({ sweep, points }: TrialsProps): Point[] {
  return points.toSorted((a, b) => compareScores(sweep, scoreOf(a), scoreOf(b)))
}

export function describe({ objectives }: SweepView, point: Point): string {
  const scores = point.values.map((value, at) => `${objectives[at].name} ${figure(value)}`)
  return [`Trial ${point.number}, ${point.state}`, ...scores, paramsText(point.params)].join('\n')
}

export function useTrialLink({
  sweep,
}: SweepView): (point: Pick<Point, 'number'>) => string | undefined {
  const source = useSource()
  return ({ number }) => (source.hasTrial(number) ? trialHref(sweep, number) : undefined)
}

/** The objective's scale. A few diverged trials would squeeze the rest into a line, so they are clamped. */
export function scoreScale(props: TrialsProps, including: readonly number[] = []): ScaleOptions {
  const scores = bestFirst(props).map(scoreOf)
  const [best, middling, worst] = [0, 0.75, 1].map(
    (share) => scores[Math.floor(share * (scores.length - 1))],
  )
  const limit = middling + FARTHEST * (middling - best)
  const clamp =
    scores.length > 7 && middling !== best && compareScores(props.sweep, worst, limit) > 0
  const ends = [best, clamp ? limit : worst, ...including]
  return { type: 'linear', domain: [Math.min(...ends), Math.max(...ends)], clamp, inset: 8 }
}

/** The simple rule that is hardest to beat at a metric, among those that need no hindsight. */
export function strongestBaseline(
  { baselines, metrics }: SweepView,
  metric: string,
): { name: string; value: number } | undefined {
  const direction = metrics.find(({ name }) => name === metric)?.direction ?? 'maximize'
  return Object.entries(baselines)
    .flatMap(([name, scores]) => {
      const value = own(scores, metric)
      return value === undefined || name === 'perfect_foresight' ? [] : [{ name, value }]
    })
    .sort((a, b) => lossOf(direction, a.value - b.value))[0]
}

export function baselineLegend(baseline?: { name: string }): [string, string][] {
  return baseline ? [[`baseline: ${baseline.name}`, BASELINE.stroke]] : []
}

/** Smaller as they get more. */
export function radiusOf(points: readonly unknown[]): number {
  return points.length > 500 ? 1.8 : points.length > 100 ? 2.6 : 3.5
}
