import jsep from 'jsep'
import { InputError, type KeyPath } from '../../base/input-error.ts'
import { suggest } from '../../base/suggest.ts'
import { FUNCTIONS, OPERATORS, WINDOWS } from './functions.ts'

/** All that a formula can say. Nothing here reaches forward in time, or out of the table. */
export type Formula =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'text'; readonly value: string }
  | { readonly kind: 'column'; readonly name: string }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Formula[] }
  | { readonly kind: 'window'; readonly name: string; readonly of: Formula; readonly bars: number }

const SYNONYMS = new Map([
  ['&&', 'and'],
  ['||', 'or'],
  ['!', 'not'],
  ['=', '=='],
  ['===', '=='],
  ['!==', '!='],
  ['**', 'pow'],
])
const ORDERINGS = ['<', '<=', '>', '>=']
export const COMPARISONS = [...ORDERINGS, '==', '!=', 'in']
const MOST_DEPTH = 200

jsep.addBinaryOp('or', jsep.binary_ops['||'])
jsep.addBinaryOp('and', jsep.binary_ops['&&'])
jsep.addBinaryOp('=', jsep.binary_ops['=='])
jsep.addBinaryOp('in', jsep.binary_ops['<'])
jsep.addUnaryOp('not')
// A name with spaces or signs stands between backticks.
jsep.hooks.add('gobble-token', function (this: jsep.HookScope, env) {
  if (this.char !== '`') return
  const end = this.expr.indexOf('`', this.index + 1)
  if (end < 0) this.throwError('Unclosed `')
  env.node = { type: 'Identifier', name: this.expr.slice(this.index + 1, end) }
  this.index = end + 1
})

export function parseFormula(text: string, path: KeyPath): Formula {
  try {
    return convert(jsep(text) as jsep.CoreExpression, 0)
  } catch (error) {
    const cause = error instanceof RangeError ? 'it is nested too deeply' : (error as Error).message
    throw new InputError(`cannot read this formula: ${cause}`, path)
  }
}

/** The columns that a formula reads. With `ownRow`, only those it reads at the row itself. */
export function columnsOf(formula: Formula, ownRow = false): string[] {
  if (formula.kind === 'column') return [formula.name]
  if (formula.kind === 'call') return formula.args.flatMap((arg) => columnsOf(arg, ownRow))
  if (formula.kind !== 'window') return []
  return ownRow && formula.name === 'lag' && formula.bars > 0 ? [] : columnsOf(formula.of, ownRow)
}

/** Each column that a formula tests for being some text, with that text. */
export function textTests(formula: Formula): [column: string, text: string][] {
  if (formula.kind === 'window') return textTests(formula.of)
  if (formula.kind !== 'call') return []
  const column = formula.args.find((arg) => arg.kind === 'column')
  const text = formula.args.find((arg) => arg.kind === 'text')
  const isTest = column && text && (formula.name === '==' || formula.name === '!=')
  return isTest ? [[column.name, text.value]] : formula.args.flatMap(textTests)
}

export function looksBack(formula: Formula): boolean {
  return formula.kind === 'window' || (formula.kind === 'call' && formula.args.some(looksBack))
}

const call = (name: string, ...args: Formula[]): Formula => ({ kind: 'call', name, args })

function convert(node: jsep.CoreExpression, depth: number): Formula {
  if (depth > MOST_DEPTH) throw new RangeError()
  const inner = (part: jsep.Expression): Formula => convert(part as jsep.CoreExpression, depth + 1)
  switch (node.type) {
    case 'Identifier':
      return { kind: 'column', name: node.name }
    case 'Literal':
      return typeof node.value === 'string'
        ? { kind: 'text', value: node.value }
        : { kind: 'number', value: Number(node.value ?? Number.NaN) }
    case 'UnaryExpression':
      return unary(node.operator, inner(node.argument))
    case 'BinaryExpression':
      return binary(node, inner)
    case 'ConditionalExpression':
      return call('if', inner(node.test), inner(node.consequent), inner(node.alternate))
    case 'CallExpression':
      if (node.callee.type !== 'Identifier') break
      return applied(String(node.callee.name), node.arguments.map(inner))
  }
  throw new Error(
    'expected one expression of columns, numbers and functions, such as log(close / lag(close, 1)); put a name with spaces or signs between backticks, as in `Adj Close`',
  )
}

function unary(operator: string, operand: Formula): Formula {
  if (operator === '+') return operand
  if (operator === '~') throw new Error('there is no operator ~; write "not"')
  if (operator !== '-') return call('not', operand)
  return operand.kind === 'number'
    ? { kind: 'number', value: -operand.value }
    : call('-', { kind: 'number', value: 0 }, operand)
}

function binary(node: jsep.BinaryExpression, inner: (part: jsep.Expression) => Formula): Formula {
  const name = SYNONYMS.get(node.operator) ?? node.operator
  refuseAmbiguity(name, node.left)
  const left = inner(node.left)
  if (name === 'in') {
    const { type, elements } = node.right as jsep.ArrayExpression
    if (type !== 'ArrayExpression' || elements.length === 0 || elements.includes(null)) {
      throw new Error(`"in" takes a list, as in ticker in ['A', 'B']`)
    }
    return call('or', ...elements.map((item) => call('==', left, inner(item as jsep.Expression))))
  }
  if (OPERATORS.has(name) || name === 'pow') return call(name, left, inner(node.right))
  throw new Error(
    `there is no operator ${name}; choose from ** ${[...OPERATORS.keys()].join(' ')} in`,
  )
}

/** Languages disagree on these, and a formula read the other way would be wrong without a word. */
function refuseAmbiguity(name: string, left: jsep.Expression): void {
  const before = SYNONYMS.get(String(left.operator)) ?? String(left.operator)
  if (name === 'pow' && left.type === 'UnaryExpression')
    throw new Error('write -(x ** 2) or pow(-x, 2)')
  if (COMPARISONS.includes(name) && before === 'not')
    throw new Error('put what "not" denies in brackets, as in not (a == b)')
  if (ORDERINGS.includes(name) && ORDERINGS.includes(before))
    throw new Error('write a < b and b < c for a < b < c')
}

function applied(name: string, args: Formula[]): Formula {
  const window = WINDOWS.get(name)
  if (window) {
    const [of, size = { kind: 'number', value: window.usual }] = args
    if (
      of &&
      args.length <= 2 &&
      size.kind === 'number' &&
      Number.isInteger(size.value) &&
      Number(size.value) >= window.least
    ) {
      return { kind: 'window', name, of, bars: size.value as number }
    }
    throw new Error(
      `${name} takes a value and a whole number of bars from ${window.least}, as in ${name}(close, 5); a formula can only look back`,
    )
  }
  const known = FUNCTIONS.get(name)
  if (!known)
    throw new Error(
      `there is no function "${name}"${suggest(name, [...FUNCTIONS.keys(), ...WINDOWS.keys()])}`,
    )
  const folds = known.length === 2 && name !== 'pow'
  if (folds ? args.length >= 2 : args.length === known.length) return call(name, ...args)
  throw new Error(
    `${name} takes ${folds ? 'at least ' : ''}${known.length} ${known.length === 1 ? 'value' : 'values'}, not ${args.length}`,
  )
}
