import type { Backtest } from '../backtest/schema.ts'
import type { Trading } from '../backtest/signals.ts'
import { labelledOf } from '../backtest/traded-rows.ts'
import type { Rows } from '../base/rows.ts'
import type { Target } from '../data/dataset.ts'
import type { Fold, FoldPlan } from '../evaluate/fold.ts'
import type { Metric, Scoring } from '../evaluate/metrics/metric.ts'
import { objectiveMetric } from '../evaluate/metrics/registry.ts'
import { type Predicted, poolRepeats } from '../evaluate/splits/pool.ts'
import type { Matrix } from '../features/matrix.ts'
import { cautionsOf, featureCautions } from './cautions.ts'
import { compare, type Standing, type Uncertainty } from './comparison.ts'
import { linesOf } from './lines.ts'
import { predictionContest } from './prediction-contest.ts'
import { type StrategyReport, strategyReport, type TrialRecord } from './strategy.ts'
import { tradingContest } from './trading-contest.ts'

/** The chance of a wrong call, either way, over all looks at one holdout. */
const SIGNIFICANCE = 0.05
const FEWEST_ROWS = 30
const FEWEST_OF_A_CLASS = 5

export interface Evidence {
  /** With the winner's own decision threshold and backtest settings. */
  readonly scoring: Scoring & { readonly backtest?: Backtest }
  readonly plan: FoldPlan
  /** With a backtest: the plan whose tests the winner predicted, unlabelled rows included. */
  readonly tradedPlan?: FoldPlan
  readonly objective: string
  readonly winner: {
    /** For the holdout's test rows, from a fit on its training rows. */
    readonly holdout?: Float64Array
    /** For the test rows of each fold. */
    readonly outOfFold: readonly Float64Array[]
    readonly features: Matrix
  }
  /** How often this holdout has been scored, this time included. */
  readonly looks: number
  /** Every trial of the sweep that has ended. */
  readonly trials: readonly TrialRecord[]
}

interface Judgement extends Partial<Standing>, Partial<Uncertainty> {
  readonly outcome: 'better' | 'worse' | 'inconclusive'
  /** What was compared: the objective, unless no baseline can be beaten at it. */
  readonly metric: string
  /** Why the holdout cannot tell, whatever the scores. */
  readonly reason?: string
}

export interface Findings extends Judgement, StrategyReport {
  readonly beats_baseline: boolean
  /** Of the interval: 0.95, and more with every further look. */
  readonly confidence: number
  readonly looks: number
  readonly trials: number
  /** Sentences about what flatters the scores. */
  readonly cautions: readonly string[]
}

/** Plain JSON. */
export interface Verdict extends Findings {
  readonly lines: readonly string[]
}

/** Says whether a sweep's winner is better than luck. */
export function verdictOf(evidence: Evidence): Verdict {
  const { scoring, plan, tradedPlan = plan, winner, looks, trials } = evidence
  const repeats = poolRepeats(tradedPlan, winner.outOfFold)
  const confidence = 1 - SIGNIFICANCE / Math.max(1, looks)
  const { outcome, ...judgement } = judge(evidence, repeats[0], confidence)
  const findings = {
    outcome,
    beats_baseline: outcome === 'better',
    ...judgement,
    confidence,
    looks,
    trials: trials.length,
    ...(scoring.backtest && strategyReport(scoring as Trading, repeats, trials)),
    cautions: [
      ...cautionsOf(scoring.dataset, plan),
      ...featureCautions(scoring.dataset, plan, winner.features),
    ],
  }
  return { ...findings, lines: linesOf(findings) }
}

function judge(evidence: Evidence, outOfFold: Predicted, confidence: number): Judgement {
  const { scoring, plan, tradedPlan = plan, objective, winner } = evidence
  const { target } = scoring.dataset
  const undecided = { outcome: 'inconclusive', metric: objective } as const
  if (!plan.holdout || !winner.holdout) return { ...undecided, reason: 'there is no holdout' }

  const holdout = { rows: (tradedPlan.holdout as Fold).test, predictions: winner.holdout }
  const metric = objectiveMetric(objective, scoring)
  const contest = metric.score
    ? predictionContest(
        scoring,
        plan,
        metric as Required<Metric>,
        labelledOf(target, holdout).predictions,
        labelledOf(target, outOfFold),
      )
    : tradingContest(scoring as Trading, holdout.rows, objective, holdout.predictions)
  const comparison = compare(contest, confidence)
  if (!comparison) return { ...undecided, reason: `${objective} is undefined on the holdout` }

  const { uncertainty } = comparison
  const standing = { ...undecided, metric: contest.metric, ...comparison.standing }
  const shortage = shortageIn(target, plan.holdout.test)
  if (shortage) return { ...standing, reason: shortage }
  if (!uncertainty) {
    return { ...standing, reason: 'the holdout has too few independent times, groups or rows' }
  }
  if (plan.leaky) {
    return { ...standing, ...uncertainty, reason: 'the holdout was shuffled out of a time series' }
  }
  const { low, high } = uncertainty.interval
  return {
    ...standing,
    ...uncertainty,
    outcome: low > 0 ? 'better' : high < 0 ? 'worse' : 'inconclusive',
  }
}

function shortageIn({ classes, values }: Target, rows: Rows): string | undefined {
  if (rows.length < FEWEST_ROWS) {
    return `the holdout has only ${rows.length} of the ${FEWEST_ROWS} rows that a test needs`
  }
  if (classes.length === 0) return undefined
  const sizes = new Int32Array(classes.length)
  for (const row of rows) sizes[values[row]]++
  if (rows.length - Math.max(...sizes) >= FEWEST_OF_A_CLASS) return undefined
  return `the holdout has fewer than ${FEWEST_OF_A_CLASS} rows outside its largest class`
}
