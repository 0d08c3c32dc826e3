import { readFile, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { Cache } from '../base/cache.ts'
import { InputError } from '../base/input-error.ts'
import { pack } from '../base/pack.ts'
import type { Rows } from '../base/rows.ts'
import type { Dataset } from '../data/dataset.ts'
import type { Loaded } from '../data/load.ts'
import { counted, listOf } from '../data/names.ts'
import { loadNewData, textColumns } from '../data/new-data.ts'
import { readRecords } from '../data/read/index.ts'
import type { DatasetSpec } from '../data/schema.ts'
import { type Column, type Table, tableOf } from '../data/table.ts'
import { pastOf } from '../evaluate/chronology.ts'
import { predict } from '../evaluate/table-problem.ts'
import { type Catalog, loadCatalog } from '../experiment/catalog.ts'
import { datasetSpecOf } from '../experiment/experiment.ts'
import { checkSources } from '../experiment/own-code.ts'
import { type Pipeline, pipelineOf } from '../experiment/pipeline.ts'
import { applyFeatures } from '../features/build.ts'
import { servingAllOutputs } from '../models/per-output.ts'
import type { BoostingState } from '../models/trees/boosting/fit.ts'
import { toXgboostJson } from '../models/trees/xgboost-export.ts'
import { keyColumns, predictionColumns } from './columns.ts'
import { type Needs, needsOf, predictableRows } from './needs.ts'
import { type Portable, unpackPortable } from './portable.ts'

/** New rows: the path of a file, a table, or an object for each row. */
export type NewRows = string | Table | readonly Readonly<Record<string, unknown>>[]

/** Files in the place of those that the experiment names. */
export interface OtherFiles {
  /** In the order of `data.join`. */
  readonly join?: readonly string[]
  readonly news?: string
}

export interface Predictions {
  readonly table: Table
  /** What was skipped or dropped. */
  readonly notes: readonly string[]
}

export interface LoadOptions {
  /** Where the experiment's joined files, news and plug-ins are. By default, beside the model. */
  readonly folder?: string
  /** A model that was made with plug-ins runs their code, and loads only if this is set. */
  readonly allowCode?: boolean
}

/** Loads a model that `export` wrote. It needs no store. */
export async function loadModel(file: string, options: LoadOptions = {}): Promise<Predictor> {
  const bytes = await readFile(file).catch((error: Error) => {
    throw new InputError(`cannot read the model: ${error.message}`)
  })
  const portable = unpackPortable(bytes, file)
  const { plugins } = portable.experiment
  if (plugins.length > 0 && !options.allowCode) {
    throw new InputError(
      `${file} runs the code in ${plugins.join(', ')}; allow that with --allow-code, or allowCode`,
    )
  }
  return Predictor.open(portable, resolve(options.folder ?? dirname(file)))
}

/** A fitted trial: its feature sets as they were fitted, and its model. */
export class Predictor {
  readonly spec: DatasetSpec
  readonly needs: Needs
  readonly #pipeline: Pipeline

  constructor(
    readonly portable: Portable,
    readonly folder: string,
    catalog: Catalog,
  ) {
    this.spec = datasetSpecOf(portable.experiment)
    this.#pipeline = pipelineOf(portable.experiment, catalog, portable.trial.params)
    this.needs = needsOf(this.#pipeline, this.spec.data)
  }

  static async open(portable: Portable, folder: string): Promise<Predictor> {
    checkSources(portable.experiment.sources, folder)
    return new Predictor(portable, folder, await loadCatalog(portable.experiment.plugins, folder))
  }

  /** A row of predictions for each new row that has the history that it needs, the newest included. */
  async predict(data: NewRows, files: OtherFiles = {}): Promise<Predictions> {
    const { dataset, notes } = await this.load(data, files)
    const { rows, note } = predictableRows(dataset, this.needs)
    if (note) notes.push(note)
    const scoring = { dataset, decision: this.#pipeline.decision }
    const columns = predictionColumns(scoring, rows, this.predictRows(dataset, rows))
    return { table: tableOf(this.withOwnNames([...keyColumns(dataset, rows), ...columns])), notes }
  }

  /** Prepares new rows as the training data was prepared. */
  async load(data: NewRows, { join, news }: OtherFiles = {}): Promise<Loaded> {
    const { spec, folder } = this
    const { layout } = this.portable
    const joins = spec.data.join?.length ?? 0
    if (join && join.length > joins)
      throw new InputError(`the experiment joins ${counted(joins, 'file')}, not ${join.length}`)
    const { time, missing, date_order } = spec.data
    const options = { time, missing, date_order, usual: layout.usual }
    const given = Array.isArray(data)
      ? readRecords(data, options, { text: textColumns(layout) })
      : (data as string | Table)
    return loadNewData(spec, folder, layout, {
      data: typeof given === 'string' ? resolve(given) : await given,
      joins: join?.map((path) => resolve(path)),
      news: news && resolve(news),
    }).catch((error) => {
      const [, section, ...keys] = (error instanceof InputError && error.path) || []
      if ((section !== 'join' && section !== 'news') || keys.at(-1) !== 'path') throw error
      throw new InputError(
        `${error.message}; name another with --${section}, or the experiment's folder with --folder`,
      )
    })
  }

  /** As `load`, for bars that have been filtered, resampled and joined already. */
  async loadBars(table: Table): Promise<Dataset> {
    const {
      where: _where,
      every: _every,
      aggregate: _aggregate,
      join: _join,
      ...data
    } = this.spec.data
    const spec = { ...this.spec, data: { ...data, time: listOf(data.time)[0] } }
    return (await loadNewData(spec, this.folder, this.portable.layout, { data: table })).dataset
  }

  /** Rows × classes of probabilities, or rows × outputs. */
  predictRows(dataset: Dataset, rows: Rows): Float64Array {
    const { featureStates, state } = this.portable
    const features = applyFeatures(
      { dataset, cache: new Cache(Infinity) },
      this.#pipeline.sets,
      featureStates,
    )
    const model = servingAllOutputs(this.#pipeline.model, dataset.target)
    return predict({ model, state, features }, rows, model.sequential ? pastOf(dataset) : undefined)
  }

  /** Gives the `time` and `entity` columns the names that they have in the user's file. */
  withOwnNames(columns: readonly Column[]): Column[] {
    const { time, entity } = this.spec.data
    const own = new Map([
      ['time', listOf(time)[0]],
      ['entity', entity],
    ])
    return columns.map((column) => ({ ...column, name: own.get(column.name) ?? column.name }))
  }

  save(file: string): Promise<void> {
    return writeFile(file, pack(this.portable))
  }

  /** The model as XGBoost's JSON. It takes the features in the order of `portable.featureNames`. */
  toXgboost(): string {
    const { trial, state, featureNames } = this.portable
    if (trial.params.model !== 'gradient_boosting') {
      throw new InputError(
        `trial ${trial.number} is ${trial.params.model}, and only gradient_boosting has XGBoost's format; choose another with --trial`,
      )
    }
    if (Array.isArray(state))
      throw new InputError("a model of several targets has no form in XGBoost's format")
    return toXgboostJson(state as BoostingState, featureNames)
  }
}
