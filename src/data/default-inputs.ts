import { categoriesOf } from './columns.ts'
import { type Derived, fileSources, withProducts, withSources } from './derive.ts'
import { listOf, quoted } from './names.ts'
import type { DatasetSpec } from './schema.ts'
import {
  type Column,
  columnOf,
  findColumn,
  type NumberColumn,
  type Table,
  type TextColumn,
} from './table.ts'
import { targetColumns } from './target/index.ts'

const ID_NAME = /(^|[\W_])(id|uuid|guid)$|^id[\W_]/i
const SERIAL_NAME = /(^|[\W_])(no|nr|num|number|key|code|ref|ssn|phone)\.?$|^column_1$/i
const CAMEL_ID_NAME = /[a-z]I[Dd]$/
/** The codes by which data vendors know a security. */
const SECURITY_CODE = /^(permno|permco|gvkey|cik|cusip)$/i
/** With fewer distinct values than this, a column is taken for categories whatever it looks like. */
const FEW = 20
/** No measurement takes this many whole values, each once and without a gap. */
const MANY = 200

/** The columns that are features when the experiment names none, and why others are not. */
export function defaultInputs(
  { table, file }: { table: Table; file: Table },
  { data, target, group }: DatasetSpec,
  derived: readonly Derived[],
): { inputs: string[]; notes: string[] } {
  const { labels } = targetColumns(target)
  const named = (names: readonly (string | undefined)[]): Set<Column | undefined> =>
    new Set(names.map((name) => (name === undefined ? undefined : findColumn(table, name))))
  const excluded = listOf(data.exclude).map(
    (name) => columnOf(table, name, ['data', 'exclude']).name,
  )
  const spoken = named([
    ...labels,
    ...listOf(data.time),
    data.entity,
    data.weight,
    group,
    target.known_at,
    ...excluded,
  ])
  // Earlier values of a label are withheld until they are known. Of several columns that make up
  // a label nobody can say which looks ahead, so their earlier values are not safe either.
  const earlierAreSafe = labels.every((label) => fileSources([label], derived).length <= 1)
  const sources = [...withSources(labels, derived, true), ...listOf(target.known_at)]
  const telling = named(withProducts(sources, derived, earlierAreSafe))
  const entity = data.entity === undefined ? undefined : findColumn(table, data.entity)
  const entities = entity && categoriesOf(entity)
  const inputs: string[] = []
  const leftOut = new Map<string, string[]>()
  for (const column of table.columns) {
    if (spoken.has(column)) continue
    // Only the file itself shows that a column counts its rows, before any were dropped or sorted.
    const original = column.kind === 'number' ? findColumn(file, column.name) : undefined
    const reason = telling.has(column)
      ? 'would give the target away'
      : (unfitness(original ?? column) ?? (renames(column, entities) ? 'identifiers' : undefined))
    if (reason) leftOut.set(reason, [...(leftOut.get(reason) ?? []), column.name])
    else inputs.push(column.name)
  }
  const notes = [...leftOut].map(
    ([reason, names]) => `the default features leave out ${quoted(names)} (${reason})`,
  )
  return { inputs, notes }
}

/** Why a column is no default feature, if it is not. */
export function unfitness(column: Column): string | undefined {
  if (column.kind === 'time') return 'times'
  if (column.kind === 'number') return numbersIdentify(column) ? 'identifiers' : undefined
  const counts = new Int32Array(column.levels.length)
  const { codes } = column
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++
  const levels = column.levels.filter((_, code) => counts[code] > 0)
  const present = counts.reduce((sum, count) => sum + count, 0)
  if (levels.length < FEW) return undefined
  const words = levels.slice(0, 1000).map((level) => level.split(/\s+/).length)
  const wordy = words.reduce((sum, count) => sum + count) >= 5 * words.length
  if (wordy && levels.length > present / 10) return 'free text'
  return identifies(column, levels.length, present) || levels.length > present / 2
    ? 'identifiers'
    : undefined
}

/** Whole numbers that are named as identifiers, or that count the rows. Amounts are often distinct too. */
function numbersIdentify(column: NumberColumn): boolean {
  const { values, name } = column
  let [least, most] = [Infinity, -Infinity]
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue
    if (!Number.isInteger(values[row])) return false
    least = Math.min(least, values[row])
    most = Math.max(most, values[row])
  }
  const spansRows = most - least + 1 === values.length
  const serial = SERIAL_NAME.test(name) || (spansRows && values.length >= MANY)
  if (values.length < FEW || !(spansRows || serial || hasIdName(column))) return false
  const distinct = new Set(values).size
  const counts = least <= 1 && values.every((value, row) => value === least + row)
  return (
    counts || (serial && distinct === values.length) || identifies(column, distinct, values.length)
  )
}

/** Whether a column is a panel's entity over again, as a company's name or number is its ticker. */
function renames(column: Column, entities?: TextColumn): boolean {
  if (!entities) return false
  // A number that is fixed for each entity may well be a measurement, such as a shop's floor area.
  if (column.kind !== 'text' && !hasIdName(column) && !SECURITY_CODE.test(column.name)) return false
  const { codes, levels } = categoriesOf(column)
  if (levels.length < FEW) return false
  // Companies change their names, so an entity may have several, but no name has two entities.
  const owners = new Int32Array(levels.length).fill(-1)
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < 0) continue
    if (owners[codes[row]] >= 0 && owners[codes[row]] !== entities.codes[row]) return false
    owners[codes[row]] = entities.codes[row]
  }
  return true
}

function hasIdName({ name }: Column): boolean {
  return (
    ID_NAME.test(name) || CAMEL_ID_NAME.test(name) || /^(unnamed: 0|index|row_?number)$/i.test(name)
  )
}

function identifies(column: NumberColumn | TextColumn, distinct: number, present: number): boolean {
  return hasIdName(column) && distinct >= FEW && distinct > present / 20
}
