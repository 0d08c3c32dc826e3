import type { VNode } from 'preact'
import { figure } from '../../../base/figures.ts'
import { counted } from '../../../data/names.ts'
import type { Diagnostics, Weights } from '../../diagnostics.ts'
import { type Address, changeQuery } from '../address.ts'
import { Bars } from '../charts/bars.tsx'
import { Losses } from '../charts/losses.tsx'
import { Choice, chosen } from '../parts/choice.tsx'
import { Card, Section } from '../parts/layout.tsx'
import { Empty } from '../parts/states.tsx'

/** What the model, refitted on all rows, tells of itself. */
export function Model(props: { diagnostics: Diagnostics } & Pick<Address, 'query'>): VNode | null {
  const { importance, coefficients, curves } = props.diagnostics
  const owner = coefficients.length > 0 ? chosen(coefficients, props.query.of) : undefined
  if (!importance && !owner && curves.length === 0) return null
  const tools = (
    <>
      <span class="quiet">Refitted on all rows</span>
      {owner && (
        <Choice
          label="Coefficients of"
          value={owner.name}
          options={coefficients.map(({ name }) => name)}
          onChange={(of) => changeQuery({ of })}
        />
      )}
    </>
  )
  return (
    <Section title="Model" tools={tools}>
      <div class="grid">
        {importance && (
          <Heaviest
            title={importance.words ? 'Top words' : 'Feature importance'}
            weights={importance}
          />
        )}
        {owner && (
          <Heaviest
            title={owner.words ? 'Coefficients of the top words' : 'Coefficients'}
            weights={owner}
          />
        )}
        {curves.length > 0 && (
          <Losses title="Loss curves" note="After each round of training" curves={curves} />
        )}
      </div>
    </Section>
  )
}

function Heaviest({
  title,
  weights: { top, features },
}: {
  title: string
  weights: Weights
}): VNode {
  const all = counted(features, 'feature')
  return (
    <Card title={title} note={top.length < features ? `The largest ${top.length} of ${all}` : all}>
      {top.length > 0 ? (
        <Bars
          bars={top.map(({ feature, weight }) => ({ name: feature, value: weight }))}
          format={(value) => figure(value, 3)}
        />
      ) : (
        <Empty title="The model uses no feature" />
      )}
    </Card>
  )
}
