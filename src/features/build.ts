import type { Rows } from '../base/rows.ts'
import type { FeatureSet, FeatureSource } from './feature-set.ts'
import { type Block, type Matrix, matrixOf } from './matrix.ts'
import { Unrepeated } from './unrepeated.ts'

/** A feature set that one trial switched on, with that trial's values. */
export interface ChosenSet {
  readonly name: string
  readonly featureSet: FeatureSet
  readonly params: unknown
  /** Stands for `params` in cache keys, since they may hold a whole lexicon. */
  readonly key: string
}

/** Training rows, and a name that no other rows of their data set have. */
export interface NamedRows {
  readonly rows: Rows
  readonly key: string
}

export interface FittedFeatures {
  readonly matrix: Matrix
  /** What each set learned. */
  readonly states: unknown[]
}

/** Fits each set on the training rows, and gives the features of all rows. */
export function fitFeatures(
  source: FeatureSource,
  sets: readonly ChosenSet[],
  train: NamedRows,
): FittedFeatures {
  const fitted = sets.map(({ name, featureSet, params, key }) => {
    // A set that learns nothing gives the same block in every fold.
    const blockKey = `features|${key}|${featureSet.fit ? train.key : ''}`
    return source.cache.get(blockKey, () => {
      const state = featureSet.fit?.(source, params, train.rows)
      const blocks = named(featureSet.transform(source, params, state), name, featureSet)
      return { state, blocks, key: blockKey }
    })
  })
  return {
    matrix: matrixOf(
      joined(
        sets,
        fitted.map(({ blocks }) => blocks),
      ),
      fitted.map(({ key }) => key).join('\n'),
    ),
    states: fitted.map(({ state }) => state),
  }
}

/** The features of other data, from the states that `fitFeatures` gave. */
export function applyFeatures(
  source: FeatureSource,
  sets: readonly ChosenSet[],
  states: readonly unknown[],
): Matrix {
  const blocks = sets.map(({ name, featureSet, params }, at) =>
    named(featureSet.transform(source, params, states[at]), name, featureSet),
  )
  return matrixOf(joined(sets, blocks), 'applied')
}

/** The blocks of all sets. A column that several `columns` sets take is a feature once. */
function joined(sets: readonly ChosenSet[], blocks: readonly Block[][]): Block[] {
  const unrepeated = new Unrepeated()
  return sets.flatMap(({ featureSet }, at) =>
    featureSet.type === 'columns'
      ? blocks[at].flatMap((block) => unrepeated.of(block))
      : blocks[at],
  )
}

/** A table's own columns keep their names. Whatever is made from them is named after its set. */
function named(blocks: Block[], name: string, featureSet: FeatureSet): Block[] {
  if (featureSet.type === 'columns') return blocks
  return blocks.map((block) => ({ ...block, names: block.names.map((own) => `${name}.${own}`) }))
}
