import { InputError, type KeyPath } from '../../base/input-error.ts'
import { oncePer } from '../../base/once-per.ts'
import type { NumberColumn, Table } from '../table.ts'

/** Every feature set of returns asks about the same prices. */
const firstNotPositive = oncePer((values: Float64Array): number => {
  for (let bar = 0; bar < values.length; bar++) if (values[bar] <= 0) return bar
  return -1
})

/** Reports a price at or below zero, from which `purpose` would make nonsense without a word. */
export function requirePositive(
  table: Table,
  { name, values }: NumberColumn,
  purpose: string,
  instead: string,
  path: KeyPath,
): void {
  const bar = firstNotPositive(values)
  if (bar >= 0) {
    throw new InputError(
      `${purpose} needs prices above zero, but "${name}" is ${values[bar]} on line ${table.lines[bar]} of ${table.source}; use "${instead}", or leave such rows out with data.where`,
      path,
    )
  }
}
