import { counted } from '../data/names.ts'
import type { Findings } from './verdict.ts'

const figure = (value: number): string => String(Number(value.toPrecision(3)))
const signed = (value: number): string => `${value > 0 ? '+' : ''}${figure(value)}`
const percent = (share: number): string => `${Number((100 * share).toFixed(share > 0.99 ? 2 : 1))}%`

/** The verdict in two plain lines, or three with a backtest. */
export function linesOf(findings: Findings): string[] {
  return [headline(findings), evidence(findings), trading(findings)].filter((line) => line !== '')
}

function headline({
  outcome,
  reason,
  metric,
  score,
  baseline,
  baseline_score: base,
}: Findings): string {
  if (score === undefined || base === undefined)
    return `Cannot tell whether the winner is real: ${reason}.`
  const [own, theirs] = distinguished(score, base)
  const scores = `${metric} on the holdout is ${own} against ${theirs} for ${baseline}`
  if (reason) return `Cannot tell whether the winner is real: ${reason}. Its ${scores}.`
  return {
    better: `The winner beats the baseline: its ${scores}.`,
    worse: `The winner is worse than the baseline: its ${scores}.`,
    inconclusive: `The winner cannot be told from the baseline: its ${scores}.`,
  }[outcome]
}

/** Four digits, or as many more as it takes to show that two scores differ. */
function distinguished(a: number, b: number): number[] {
  let digits = 4
  while (digits < 8 && a.toPrecision(digits) === b.toPrecision(digits)) digits++
  return [a, b].map((value) => Number(value.toPrecision(a === b ? 4 : digits)))
}

function evidence(findings: Findings): string {
  const { edge, interval, confidence, looks, outcome, reason } = findings
  if (edge === undefined || !interval || reason) {
    return "The leaderboard's best score was picked from many, so expect less of it on new data."
  }
  const widened = looks > 1 ? `, widened for ${looks} looks at this holdout` : ''
  const range = `${percent(confidence)} interval ${signed(interval.low)} to ${signed(interval.high)}`
  const limit =
    outcome === 'inconclusive'
      ? ` This much data could not reliably show an edge under ${figure(findings.smallest_detectable_edge as number)}.`
      : ''
  return `Its edge is ${signed(edge)} (${range}${widened}).${limit}`
}

function trading(findings: Findings): string {
  const { sharpe, trials } = findings
  if (sharpe === undefined) return ''
  const part = (value: number | undefined, phrase: (value: number) => string): string[] =>
    value === undefined ? [] : [phrase(value)]
  const parts = [
    `Sharpe ratio ${sharpe.toFixed(2)}`,
    ...part(findings.sharpe_one_bar_late, (late) => `${late.toFixed(2)} one bar late`),
    ...part(findings.break_even_cost_bps, (cost) =>
      cost > 0 ? `no profit at a cost of ${figure(cost)} bps` : 'no profit even at a cost of 0 bps',
    ),
    ...part(
      findings.deflated_sharpe_ratio,
      (ratio) =>
        `deflated Sharpe ratio ${ratio.toFixed(2)} after ${counted(trials, 'trial')} (0.95 would convince)`,
    ),
    ...part(
      findings.probability_of_overfitting,
      (chance) => `probability of overfitting ${Math.round(100 * chance)}%`,
    ),
  ]
  return `In the folds: ${parts.join('; ')}.`
}
