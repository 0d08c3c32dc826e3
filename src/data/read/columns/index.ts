import { InputError } from '../../../base/input-error.ts'
import { printable } from '../../../base/printable.ts'
import { suggest } from '../../../base/suggest.ts'
import { type Column, sameName } from '../../table.ts'
import type { Grid } from '../cells/grid.ts'
import { isPlaceName } from '../layout/names.ts'
import { quote, type Reading } from '../reading.ts'
import type { DateOrder } from '../spelling/date-text.ts'
import type { Mark } from '../spelling/number-text.ts'
import { consensus } from '../votes.ts'
import { addClocks, mayHoldClocks } from './clock-column.ts'
import { type Draft, draftOf } from './draft.ts'
import { Levels } from './levels.ts'
import type { NumberClues } from './numbers.ts'
import { textColumn } from './text.ts'
import { areDates, timeColumn, type WallTimes } from './time-column.ts'

/**
 * Gives each column its type and values, from all of its cells and then from the rest of the file.
 * Undefined if that takes cells as they were written: `reading.spelledOut` then names their columns.
 */
export function typeColumns(grid: Grid, reading: Reading): Column[] | undefined {
  const all = grid.columns.map((cells) => new Levels(cells, grid, reading))
  for (const name of Object.keys(reading.options.types ?? {})) named(all, name, 'types', reading)
  const [dates, clocks] = reading.timeNames.map((name) => named(all, name, 'time', reading))
  const wantedOf = (levels: Levels): Draft['kind'] | undefined => {
    if (levels === dates) return 'time'
    if (levels === clocks || reading.keepsText(levels.name)) return 'text'
    return reading.declaredType(levels.name)
  }
  const drafts = all.map((levels) => draftOf(levels, wantedOf(levels)))
  const unsettled = all.filter((levels, at) => {
    const mayBeClocks = drafts[at - 1]?.kind === 'time' && mayHoldClocks(levels.name)
    const needsText = levels === clocks || (mayBeClocks && !isPlaceName(levels.name))
    return !drafts[at] || (needsText && !levels.cells.spelledOut)
  })
  if (unsettled.length > 0) return spellOut(unsettled, reading)

  const { mark, order, clues } = conventionsOf(drafts, reading)
  const columns = new Map<Levels, Column>()
  const merged = new Set([clocks])
  all.forEach((levels, at) => {
    const draft = drafts[at]
    if (merged.has(levels)) return
    if (draft?.kind === 'number') {
      const values = draft.values(clues)
      if (values)
        columns.set(levels, {
          kind: 'number',
          name: levels.name,
          values,
          ...(mark === ',' && { decimal: mark }),
        })
      else unsettled.push(levels)
    } else if (draft?.kind === 'time') {
      const times = draft.times(order ?? reading.options.usual?.date_order)
      const isAsked = levels === dates && clocks !== undefined
      const beside = isAsked ? clocks : all[at + 1]
      const mayMerge = isAsked || (beside && !wantedOf(beside) && isDatesBeside(times, beside))
      const whole = mayMerge ? addClocks(times, beside, isAsked) : undefined
      if (whole) {
        merged.add(beside)
        reading.notes.add(
          `joined the times in ${quote(beside.name)} to the dates in ${quote(levels.name)}`,
        )
      }
      columns.set(levels, { ...timeColumn(levels, whole ?? times), ...(order && { order }) })
    } else columns.set(levels, textColumn(levels, wantedOf(levels) === 'text'))
  })
  return unsettled.length > 0 ? spellOut(unsettled, reading) : [...columns.values()]
}

/** The decimal mark and the order of dates that the columns agree on, and what else bears on numbers. */
function conventionsOf(
  drafts: readonly (Draft | undefined)[],
  { options: { date_order, usual } }: Reading,
): { mark?: Mark; order?: DateOrder; clues: NumberClues } {
  const timeDrafts = drafts.filter((draft) => draft?.kind === 'time')
  const order = date_order ?? consensus(timeDrafts.map((draft) => draft.order))
  const mark = consensus(drafts.map((draft) => (draft?.kind === 'number' ? draft.mark : undefined)))
  const clues = {
    mark: mark ?? usual?.decimal,
    dottedDates: timeDrafts.some((draft) => draft.isDotted),
    monthFirstDates: order === 'mdy',
  }
  return { mark, order, clues }
}

function isDatesBeside({ wall }: WallTimes, beside: Levels): boolean {
  const { name, spelledOut, forms, hasTimes } = beside.cells
  const isWritten = spelledOut || (!forms && !hasTimes)
  return isWritten && mayHoldClocks(name) && areDates(wall)
}

function spellOut(columns: readonly Levels[], reading: Reading): undefined {
  for (const { name } of columns) reading.spelledOut.add(name)
}

function named(
  all: readonly Levels[],
  name: string,
  key: 'time' | 'types',
  reading: Reading,
): Levels {
  const found =
    all.find((each) => each.name === name) ?? all.find((each) => sameName(each.name, name))
  if (found) return found
  const names = all.map((each) => each.name)
  const message = `no column "${name}" in ${reading.source}${suggest(name, names)}`
  throw new InputError(printable(message), reading.pathOf(key))
}
