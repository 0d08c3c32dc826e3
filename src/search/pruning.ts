import { mean, variance } from '../base/moments.ts'
import { Random } from '../base/random.ts'
import { clamp } from './axis.ts'
import type { PruningReference } from './search.ts'

const OPENING_TRIALS = 8
const EXEMPT_SHARE = 0.04
const USUAL_MARGIN = 2
const WIDEST_MARGIN = 2.4
/** What the margin loses for each factor of e in a trial's cost. */
const MARGIN_PER_COST = 0.8
/** Early folds in time train on few rows and on other years, so they say less of the later ones. */
const WIDENING_IN_TIME = 1.25
/** Leaders are alike, so a newcomer strays further: by this share of how much the folds differ. */
const STRAYING = 0.3

type Leaders = PruningReference['leaders']

/**
 * Whether a trial belongs to the sample that is never pruned. The choice is blind to results, so
 * the verdict can estimate from these trials what the whole sweep would have shown.
 */
export function exemptFromPruning(seed: number, number: number): boolean {
  return number < OPENING_TRIALS || new Random(seed, 'exempt', number).float() < EXEMPT_SHARE
}

/**
 * The margin of a trial that costs so many times as much as the leaders. The small risk of losing
 * the winner is spent where it saves the most.
 */
export function marginFor(relativeCost: number, foldsInTime = false): number {
  const narrowing = MARGIN_PER_COST * Math.log(relativeCost) || 0
  return clamp(USUAL_MARGIN - narrowing, 0, WIDEST_MARGIN) * (foldsInTime ? WIDENING_IN_TIME : 1)
}

/**
 * Whether a trial with these losses on its first folds is too far behind to catch the leader.
 *
 * Every loss is taken as a gap to the leaders' mean on the same fold, which removes the fold's
 * difficulty. The leaders show how much such gaps vary, so a single fold can be enough. The folds
 * that ran are a sample, drawn without replacement, of those that make the trial's final score.
 */
export function shouldPrune(reference: PruningReference, foldLosses: readonly number[]): boolean {
  const { leaders, margin } = reference
  if (leaders.length < 2 || foldLosses.length >= leaders[0].length) return false
  const profile = profileOf(leaders)
  const gaps = gapsTo(profile, foldLosses)
  const theirs = leaders.map((folds) => gapsTo(profile, folds))
  // A leader is part of the mean that it is measured from; a newcomer is not.
  const amongLeaders = (mean(theirs.map(variance)) * (leaders.length + 1)) / (leaders.length - 1)
  const perFold = amongLeaders + STRAYING * STRAYING * variance(profile.filter(Number.isFinite))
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
