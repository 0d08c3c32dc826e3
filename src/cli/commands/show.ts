import type { Command } from 'commander'
import { durationText, figure } from '../../base/figures.ts'
import type { Value } from '../../search/space.ts'
import { compare, show, showTrial } from '../../sweep/queries.ts'
import type { SweepDetails } from '../../sweep/summary.ts'
import type { Comparison, PendingTrial, TrialDetails } from '../../sweep/trial-details.ts'
import { formatOption, jsonOption, SWEEP_NAME, wholeNumber } from '../options.ts'
import { grid, pairs, sections } from '../terminal/grid.ts'
import { type Line, print, printJson } from '../terminal/output.ts'
import { spreadGrid, sweepReport } from '../terminal/sweep.ts'

const MOST_FOLDS_SHOWN = 10

export default function (command: Command): void {
  command
    .argument('<name>', SWEEP_NAME)
    .argument('[trial]', "a trial's number", wholeNumber(0))
    .argument('[other]', 'a second trial, to compare with', wholeNumber(0))
    .addOption(formatOption('table', 'json'))
    .addOption(jsonOption())
    .action(async (name: string, trial?: number, other?: number) => {
      const { format, store } = command.optsWithGlobals()
      const output = <Shown>(shown: Shown, lines: (shown: Shown) => Line[]): void =>
        format === 'json' ? printJson(shown) : print(lines(shown))
      if (trial === undefined) output(await show(name, { store }), sweepLines)
      else if (other === undefined) output(await showTrial(name, trial, { store }), trialLines)
      else output(await compare(name, [trial, other], { store }), comparisonLines)
    })
}

function sweepLines(sweep: SweepDetails): Line[] {
  return sections(
    sweepReport(sweep),
    pairs([
      ['created', sweep.created_at],
      ['last run', sweep.last_run_at],
      ['foldwise', sweep.version],
      ['data', sweep.data_hash],
      ['commit', sweep.commit],
      ['tags', sweep.tags.join(', ')],
      ['note', sweep.note],
    ]),
    sweep.source.trimEnd().split(/\r?\n/),
  )
}

function trialLines(trial: TrialDetails | PendingTrial): Line[] {
  const title: Line = { text: `trial ${trial.number}: ${trial.state}`, style: 'bold' }
  const params = pairs(Object.entries(trial.params).map(([name, value]) => [name, exact(value)]))
  if (trial.state === 'pending') {
    const curves = Object.entries(trial.progress?.curves ?? {})
    return sections(
      [title],
      params,
      pairs(
        curves.map(([name, losses]) => [
          `${name} loss`,
          `${figure(losses.at(-1))} after ${losses.length} rounds`,
        ]),
      ),
    )
  }
  const { failure, metrics, spread } = trial
  const folds = trial.folds.length > 1 ? trial.folds.slice(0, MOST_FOLDS_SHOWN) : []
  const names = Object.keys(metrics)
  return sections(
    [
      title,
      ...(failure
        ? `${failure.fold === undefined ? '' : `in fold ${failure.fold}: `}${failure.cause}`.split(
            '\n',
          )
        : []),
    ],
    params,
    names.length > 0 &&
      grid(
        ['metric', 'value', ...folds.map((_, fold) => `fold ${fold}`)],
        names.map((name) => [name, ...[metrics, ...folds].map((scores) => figure(scores[name]))]),
      ),
    spread && spreadGrid(spread, names),
    pairs([
      ['ran', `for ${durationText(trial.seconds)} on ${trial.worker}, from ${trial.started_at}`],
      ['artifacts', trial.artifacts.map(({ name }) => name).join(', ')],
    ]),
    trial.cautions,
  )
}

function comparisonLines({ objective, trials, difference }: Comparison): Line[] {
  const [a, b] = trials
  const side = <Item>(
    title: string,
    of: (trial: TrialDetails) => Readonly<Record<string, Item>>,
    text: (item: Item) => string,
  ): Line[] =>
    grid(
      [title, `trial ${a.number}`, `trial ${b.number}`],
      Object.keys({ ...of(a), ...of(b) }).map((name) => [
        name,
        ...trials.map((trial) => (Object.hasOwn(of(trial), name) ? text(of(trial)[name]) : '')),
      ]),
    )
  const { low = 0, high = 0 } = difference?.interval ?? {}
  return sections(
    side('parameter', (trial) => trial.params, exact),
    side(
      'metric',
      (trial) => trial.metrics,
      (value) => figure(value),
    ),
    difference && [
      `Fold by fold, ${objective} of trial ${a.number} minus trial ${b.number} is ${figure(difference.mean, 3)} (95% interval ${figure(low, 3)} to ${figure(high, 3)}).`,
      low > 0 || high < 0 ? 'The folds tell them apart.' : 'The folds cannot tell them apart.',
    ],
    a.cautions,
  )
}

function exact(value: Value): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
