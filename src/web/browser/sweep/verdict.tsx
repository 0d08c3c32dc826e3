import type { VNode } from 'preact'
import { figure, paramsText } from '../../../base/figures.ts'
import { counted } from '../../../data/names.ts'
import { countEnded } from '../../../store/sweeps/sweep.ts'
import type { SweepView } from '../../api.ts'
import { trialHref } from '../address.ts'
import { Interval } from '../charts/interval.tsx'
import { toneOf } from '../parts/badge.tsx'
import { headlineMetrics, Scores } from '../parts/scores.tsx'

const OUTCOMES = {
  better: 'Better than the baseline',
  worse: 'Worse than the baseline',
  inconclusive: 'Inconclusive',
} as const

/** Whether the winner is real or, where nothing can say so, just which trial leads. */
export function Verdict({ sweep }: { sweep: SweepView }): VNode {
  const { verdict, holdout, best } = sweep
  const tone = toneOf(verdict?.outcome)
  const title = verdict ? OUTCOMES[verdict.outcome] : standingOf(sweep)
  const [first, ...rest] = verdict?.lines ?? [explanationOf(sweep)]
  return (
    <section class={`card verdict ${tone}`} aria-label={sweep.has_data ? 'Verdict' : 'Result'}>
      <div>
        <p class="eyebrow">{sweep.has_data ? 'Verdict' : 'Result'}</p>
        <h2>{title}</h2>
        <p class="lead">{first}</p>
        {rest.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {best && (
          <p class="winner">
            <a href={trialHref(sweep.sweep, best.number)}>Trial {best.number}</a>{' '}
            {verdict ? 'won' : 'leads'} with {sweep.objective} {figure(best.value)}
            {sweep.has_data && ' in the folds'}
            <code>{paramsText(best.params)}</code>
          </p>
        )}
      </div>
      {verdict && holdout && (
        <div>
          <Interval verdict={verdict} tone={tone} />
          <Scores
            title={`Holdout, ${counted(holdout.rows, 'row')}`}
            names={headlineMetrics(sweep).slice(0, 3)}
            rows={[
              [`Trial ${best?.number}`, holdout.metrics],
              ...Object.entries(holdout.baselines),
            ]}
            led
          />
        </div>
      )}
    </section>
  )
}

function standingOf({ best, has_data, objective, state }: SweepView): string {
  if (!best) return state === 'running' ? 'No winner yet' : 'No winner'
  return has_data ? 'No verdict yet' : `Best ${objective}: ${figure(best.value)}`
}

function explanationOf(sweep: SweepView): string {
  if (!sweep.best) {
    if (countEnded(sweep.trials) === 0) return 'No trial has ended.'
    return sweep.trials.complete > 0
      ? 'Every complete trial breaks a constraint.'
      : 'No trial has come to its end. The leaderboard says why.'
  }
  if (!sweep.has_data) {
    return 'Your own code gives the scores, so there are no folds or holdout to tell skill from luck.'
  }
  const when =
    sweep.state === 'running' ? 'when this run ends' : 'once a run of this sweep comes to its end'
  return `The winner is judged ${when}. The best score was picked from many, so expect less of it on new data.`
}
