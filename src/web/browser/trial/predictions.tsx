import type { VNode } from 'preact'
import { counted } from '../../../data/names.ts'
import type { Diagnostics, Evaluation, Fit } from '../../diagnostics.ts'
import { type Address, changeQuery } from '../address.ts'
import { Autocorrelation } from '../charts/autocorrelation.tsx'
import { Confusion } from '../charts/confusion.tsx'
import { Lines } from '../charts/lines.tsx'
import { PredictedAgainstActual } from '../charts/predicted-against-actual.tsx'
import { Residuals } from '../charts/residuals.tsx'
import { Roc } from '../charts/roc.tsx'
import { Choice, chosen } from '../parts/choice.tsx'
import { Section } from '../parts/layout.tsx'

export function Predictions(
  props: { diagnostics: Diagnostics } & Pick<Address, 'query'>,
): VNode | null {
  const {
    diagnostics: { folds, holdout },
    query,
  } = props
  const part = query.rows === 'holdout' && holdout ? 'holdout' : 'folds'
  const evaluation = part === 'holdout' ? holdout : folds
  if (!evaluation) return null
  const { rows, trading, classification, fits, clock } = evaluation
  const fit = fits.length > 0 ? chosen(fits, query.series) : undefined
  const equities = trading?.equity.flatMap(({ y }) => y) ?? []
  // Compounding would press the baselines, and the early years, into one flat line.
  const log = Math.max(...equities) / Math.min(...equities) > 20 && Math.min(...equities) > 0
  const tools = (
    <>
      <span class="quiet">
        {counted(rows, 'row')}{' '}
        {part === 'holdout'
          ? 'that the search never saw'
          : 'that the search was scored on, which flatters its leaders'}
      </span>
      {fit && (
        <Choice
          label="Series"
          value={fit.name}
          options={fits.map(({ name }) => name)}
          onChange={(series) => changeQuery({ series })}
        />
      )}
      {holdout && (
        <Choice
          label="Rows"
          value={part}
          options={['folds', 'holdout']}
          onChange={(rows) => changeQuery({ rows })}
        />
      )}
    </>
  )
  return (
    <Section title="Predictions" tools={tools}>
      <div class="grid">
        {trading && (
          <>
            <Lines
              title="Equity"
              note={`After costs, from a start of 1${log ? ', on a log scale' : ''}`}
              log={log}
              format={log ? '~g' : undefined}
              series={trading.equity}
              clock={clock}
              level={1}
            />
            <Lines
              title="Drawdown"
              note="Below the highest equity so far"
              series={trading.drawdown}
              clock={clock}
              level={0}
              format="%"
            />
          </>
        )}
        {classification && (
          <>
            <Confusion classification={classification} />
            <Roc curves={classification.roc} />
          </>
        )}
        {fit && <Regression fit={fit} clock={clock} />}
      </div>
    </Section>
  )
}

function Regression({ fit, clock }: { fit: Fit } & Pick<Evaluation, 'clock'>): VNode {
  const { over_time: timed } = fit
  const colours = ['var(--series-2)', 'var(--series-1)']
  return (
    <>
      {timed && (
        <Lines
          title="Forecast against actual"
          note="Each at the time of the forecast"
          series={timed.values}
          clock={clock}
          colours={colours}
          wide={!timed.prices}
        />
      )}
      {timed?.prices && (
        <Lines
          title="The same as prices"
          note="Any forecast looks close here, since it starts from the last price"
          series={timed.prices}
          clock={clock}
          colours={colours}
        />
      )}
      <PredictedAgainstActual pairs={fit.pairs} />
      <Residuals histogram={fit.histogram} />
      {timed && (
        <>
          <Lines
            title="Residuals over time"
            note="Actual minus forecast"
            series={[timed.residuals]}
            clock={clock}
            level={0}
          />
          <Autocorrelation correlations={timed.autocorrelation} noise={timed.noise} />
        </>
      )}
    </>
  )
}
