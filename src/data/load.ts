import { InputError } from '../base/input-error.ts'
import { prepareBars, type Recipe } from './bars.ts'
import { rowsWhere } from './columns.ts'
import { type Dataset, hasLabel, type Target } from './dataset.ts'
import { defaultInputs } from './default-inputs.ts'
import { derivedOf } from './derive.ts'
import { isPattern, readFiles } from './files.ts'
import { conditionsOf } from './filter.ts'
import { counted, listOf } from './names.ts'
import { groupsByBar, groupsOf, weightsOf } from './row-columns.ts'
import type { DatasetSpec } from './schema.ts'
import type { Table } from './table.ts'
import { buildTarget, targetColumns } from './target/index.ts'
import { withNews } from './with-news.ts'

export interface Loaded {
  readonly dataset: Dataset
  /** What was dropped or left out, for the user to see. */
  readonly notes: string[]
}

/** Reads an experiment's files. Their paths are relative to `folder`. */
export async function loadDataset(spec: DatasetSpec, folder: string): Promise<Loaded> {
  const { data } = spec
  const named = isPattern(data.path, folder) ? data.entity : undefined
  const file = await readFiles(data, {
    folder,
    key: ['data'],
    text: recipeOf(spec, folder).text,
    named,
  })
  const { dataset, notes } = await datasetFromTable(file.table, spec, folder)
  return { dataset, notes: [...file.notes, ...notes] }
}

/** As `loadDataset`, with `file` in place of what `data.path` holds. */
export async function datasetFromTable(
  file: Table,
  spec: DatasetSpec,
  folder: string,
): Promise<Loaded> {
  const { data, group } = spec
  const recipe = recipeOf(spec, folder)
  const notes: string[] = []
  const rows = await buildRows(file, recipe, notes)
  const { table, bar } = rows
  const { target, withheld } = buildTarget(rows, { spec: spec.target, derived: recipe.derived })
  const labelled = (row: number): boolean => hasLabel(target, row)
  noteUnlabelled(target, bar.length - rowsWhere(bar.length, labelled).length, bar.length, notes)
  const defaults = defaultInputs({ table, file }, spec, recipe.derived)
  const usualGroups = rows.news?.rowPerArticle ? groupsByBar(bar) : undefined
  const dataset: Dataset = {
    ...rows,
    target,
    withheld,
    inputs: defaults.inputs,
    groups: group === undefined ? usualGroups : groupsOf(table, bar, group),
    weights: data.weight === undefined ? undefined : weightsOf(table, bar, data.weight, labelled),
  }
  return { dataset, notes: [...notes, ...defaults.notes] }
}

export function recipeOf({ data, target }: DatasetSpec, folder: string): Recipe {
  return {
    data,
    folder,
    derived: derivedOf(data),
    conditions: conditionsOf(data.where, ['data', 'where']),
    prices: targetColumns(target).prices,
    text: [...listOf(data.entity), ...listOf(target.class)],
  }
}

/** All of a data set that does not depend on its labels. */
export async function buildRows(
  file: Table,
  recipe: Recipe,
  notes: string[],
): Promise<Pick<Dataset, 'table' | 'timeline' | 'bar' | 'news' | 'joins' | 'cautions'>> {
  const { passing, ...bars } = await prepareBars(file, recipe, notes)
  const rows = { ...bars, bar: passing, cautions: [] }
  const { news } = recipe.data
  return news ? { ...rows, ...(await withNews(rows, news, recipe, notes)) } : rows
}

function noteUnlabelled(
  { kind, ahead }: Target,
  count: number,
  rows: number,
  notes: string[],
): void {
  const reason = ahead ? 'the horizon runs past the end of the series' : 'the target is empty'
  if (count === rows) throw new InputError(`no row has a label: ${reason}`, ['target', kind])
  if (count > 0) notes.push(`no label for ${counted(count, 'row')}, where ${reason}`)
}
