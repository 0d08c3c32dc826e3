import { InputError } from '../../base/input-error.ts'
import { suggest } from '../../base/suggest.ts'
import { splitOption } from '../../experiment/own-code.ts'
import { slotsOf, type Template } from '../../experiment/template.ts'
import type { Value } from '../../search/space.ts'

export type Command = readonly (string | number)[]

export function checkPlaceholders(command: Command, params: Template): void {
  const names = [
    ...new Set([...Object.keys(params), ...slotsOf(params).map(({ path }) => path.join('.'))]),
  ]
  for (const [at, word] of command.map(String).entries()) {
    const path = ['code', 'command', at]
    const name = placeholderIn(word)
    if (name !== undefined && valueAt(params, name) === undefined) {
      throw new InputError(`there is no parameter "${name}"${suggest(name, names)}`, path)
    }
    const buried = name === undefined && names.find((known) => word.includes(`{${known}}`))
    if (buried) {
      throw new InputError(
        `write "{${buried}}" as an argument of its own, or as --option={${buried}}`,
        path,
      )
    }
  }
}

/** The program and its arguments, with one trial's values in them. */
export function filledCommand(command: Command, params: Template): string[] {
  return command.map(String).map((word) => {
    const name = placeholderIn(word)
    if (name === undefined) return word
    const value = valueAt(params, name)
    return splitOption(word).option + (typeof value === 'string' ? value : JSON.stringify(value))
  })
}

/** A whole argument, or an option's value. Never part of a longer text, which a shell might read. */
function placeholderIn(word: string): string | undefined {
  return /^\{([\w.-]+)\}$/.exec(splitOption(word).value)?.[1]
}

/** `optimiser.rate` is a key of that name, or else `rate` within `optimiser`. */
function valueAt(params: Template, name: string): Value | undefined {
  const within = (value: Value | undefined, key: string): Value | undefined =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key)
      ? (value as Template)[key]
      : undefined
  return Object.hasOwn(params, name) ? params[name] : name.split('.').reduce(within, params)
}
