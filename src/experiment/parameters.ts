import type * as z from 'zod'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { suggest } from '../base/suggest.ts'
import { canonical, distributionSchema } from '../search/distribution.ts'
import type { Value } from '../search/space.ts'
import type { Catalog } from './catalog.ts'
import type { FeatureSetEntry } from './experiment.ts'
import { extremesOf, slotsOf, type Template } from './template.ts'
import { validate } from './validate.ts'

/** Models that people ask for by the name of their present library. */
const COUNTERPARTS = new Map([
  ['xgboost', "gradient_boosting, which has XGBoost's parameters, meanings and defaults"],
  ['lightgbm', "gradient_boosting, with XGBoost's parameter names"],
])

/** Checks the distributions of a template, and that `schema` allows every value that they can give. */
export function checkTemplate(
  template: Template,
  path: KeyPath,
  schema?: z.ZodType,
  owner?: string,
): Template {
  for (const slot of slotsOf(template)) {
    const keys = [...path, ...slot.path]
    const distribution = validate(distributionSchema, slot.distribution, keys)
    const [inner] = 'choice' in distribution ? slotsOf({ choice: distribution.choice }) : []
    if (inner) {
      const message = 'a choice holds plain values; give this distribution a key beside the choice'
      throw new InputError(message, [...keys, ...inner.path])
    }
  }
  try {
    if (schema) for (const filling of extremesOf(template)) validate(schema, filling, path, owner)
  } catch (error) {
    const { message, path: keys = [] } = error as InputError
    throw new InputError(message + searchHint(message, template[keys[path.length]]), keys)
  }
  // With its keys in one order, a file that lists them in another is the same search.
  return JSON.parse(canonical(template))
}

/** A list or a map where one value belongs was most likely meant as a distribution. */
function searchHint(message: string, given: Value | undefined): string {
  if (!/, not [[{]/.test(message)) return ''
  if (!Array.isArray(given)) {
    return '; a distribution is { int: [low, high] }, { float: [low, high] } or { choice: [...] }'
  }
  const isRange = given.length === 2 && given.every((end) => typeof end === 'number')
  const kind = !isRange ? 'choice' : given.every(Number.isInteger) ? 'int' : 'float'
  return `; to search it, write { ${kind}: [${given.map(canonical).join(', ')}] }`
}

export function resolveModels(
  given: Readonly<Record<string, Template | 'auto' | null>>,
  catalog: Catalog,
): Record<string, Template> {
  const entries = Object.entries(given).map(([name, entry]) => {
    const path = ['models', name]
    const model = catalog.models.get(name)
    if (!model) {
      const counterpart = COUNTERPARTS.get(name.toLowerCase())
      const hint = counterpart ? `; use ${counterpart}` : suggest(name, [...catalog.models.keys()])
      throw new InputError(`unknown model "${name}"${hint}`, path)
    }
    const { auto = false, ...own } = entry === 'auto' ? { auto: true } : (entry ?? {})
    if (typeof auto !== 'boolean') throw new InputError('auto is true or false', [...path, 'auto'])
    const template = { ...(auto && model.auto), ...own } as Template
    return [name, checkTemplate(template, path, model.schema, name)]
  })
  if (entries.length === 0) throw new InputError('models is empty; name at least one', ['models'])
  return Object.fromEntries(entries)
}

/** Sets that are switched off are checked, and then left out. */
export function resolveFeatures(
  given: Readonly<Record<string, Template & { type: string }>>,
  catalog: Catalog,
): Record<string, FeatureSetEntry> {
  const entries = Object.entries(given).map(([name, { type, enabled = true, ...own }]) => {
    const path = ['features', name]
    checkSetName(name, catalog)
    const featureSet = catalog.featureSets.get(type)
    if (!featureSet) {
      const hint = suggest(type, [...catalog.featureSets.keys()])
      throw new InputError(`unknown feature set "${type}"${hint}`, [...path, 'type'])
    }
    const params = checkTemplate(own, path, featureSet.schema, type)
    return [name, { type, enabled: switchOf(enabled, path), params }] as const
  })
  return Object.fromEntries(entries.filter(([, { enabled }]) => enabled)) as Record<
    string,
    FeatureSetEntry
  >
}

/** A set's name starts the names of its parameters, which must be clear and can be typed. */
function checkSetName(name: string, catalog: Catalog): void {
  const path = ['features', name]
  if (!/^\p{L}[\p{L}\p{N}_-]*$/u.test(name)) {
    throw new InputError("a feature set's name is a letter, then letters, digits, _ or -", path)
  }
  if (name === 'model' || name === 'decision' || catalog.models.has(name)) {
    throw new InputError(`"${name}" already names other parameters; rename this feature set`, path)
  }
}

function switchOf(enabled: Value, path: KeyPath): boolean | 'searched' {
  const states = extremesOf(checkTemplate({ enabled }, path)).map((filling) => filling.enabled)
  if (states.every((state) => typeof state === 'boolean')) {
    return states.length > 1 ? 'searched' : states[0]
  }
  const message = 'enabled is true, false or { choice: [true, false] }'
  throw new InputError(message, [...path, 'enabled'])
}
