import { features, recordsOf, type SweepSummary } from '../../src/index.ts'
import { percent, withCommas } from '../markdown.ts'
import type { Desk } from './desk.ts'
import { dollars, type Format, inFolds, onHoldout, sideBySide } from './figures.ts'

const PROFIT = 'profit_per_decision'
const PUBLISHED_FOREST = [
  'features.words={ type: bag_of_words, parts_of_speech: nouns_adjectives }',
  'models.random_forest={ n_estimators: 70, max_depth: 7, max_leaf_nodes: 4, class_weight: balanced }',
]

function accuracies(sweeps: readonly SweepSummary[], published: string): string[][] {
  const cells = (score: typeof inFolds): string[] =>
    sweeps.map((sweep) => score(sweep, 'accuracy', 'majority', percent))
  return [
    ['best accuracy in the folds (majority)', published, ...cells(inFolds)],
    ['on the holdout', '', ...cells(onHoldout)],
  ]
}

export async function nvda(desk: Desk): Promise<string> {
  const usual = await desk.run('nvda-default')
  const sweeps = [await desk.run('nvda-published'), usual]
  return sideBySide(sweeps, accuracies(sweeps, 'on other data'))
}

export async function aapl(desk: Desk): Promise<string> {
  const usual = await desk.run('aapl-default')
  const forest = await desk.run('aapl-published', ...PUBLISHED_FOREST)
  const sweeps = [await desk.run('aapl-published', 'validation.repeats=2'), usual]
  const [published, own] = [
    await labels(desk, 'aapl-published'),
    await labels(desk, 'aapl-default'),
  ]
  const baseline = (sweep: SweepSummary, name: string): string =>
    dollars(sweep.baselines[name][PROFIT])
  desk.expect(published.rows === '1,430', 'AAPL has 1,430 rows')
  desk.expect(published.up === '66.0%', 'AAPL is up on 66.0% of them')
  desk.expect(baseline(forest, 'always_buy') === '$0.0743', 'always buying AAPL earns $0.0743')

  const baselines = (name: string): string[] => [forest, usual].map((one) => baseline(one, name))
  const profits = (score: typeof inFolds): string[] =>
    sweeps.map((sweep) => score(sweep, PROFIT, 'always_buy', dollars))
  const spread = (metric: string, format: Format): string => {
    const { mean, sd } = (forest.spread as NonNullable<SweepSummary['spread']>)[metric]
    return `${format(mean)} ± ${format(sd)}`
  }
  return sideBySide(sweeps, [
    ['rows', '1,430', published.rows, own.rows],
    ['up', '', published.up, own.up],
    ['always buy, per decision', '$0.07', ...baselines('always_buy')],
    ['always sell', '-$0.07', ...baselines('always_sell')],
    ['coin flip', '$0.04', ...baselines('coin_flip')],
    ['perfect foresight', '', ...baselines('perfect_foresight')],
    ['the published forest: profit', '$0.18', spread(PROFIT, dollars), ''],
    ['its accuracy', '52%', spread('accuracy', percent), ''],
    ['its true positive rate', '52%', spread('true_positive_rate', percent), ''],
    ['its true negative rate', '52%', spread('true_negative_rate', percent), ''],
    ...accuracies(sweeps, '54–56%'),
    ["that winner's profit in the folds (always buy)", '', ...profits(inFolds)],
    ['on the holdout', '', ...profits(onHoldout)],
  ])
}

async function labels(desk: Desk, name: string): Promise<{ rows: string; up: string }> {
  const set = ['features.words={ type: bag_of_words, max_features: 1 }']
  const table = await features(desk.path(`${name}.yaml`), { set })
  const up = recordsOf(table).filter(({ target }) => target === 'up').length
  return { rows: withCommas(table.rows), up: percent(up / table.rows) }
}
