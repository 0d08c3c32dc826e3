import type * as z from 'zod'
import { InputError, type KeyPath } from '../base/input-error.ts'
import { suggest } from '../base/suggest.ts'

type Issue = z.core.$ZodIssue

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a map of keys and values',
  record: 'a map of keys and values',
  string: 'text',
  tuple: 'a list',
}

/** Parameters of XGBoost and scikit-learn that go by another name here, or belong to the sweep. */
const ELSEWHERE = new Map(
  Object.entries({
    'write "learning_rate"': ['eta'],
    'write "n_estimators"': ['num_boost_round', 'num_round'],
    'remove it, since the "seed" at the top of the file seeds every model': [
      'random_state',
      'seed',
    ],
    'remove it, since --workers sets the threads': ['n_jobs', 'nthread'],
    'remove it, since "objective" at the top of the file names the metric': ['eval_metric'],
  }).flatMap(([remedy, keys]) => keys.map((key) => [key, remedy] as const)),
)

/**
 * Parses the value at `path` of an experiment, or throws its first fault in the user's terms.
 * `owner` names the model or feature set whose parameters these are.
 */
export function validate<Output>(
  schema: z.ZodType<Output>,
  value: unknown,
  path: KeyPath = [],
  owner?: string,
): Output {
  const parsed = schema.safeParse(value, {
    reportInput: true,
    error: (issue) => unknownKey(issue, owner) ?? wrongKind(issue),
  })
  if (parsed.success) return parsed.data
  const issue = mostTelling(parsed.error.issues)
  const keys = [...path, ...issue.path] as KeyPath
  if (issue.code === 'unrecognized_keys') {
    throw new InputError(issue.message, [...keys, issue.keys[0]])
  }
  throw new InputError(describe(issue, keys.join('.') || 'the experiment'), keys)
}

function unknownKey(issue: z.core.$ZodRawIssue, owner?: string): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined
  const [key] = issue.keys
  const { shape } = issue.inst as z.ZodObject
  const what = owner ? `parameter "${key}" for ${owner}` : `key "${key}"`
  const section = Object.keys(shape).find((name) => keysOf(shape[name]).includes(key))
  const elsewhere = owner ? ELSEWHERE.get(key) : section && `indent it under "${section}"`
  return `unknown ${what}${elsewhere ? `; ${elsewhere}` : suggest(key, Object.keys(shape))}`
}

/** The keys of a section, whether or not it is optional or has a default. */
function keysOf(schema: z.ZodType): string[] {
  if ('innerType' in schema.def) return keysOf(schema.def.innerType as z.ZodType)
  return schema.type === 'object' ? Object.keys((schema as z.ZodObject).shape) : []
}

/** Where the schema can say more than the kind of value that it takes. */
function wrongKind({ code, input, inst }: z.core.$ZodRawIssue): string | undefined {
  if (code !== 'invalid_type' || input === undefined) return undefined
  const schema = inst as z.ZodType | undefined
  if (schema?.type === 'object' && typeof input === 'string') {
    const [key] = Object.keys((schema as z.ZodObject).shape)
    return `expected keys and values, such as { ${key}: ${input} }`
  }
  // Quotes are no remedy for `timeout: 60`, which lacks a unit.
  if (schema?.type !== 'string' || typeof input !== 'number') return undefined
  return schema.safeParse(String(input)).error?.issues[0].message
}

/** A misspelt key also leaves a key missing, and a union fails in every branch: find the cause. */
function mostTelling(issues: readonly Issue[]): Issue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]
  if (issue.code !== 'invalid_union') return issue
  const [nearest] = issue.errors
    .filter((branch) => !branch.some(isOtherKind))
    .sort((a, b) => a.length - b.length)
  if (!nearest) return issue
  const inner = mostTelling(nearest)
  return { ...inner, path: [...issue.path, ...inner.path] }
}

function isOtherKind(issue: Issue): boolean {
  if (issue.path.length > 0) return false
  if (issue.code === 'invalid_union')
    return issue.errors.every((branch) => branch.some(isOtherKind))
  return issue.code === 'invalid_type' || issue.code === 'invalid_value'
}

function describe(issue: Issue, name: string): string {
  const { input } = issue
  const found = `not ${typeof input === 'number' ? input : JSON.stringify(input)?.slice(0, 60)}`
  // zod's own messages start with a capital. The rest were written for their key.
  if (!/^[A-Z][a-z]+ /.test(issue.message)) return `${name}: ${issue.message}`
  if (issue.code === 'too_small' || issue.code === 'too_big') {
    return `${name} must ${bound(issue)}, ${found}`
  }
  if (!isOtherKind({ ...issue, path: [] })) return `${name}: ${issue.message}`
  if (input === undefined) return `${name} is missing`
  const words = choicesOf(issue).filter((choice) => typeof choice === 'string')
  if (typeof input === 'string' && words.length > 0) {
    return `${name} cannot be "${input}"${suggest(input, words)}`
  }
  const kinds = [...new Set(kindsOf(issue))]
  return `${name} must be ${kinds.join(' or ')}, ${found}${remedyFor(input, kinds)}`
}

function remedyFor(input: unknown, kinds: readonly string[]): string {
  if (input === null) return '; give it a value'
  if (input === 'None') return '; YAML spells it null'
  const isNumeral = typeof input === 'string' && /^-?\d*\.?\d+$/.test(input)
  if (isNumeral && kinds.some((kind) => kind.endsWith('number')))
    return '; write it without quotes or leading zeros'
  if (kinds.includes('text') && typeof input !== 'object') return '; put it in quotes'
  return kinds.includes('a list') ? '; put it in square brackets' : ''
}

function bound(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): string {
  const limit =
    issue.code === 'too_small'
      ? `${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`
      : `${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}`
  if (issue.origin === 'array') return `have ${limit} entries`
  return issue.origin === 'string' ? `have ${limit} characters` : `be ${limit}`
}

function choicesOf(issue: Issue): unknown[] {
  if (issue.code === 'invalid_union') return issue.errors.flat().flatMap(choicesOf)
  return issue.code === 'invalid_value' ? issue.values : []
}

function kindsOf(issue: Issue): string[] {
  if (issue.code === 'invalid_union') return issue.errors.flat().flatMap(kindsOf)
  if (issue.code === 'invalid_type') return [TYPE_NAMES[issue.expected] ?? issue.expected]
  return choicesOf(issue).map((choice) => JSON.stringify(choice))
}
