import { mean } from '../base/moments.ts'
import { gather, range } from '../base/rows.ts'
import { lossOf } from '../search/space.ts'
import type { Margins } from './bootstrap.ts'
import type { Contest } from './contest.ts'
import { normalQuantile } from './distributions.ts'
import { jackknife } from './jackknife.ts'
import type { Partition } from './partition.ts'

/** The chance with which the smallest detectable edge would be found. */
const POWER = 0.8
/** Scores this close, relative to their size, differ only by rounding. */
const ROUNDING = 1e-12

/** The winner beside the strongest baseline, in the metric's own units. */
export interface Standing {
  readonly score: number
  readonly baseline: string
  readonly baseline_score: number
  /** By how much the winner is better, whichever way the metric runs. */
  readonly edge: number
}

export interface Uncertainty {
  /** Of the edge. */
  readonly interval: { readonly low: number; readonly high: number }
  readonly smallest_detectable_edge: number
}

export interface Comparison {
  readonly standing: Standing
  /** Absent if the holdout is too small to tell. */
  readonly uncertainty?: Uncertainty
}

/** Compares the winner with every rival, paired on the same blocks. Undefined if the metric is. */
export function compare(contest: Contest, confidence: number): Comparison | undefined {
  const { rivals, shown = (score: number): number => score } = contest
  const scores = contest.scores(range(0, contest.observations))
  const edges = edgesOf(contest, scores)
  const fair = [...rivals.keys()].filter(
    (rival) => !rivals[rival].hindsight && Number.isFinite(edges[rival]),
  )
  if (fair.length === 0) return undefined
  const strongest = fair.reduce((best, rival) => (edges[rival] < edges[best] ? rival : best))
  const base = scores[strongest + 1]
  const shownEdge = (edge: number): number =>
    contest.shown ? shown(base + edge) - shown(base) : edge
  const standing = {
    score: shown(scores[0]),
    baseline: rivals[strongest].name,
    baseline_score: shown(base),
    edge: shownEdge(edges[strongest]),
  }
  if (contest.partitions.includes(undefined)) return { standing }
  const [low, high, detectable] = limitsOf(contest, edges, strongest, (1 - confidence) / 2).map(
    shownEdge,
  )
  if (!Number.isFinite(low + high + detectable)) return { standing }
  return {
    standing,
    uncertainty: { interval: { low, high }, smallest_detectable_edge: detectable },
  }
}

/**
 * The edge over the strongest rival is the least of the edges. So its interval runs from the least
 * lower to the least upper end, and it does not matter which rival happened to look strongest.
 */
function limitsOf(
  contest: Contest,
  edges: readonly number[],
  strongest: number,
  tail: number,
): [low: number, high: number, detectable: number] {
  const margins = jackknife(contest.partitions as Partition[], tail, contest.scores)
  let [low, high] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY]
  let detectable = 0
  const against = edges.map((_, rival) => margins((scores) => edgesOf(contest, scores)[rival]))
  for (const [rival, edge] of edges.entries()) {
    if (!Number.isFinite(edge)) continue
    low = Math.min(low, edge - against[rival].below)
    // A rival that is already beaten limits nothing, however much its own score varies.
    if (edge <= against[rival].below) {
      detectable = Math.max(detectable, needed(against[rival]) - (edge - edges[strongest]))
    }
    if (!contest.rivals[rival].hindsight) high = Math.min(high, edge + against[rival].above)
  }
  // A winner that only repeats the baseline differs from it by nothing, but its own score varies.
  const noise = against[strongest].standardError > 0 ? against[strongest] : margins(([own]) => own)
  if (low > 0) low = unconfirmedLow(contest, tail, noise) ?? low
  return [low, high, Math.max(detectable, needed(noise))]
}

/** The true edge at which the interval would clear zero with the wanted power. */
function needed({ below, standardError }: Margins): number {
  return below + normalQuantile(POWER) * standardError
}

/** If the association falls short, a lower end as many standard errors below zero as its own. */
function unconfirmedLow(
  { association, partitions }: Contest,
  tail: number,
  noise: Margins,
): number | undefined {
  if (!association) return undefined
  const margins = jackknife(partitions as Partition[], tail, (kept) =>
    mean(gather(association, kept)),
  )
  const { below, standardError } = margins((value) => value)
  const least = mean(association) - below
  return least > 0 ? undefined : (noise.standardError * least) / standardError || 0
}

function edgesOf({ direction }: Contest, [winner, ...rivals]: number[]): number[] {
  return rivals.map((rival) => {
    const edge = lossOf(direction, rival - winner)
    return Math.abs(edge) <= ROUNDING * Math.abs(rival) ? 0 : edge
  })
}
