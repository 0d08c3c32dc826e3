import { mean, variance } from '../base/moments.ts'
import { Random } from '../base/random.ts'
import { clamp } from './axis.ts'
import type { PruningReference } from './search.ts'

/** One leader shows how hard each fold is, but not how much trials vary on it. */
export const FEWEST_LEADERS = 2
const EXEMPT_AT_FIRST = 8
const EXEMPT_SHARE = 0.04
const USUAL_MARGIN = 2.4
/** Another model may cost a hundred times as much as the leaders, and still be the winner. */
const NARROWEST_MARGIN = 1.2
const WIDEST_MARGIN = 2.8
/** What the margin loses for each factor of e in a trial's cost. */
const MARGIN_PER_COST = 0.6
/** The eager pruner's share of the margin. */
const EAGER_SHARE = 1 / 6
/** The first folds in time train on few rows, so they cost little and can mislead badly. */
const GRACE_IN_TIME = 0.25
/** What the leaders show of how gaps vary counts as much as so many of a trial's own folds. */
const LEADERS_WEIGHT = 6
/** Leaders are alike, so a newcomer strays further: by this share of how much the folds differ. */
const STRAYING = 0.3

type Leaders = PruningReference['leaders']

/**
 * Whether a trial belongs to the sample that is never pruned. The choice is blind to results, so
 * the verdict can estimate from these trials what the whole sweep would have shown.
 */
export function exemptFromPruning(seed: number, number: number): boolean {
  return number < EXEMPT_AT_FIRST || new Random(seed, 'exempt', number).float() < EXEMPT_SHARE
}

/**
 * The margin of a trial that costs so many times as much as the leaders. The small risk of losing
 * the winner is spent where it saves the most.
 */
export function marginFor(relativeCost: number, eager = false): number {
  const narrowing = MARGIN_PER_COST * Math.log(relativeCost) || 0
  return (
    clamp(USUAL_MARGIN - narrowing, NARROWEST_MARGIN, WIDEST_MARGIN) * (eager ? EAGER_SHARE : 1)
  )
}

/** How many of so many folds in time every trial runs. */
export function fewestInTime(folds: number): number {
  return Math.ceil(GRACE_IN_TIME * folds)
}

/**
 * Whether a trial with these losses on its first folds is too far behind to catch the leader.
 *
 * Every loss is taken as a gap to the leaders' mean on the same fold, which removes the fold's
 * difficulty. The leaders show how much such gaps vary, so a single fold can be enough; the trial's
 * own gaps then correct that. The folds that ran are a sample, drawn without replacement, of those
 * that make the trial's final score.
 */
export function shouldPrune(reference: PruningReference, foldLosses: readonly number[]): boolean {
  const { leaders, margin, fewest = 1 } = reference
  if (leaders.length < FEWEST_LEADERS) return false
  if (foldLosses.length < fewest || foldLosses.length >= leaders[0].length) return false
  const profile = profileOf(leaders)
  const gaps = gapsTo(profile, foldLosses)
  const theirs = leaders.map((folds) => gapsTo(profile, folds))
  // A leader is part of the mean that it is measured from; a newcomer is not.
  const amongLeaders = (mean(theirs.map(variance)) * (leaders.length + 1)) / (leaders.length - 1)
  const expected = amongLeaders + STRAYING * STRAYING * variance(profile.filter(Number.isFinite))
  const own = gaps.length > 1 ? (gaps.length - 1) * variance(gaps) : 0
  const perFold = (LEADERS_WEIGHT * expected + own) / (LEADERS_WEIGHT + gaps.length - 1)
  const error = Math.sqrt(perFold * (1 / gaps.length - 1 / theirs[0].length))
  return mean(gaps) - mean(theirs[0]) > margin * error
}

/** By how much a trial trails the leaders' mean on the folds that it ran; NaN if unknown. */
export function gapToLeaders(leaders: Leaders, foldLosses: readonly number[]): number {
  return leaders.length > 0 ? mean(gapsTo(profileOf(leaders), foldLosses)) : Number.NaN
}

/** How hard each fold is: the leaders' mean loss on it. JSON turns an undefined loss to null. */
function profileOf(leaders: Leaders): number[] {
  return leaders[0].map((_, fold) => mean(leaders.map((folds) => folds[fold] ?? Number.NaN)))
}

function gapsTo(profile: readonly number[], losses: readonly number[]): number[] {
  return losses.map((loss, fold) => (loss ?? Number.NaN) - profile[fold]).filter(Number.isFinite)
}
