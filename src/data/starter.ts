import { basename, dirname, relative, resolve } from 'node:path'
import { stringify } from 'yaml'
import { InputError } from '../base/input-error.ts'
import { printable } from '../base/printable.ts'
import { categoriesOf, isEmpty, isMissing, keepRows, rowsWhere } from './columns.ts'
import { unfitness } from './default-inputs.ts'
import { isPattern, readFiles, stemOf } from './files.ts'
import { holdsClasses, likelyLabel, likelyPrice } from './likely-target.ts'
import type { ReadOptions } from './read/options.ts'
import {
  type Column,
  columnOf,
  type NumberColumn,
  type Table,
  type TextColumn,
  type TimeColumn,
} from './table.ts'

export interface StarterRequest {
  /** The folder in which the experiment will be saved. */
  readonly dir: string
  /** The column to predict. By default a price, a column named like a label, or the last one. */
  readonly target?: string
  /** The keys that it took to read the file. */
  readonly options?: ReadOptions & { readonly time?: string | string[] }
}

/** The columns that make a table one time series, or several. */
interface Series {
  readonly time: TimeColumn
  readonly entity?: Column
}

/** Numbers tell series apart only under such a name. */
const ENTITY_NAME = /^(permno|permco|gvkey|ticker|symbol|code|(\w+_)?id)$/i

/** The share of a price file's rows that may repeat a date by mistake. */
const REPEATED_SHARE = 0.05

/** The column that is given each file's name, when a pattern matches several. */
const FILE_COLUMN = 'series'

/** The YAML of an experiment that runs on the user's own file or pattern, as a start for their own. */
export async function starterExperiment(
  from: string,
  request: StarterRequest,
): Promise<{ name: string; text: string }> {
  const named = isPattern(from, '.') ? FILE_COLUMN : undefined
  const context = { folder: '.', key: [], text: [], named }
  const { table } = await readFiles({ ...request.options, path: from }, context)
  const name = (named ? folderOf(from) : stemOf(from)) || 'experiment'
  const asked = request.target === undefined ? undefined : columnOf(table, request.target)
  const own = { ...table, columns: table.columns.filter((column) => column.name !== named) }
  const strict = seriesOf(table, 0)
  // A few repeated dates must not turn prices into a plain table, whose folds are shuffled.
  const loose = strict ?? seriesOf(table, Math.ceil(table.rows * REPEATED_SHARE))
  const price = loose && priceOf(own, loose, asked)
  const series = price ? loose : strict
  const data = {
    path: relative(request.dir, from).replaceAll('\\', '/'),
    ...(series && { time: series.time.name, entity: series.entity?.name }),
    ...request.options,
  }
  const sections = price
    ? priceSections(price)
    : tableSections(own, asked ?? likelyLabel(own), { isGuess: !asked, isSeries: !!series })
  const head = stringify({ name, seed: 1, data }) + (series ? '' : timeHint(table))
  return { name, text: `${head}${sections}search:\n  trials: 50\n` }
}

/** A price shows by how it moves, so the rows are put in order first: by series, then by time. */
function priceOf(table: Table, { time, entity }: Series, asked?: Column): NumberColumn | undefined {
  const times = time.values
  const codes = entity && categoriesOf(entity).codes
  const rows = rowsWhere(table.rows, (row) => !isMissing(time, row)).sort(
    (a, b) => (codes ? codes[a] - codes[b] : 0) || times[a] - times[b],
  )
  const columns = table.columns.filter((column) => column !== entity || column === asked)
  const ordered = keepRows({ ...table, columns }, rows)
  return likelyPrice(ordered, asked && columnOf(ordered, asked.name))
}

function timeHint({ columns }: Table): string {
  const time = columns.find(({ kind }) => kind === 'time')
  return time
    ? `  # To test on later rows than are trained on:\n  # time: ${scalar(time.name)}\n`
    : ''
}

/** The name of the innermost folder that holds all that a pattern matches. */
function folderOf(pattern: string): string {
  const folder = dirname(pattern)
  return isPattern(folder, '.') ? folderOf(folder) : basename(resolve(folder))
}

function priceSections({ name, values }: NumberColumn): string {
  const column = scalar(name)
  const isPositive = !values.some((value) => value <= 0)
  const moves = `of: ${column}\n    transform: ${isPositive ? 'log_return' : 'difference'}`
  const backtest =
    '# To trade on the forecasts, give your cost in basis points:\n# backtest: { cost_bps: 1 }\n'
  return `target:
  direction: ${column} # whether it goes up
  horizon: 1
features:
  moves:
    type: lags
    ${moves}
    count: { int: [1, ${Math.min(10, Math.max(2, values.length >> 4))}] }
  swings:
    type: rolling
    ${moves}
    stat: std
    window: { int: [2, ${Math.min(60, Math.max(3, values.length >> 4))}] }
${models('logistic_regression')}${isPositive ? backtest : ''}`
}

function tableSections(
  table: Table,
  label: Column,
  { isGuess, isSeries }: Record<'isGuess' | 'isSeries', boolean>,
): string {
  if (label.kind === 'time' || isEmpty(label)) {
    const fault = label.kind === 'time' ? 'holds times' : 'is empty'
    throw new InputError(`column "${printable(label.name)}" ${fault}; choose another to predict`)
  }
  const isClass = label.kind === 'text' || holdsClasses(label)
  const delay =
    '  # If it is known later than the next row, say when, or it leaks:\n  # delay: 30d\n'
  return `target:
  ${isClass ? 'class' : 'value'}: ${scalar(label.name)}${isGuess ? ' # a guess: check it' : ''}
${isSeries ? delay : ''}${tableFeatures(table.columns.filter(({ name }) => name !== label.name))}
${models(isClass ? 'logistic_regression' : 'ridge')}`
}

/** The default features leave free text out, which would leave a table of only that with none. */
function tableFeatures(columns: readonly Column[]): string {
  const texts = columns.every(unfitness)
    ? columns.filter((column) => unfitness(column) === 'free text')
    : []
  if (texts.length === 0) return '# Without a features section, every other column is a feature.'
  const sets = texts.map(
    ({ name }, at) => `  words${at || ''}:\n    type: bag_of_words\n    of: ${scalar(name)}`,
  )
  return ['features:', ...sets].join('\n')
}

function models(linear: string): string {
  return `models:\n  gradient_boosting: auto\n  random_forest: auto\n  ${linear}: auto\n`
}

/** Dates may repeat only if a column tells the series apart. Otherwise they just describe a row. */
function seriesOf(table: Table, tolerated: number): Series | undefined {
  const time = table.columns.find((column) => column.kind === 'time')
  if (!time) return undefined
  const { codes, levels } = categoriesOf(time)
  const isDistinct = (entity?: TextColumn): boolean => {
    const keys = new Float64Array(table.rows)
    for (let row = 0; row < keys.length; row++) {
      keys[row] =
        codes[row] < 0 ? Number.NaN : codes[row] + levels.length * (entity?.codes[row] ?? 0)
    }
    keys.sort()
    return rowsWhere(keys.length, (at) => keys[at] === keys[at - 1]).length <= tolerated
  }
  if (isDistinct()) return { time }
  const entity = table.columns
    .filter(({ kind, name }) => kind === 'text' || (kind === 'number' && ENTITY_NAME.test(name)))
    .find((column) => {
      const categories = categoriesOf(column)
      return categories.levels.length <= table.rows / 5 && isDistinct(categories)
    })
  return entity || time.clock !== 'date' ? { time, entity } : undefined
}

/** A name as YAML on one line, quoted where it would be read as something else. */
function scalar(name: string): string {
  const plain = stringify(name, { lineWidth: 0 }).trimEnd()
  return plain.includes('\n') ? JSON.stringify(name) : plain
}
