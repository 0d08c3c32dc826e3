import { Random } from '../../base/random.ts'
import type { Domain, Point } from '../domain.ts'
import type { Hyperparameters } from '../gaussian-process/covariance.ts'
import { evidenceOf } from '../gaussian-process/evidence.ts'
import { fitHyperparameters } from '../gaussian-process/fit.ts'
import { ExpectedImprovement } from '../gaussian-process/improvement.ts'
import { type Ranked, rank } from '../ranking.ts'
import { defaultTrials, openingPoint } from './opening.ts'
import type { Sampler, SamplerContext } from './sampler.ts'
import { type Price, pricing, tollsAt } from './thrift.ts'
import { tpeCandidates } from './tpe.ts'

const OPENING_TRIALS = 8
/** After this many results the process takes turns with TPE. */
const PROCESS_TRIALS = 200
const MOST_PROCESS_AXES = 100
/** Hyperparameters are fitted to the newest results. */
const MOST_FITTED = 500
/** The process takes in only the newest of the running trials. */
const MOST_RUNNING = 24
/** Of the best trials, from which so many mutations are drawn, and a shortlist of those is priced. */
const PARENTS = 5
const MUTATIONS = 40
const SHORTLIST = 12

interface Scored {
  readonly point: Point
  readonly score: number
}

/**
 * An opening, then a Gaussian process. In a long sweep it takes turns with TPE: the process, which
 * sees few trials, refines the best, while TPE roams too widely for that but finds other valleys.
 */
export function autoSampler(context: SamplerContext): Sampler {
  const { domain, history, seed, given } = context
  const opening = Math.max(OPENING_TRIALS, defaultTrials(domain))
  const hyperparameters = checkpointedFit(context)
  const price = pricing(context)
  return (random) => {
    const { length, observations } = history
    if (length - given < opening || observations.length < 2)
      return [openingPoint(domain, seed, Math.max(0, length - given), random)]
    const ranked = rank(history.sample(random), random)
    const pending = history.pending()
    const shared = observations.length >= PROCESS_TRIALS
    if ((shared && length % 2 === 0) || domain.axes.length > MOST_PROCESS_AXES)
      return tpeCandidates(domain, ranked, pending, random)
    const running = pending.slice(-MOST_RUNNING)
    const gain = new ExpectedImprovement(domain, hyperparameters(), evidenceOf(ranked), running)
    const pool = Array.from({ length: MUTATIONS }, () => mutation(domain, ranked, random))
    return refine(domain, gain, price, pool, random)
  }
}

/**
 * Hyperparameters are fitted afresh each time the observations have grown by a share, on just that
 * many. Starting from the last fit would be quicker, but a restored search has no last fit.
 */
function checkpointedFit({ domain, history, seed }: SamplerContext): () => Hyperparameters {
  let last: { count: number; fitted: Hyperparameters } | undefined
  return () => {
    let count = 1
    for (let next = 1; next <= history.observations.length; next = fitAfter(next)) count = next
    if (last?.count !== count) {
      const newest = history.observations.slice(Math.max(0, count - MOST_FITTED), count)
      const ranked = rank(newest, new Random(seed, 'fit', count))
      last = { count, fitted: fitHyperparameters(domain, evidenceOf(ranked)) }
    }
    return last.fitted
  }
}

/** Late fits cost the most and change the least. */
function fitAfter(count: number): number {
  return count + Math.ceil(count / (count < 100 ? 6 : 2))
}

/** One of the best trials with a few changes. A branch that it enters starts from its own best. */
function mutation(domain: Domain, ranked: readonly Ranked[], random: Random): Point {
  const { point } =
    ranked[Math.floor(Math.min(PARENTS, ranked.length) * random.float() * random.float())]
  const share = Math.max(random.float(), 0.5) * Math.min(1, 4 / point.length)
  const reach = 0.5 * Math.exp(-2.5 * random.float())
  return domain.build(random, (axis) => {
    const source = Number.isNaN(point[axis])
      ? ranked.find((other) => !Number.isNaN(other.point[axis]))?.point
      : point
    const from = source?.[axis] ?? Number.NaN
    if (random.float() >= share) return from
    const { ordered, levels } = domain.axes[axis]
    return ordered ? from + Math.max(reach, 1 / levels) * random.normal() : Number.NaN
  })
}

/** Climbs from the candidate that promises the most for its cost. */
function refine(
  domain: Domain,
  gain: ExpectedImprovement,
  price: Price,
  pool: readonly Point[],
  random: Random,
): Point[] {
  const scored = (point: Point): Scored => ({ point, score: gain.logAt(point) })
  const priced = ({ point, score }: Scored): Scored => ({ point, score: score - price(point) })
  const bestFirst = (a: Scored, b: Scored): number => b.score - a.score
  const sorted = pool.map(scored).sort(bestFirst)
  const shortlist = sorted.slice(0, SHORTLIST).map(priced).sort(bestFirst)
  const start = shortlist[0].point
  const top = gain.climb(start, tollsAt(domain, price, start))
  shortlist.push(priced(scored(domain.build(random, (axis) => top[axis]))))
  return [...shortlist.sort(bestFirst), ...sorted.slice(SHORTLIST)].map(({ point }) => point)
}
