import type { VNode } from 'preact'
import { counted } from '../../../data/names.ts'
import { countEnded } from '../../../store/sweeps/sweep.ts'
import type { SweepEntry } from '../../../sweep/summary.ts'
import { count } from '../format.ts'

export function Progress({ sweep }: { sweep: SweepEntry }): VNode {
  const { trials, wanted } = sweep
  const ended = countEnded(sweep.trials)
  const kinds = ['complete', 'pruned', 'failed'] as const
  const words = [
    `${ended < wanted ? `${count(ended)} of ` : ''}${counted(Math.max(ended, wanted), 'trial')}`,
    ...kinds.slice(1).flatMap((kind) => (trials[kind] ? `${count(trials[kind])} ${kind}` : [])),
  ]
  return (
    <div class="progress">
      <div aria-hidden="true">
        {kinds.map((kind) => (
          <span
            key={kind}
            class={kind}
            style={{ width: `${(100 * trials[kind]) / Math.max(1, ended, wanted)}%` }}
          />
        ))}
      </div>
      <span>{words.join(' · ')}</span>
    </div>
  )
}
