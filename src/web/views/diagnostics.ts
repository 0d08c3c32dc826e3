import { drawdown } from '../../backtest/performance.ts'
import { range } from '../../base/rows.ts'
import { columnOfKind, findColumn, type NumberColumn, type Table } from '../../data/table.ts'
import type { Artifact } from '../../evaluate/problem.ts'
import type { Experiment, TableExperiment } from '../../experiment/experiment.ts'
import type { Diagnostics, Evaluation, Weights } from '../diagnostics.ts'
import { classificationOf } from './classification.ts'
import { firstRepeat, numbersOf } from './columns.ts'
import { downloadOf, tableIn } from './downloads.ts'
import { fitsOf } from './regression.ts'
import { thinLine } from './thin.ts'

const MOST_WEIGHTS = 20
const MOST_OWNERS = 12

export function diagnosticsOf(artifacts: readonly Artifact[], experiment: Experiment): Diagnostics {
  const tables = new Map(artifacts.map((artifact) => [artifact.name, tableIn(artifact)]))
  const files = artifacts.map((artifact) => {
    const rows = tables.get(artifact.name)?.rows
    const bytes = rows === undefined ? artifact.bytes.length : undefined
    return { name: artifact.name, file: downloadOf(artifact).name, rows, bytes }
  })
  if ('code' in experiment) return { coefficients: [], curves: [], files }

  const evaluation = (prefix: string): Evaluation | undefined => {
    const predictions = tables.get(`${prefix}predictions`)
    return predictions && evaluationOf(predictions, tables.get(`${prefix}equity`), experiment)
  }
  const curves = tables.get('curves')
  return {
    folds: evaluation(''),
    holdout: evaluation('holdout_'),
    importance: weightsOf(tables.get('importance'), experiment)[0],
    coefficients: weightsOf(tables.get('coefficients'), experiment),
    curves: curves
      ? valueColumns(curves).map(({ name, values }) =>
          thinLine(name, numbersOf(curves, 'round'), values),
        )
      : [],
    files,
  }
}

function evaluationOf(
  predictions: Table,
  equity: Table | undefined,
  { target }: TableExperiment,
): Evaluation {
  const rows = firstRepeat(predictions)
  const time = findColumn(predictions, 'time')
  const classifies = findColumn(predictions, 'actual')?.kind === 'text'
  return {
    rows: rows.length,
    clock: time?.kind === 'time' ? time.clock : undefined,
    trading: equity && tradingOf(equity),
    classification: classifies ? classificationOf(predictions, rows) : undefined,
    fits: classifies ? [] : fitsOf(predictions, rows, target),
  }
}

function tradingOf(table: Table): Evaluation['trading'] {
  const time = columnOfKind(table, 'time', 'time').values
  const curves = valueColumns(table)
  return {
    equity: curves.map(({ name, values }) => thinLine(name, time, values)),
    drawdown: curves.map(({ name, values }) => thinLine(name, time, drawdownOf(values))),
  }
}

/** The fall from the highest equity so far, as a negative share of it. */
function drawdownOf(equity: Float64Array): Float64Array {
  let peak = -Infinity
  return equity.map((value) => {
    peak = Math.max(peak, value)
    return 0 - drawdown(peak, value)
  })
}

function weightsOf(table: Table | undefined, { features }: TableExperiment): Weights[] {
  if (!table) return []
  const { levels } = columnOfKind(table, 'feature', 'text')
  const bags = Object.keys(features).filter((name) => features[name].type === 'bag_of_words')
  return valueColumns(table)
    .slice(0, MOST_OWNERS)
    .map(({ name, values }) => {
      const top = [...range(0, table.rows).filter((row) => values[row] !== 0)]
        .sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))
        .slice(0, MOST_WEIGHTS)
        .map((row) => ({ feature: levels[row], weight: values[row] }))
      const bag = bags.find((bag) => top.every(({ feature }) => isWordOf(bag, feature)))
      return {
        name: name.replace(/^coefficient_/, ''),
        top: bag ? top.map((one) => ({ ...one, feature: one.feature.slice(bag.length + 1) })) : top,
        features: table.rows,
        words: bag !== undefined,
      }
    })
}

/** A bag of words may be reduced to principal components, which are no words. */
function isWordOf(bag: string, feature: string): boolean {
  return feature.startsWith(`${bag}.`) && !/\.pc\d+$/.test(feature)
}

/** In these tables the first column is the key, and the rest are numbers. */
function valueColumns(table: Table): NumberColumn[] {
  return table.columns.slice(1) as NumberColumn[]
}
