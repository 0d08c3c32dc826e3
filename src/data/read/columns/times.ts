import { gather } from '../../../base/rows.ts'
import { instantsOf } from '../../timezone.ts'
import { formatTime } from '../../write-csv.ts'
import { quote } from '../reading.ts'
import { MINUTE } from '../spelling/calendar.ts'
import type { DateOrder } from '../spelling/date-text.ts'
import { parseClock, TimeParser } from '../spelling/time-text.ts'
import { Alternatives } from './alternatives.ts'
import type { Levels } from './levels.ts'
import type { WallTimes } from './time-column.ts'

/** A column that holds times, whose order of day and month may still be open. */
export interface TimeDraft {
  /** The order that the column proves by itself. */
  readonly order?: DateOrder
  readonly isDotted?: boolean
  times(fileOrder?: DateOrder): WallTimes
}

/** For each IANA zone, the cells that name it in the place of an offset. */
type Places = Map<string, number[]>

const ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd']
const ORDER_NAMES = { dmy: 'day', mdy: 'month', ymd: 'year' }
const DOTTED = /^\d\d?\. ?\d\d?\. ?\d\d/

/** Undefined if the column holds no times. `expected`: the user said that it does. */
export function writtenTimes(levels: Levels, expected: boolean): TimeDraft | undefined {
  const { alternatives, offsets, places } = readTimes(levels, expected)
  const { present } = alternatives
  const stated = levels.reading.options.date_order
  const orders = stated ? [stated] : withoutYearFirst(alternatives.likeliest(), alternatives)
  const strays = alternatives.strays(orders[0])
  if (!expected) {
    const unread = strays.filter((code) =>
      ORDERS.every((o) => Number.isNaN(alternatives.values[o][code])),
    )
    const isVaried = unread.length >= Math.max(5, present.length / 20)
    if (isVaried || 2 * levels.rowsWith(unread) >= levels.rowsWith(present)) return undefined
  }
  const isDotted = present.length > 0 && DOTTED.test(levels.text(present[0]))
  const isProven = orders.length === 1 && alternatives.firstDispute('dmy', 'mdy') !== undefined
  return {
    order: isProven ? orders[0] : undefined,
    isDotted,
    times(fileOrder) {
      if (strays.length > 0) throw strayTime(levels, strays[0])
      const dispute =
        orders.length > 1 ? alternatives.firstDispute(orders[0], orders[1]) : undefined
      const hint = fileOrder ?? (isDotted ? 'dmy' : undefined)
      const order =
        dispute === undefined ? orders[0] : settleOrder(alternatives, orders, dispute, hint)
      if (offsets) setOffsetsOfPlaces(offsets, alternatives.values[order], places)
      return {
        wall: levels.spread(alternatives.values[order]),
        offsets: offsets && levels.spread(offsets),
      }
    },
  }
}

function strayTime(levels: Levels, code: number): Error {
  if (!parseClock(levels.text(code))) return levels.strayError(code, 'a time like the others')
  const remedy = `list the column of dates and then this one under ${levels.reading.key('time')}`
  return levels.errorAt(code, `is a time of day without a date; ${remedy}`)
}

function readTimes(
  levels: Levels,
  expected: boolean,
): { alternatives: Alternatives<DateOrder>; offsets?: Float64Array; places: Places } {
  const alternatives = new Alternatives(levels, ORDERS)
  const { dmy, mdy, ymd } = alternatives.values
  const parser = new TimeParser(expected)
  const places: Places = new Map()
  let offsets: Float64Array | undefined
  for (let code = 0; code < levels.size; code++) {
    const text = levels.text(code)
    if (levels.isMissing(text)) continue
    alternatives.present.push(code)
    const time = parser.parse(text)
    if (!time) continue
    dmy[code] = time.date.dmy + time.clock
    mdy[code] = time.date.mdy + time.clock
    ymd[code] = time.date.ymd + time.clock
    if (Number.isNaN(time.offset)) {
      if (!time.place) continue
      const codes = places.get(time.place) ?? []
      codes.push(code)
      places.set(time.place, codes)
    }
    offsets ??= new Float64Array(levels.size).fill(Number.NaN)
    offsets[code] = time.offset
  }
  return { alternatives, offsets, places }
}

/** A place's offset depends on the date, which is known only once the order of its parts is. */
function setOffsetsOfPlaces(offsets: Float64Array, walls: Float64Array, places: Places): void {
  for (const [place, codes] of places) {
    const instants = instantsOf(gather(walls, Int32Array.from(codes)), place, 'later')
    codes.forEach((code, at) => {
      offsets[code] = (walls[code] - instants[at]) / MINUTE
    })
  }
}

/** Two-digit years rarely come first. That stays open only if it draws the dates closer together. */
function withoutYearFirst(orders: DateOrder[], alternatives: Alternatives<DateOrder>): DateOrder[] {
  if (orders.length === 1 || !orders.includes('ymd')) return orders
  const span = (order: DateOrder): number => {
    const times = alternatives.values[order].filter((time) => !Number.isNaN(time))
    return (
      times.reduce((a, b) => Math.max(a, b), -Infinity) -
      times.reduce((a, b) => Math.min(a, b), Infinity)
    )
  }
  const others = orders.filter((order) => order !== 'ymd')
  return others.every((order) => span('ymd') < span(order) / 2) ? [others[0], 'ymd'] : others
}

function settleOrder(
  alternatives: Alternatives<DateOrder>,
  orders: readonly DateOrder[],
  dispute: number,
  hint?: DateOrder,
): DateOrder {
  const { levels, values } = alternatives
  const { reading } = levels
  const hinted = orders.includes('ymd') ? undefined : orders.find((order) => order === hint)
  const order = hinted ?? orders.find((each) => isMonthly(values[each]))
  const shown = (each: DateOrder): string => formatTime(values[each][dispute], 'date')
  if (!order) {
    const choices = orders.map((each) => `${each} for ${shown(each)}`).join(' or to ')
    throw levels.errorAt(
      dispute,
      `may have the ${ORDER_NAMES[orders[0]]} or the ${ORDER_NAMES[orders[1]]} first, and no other row tells; set ${reading.key('date_order')} to ${choices}`,
    )
  }
  reading.notes.add(
    `read ${quote(levels.text(dispute))} in column ${quote(levels.name)} as ${shown(order)}; if that is wrong, set ${reading.key('date_order')}`,
  )
  return order
}

/** The first of a month or quarter, over years on end, is not the first days of each January. */
function isMonthly(times: Float64Array): boolean {
  const dates = [...new Set(times)].filter((time) => !Number.isNaN(time)).map((t) => new Date(t))
  const count = (part: (date: Date) => number): number => new Set(dates.map(part)).size
  return (
    dates.every((date) => date.getUTCDate() === 1) &&
    count((date) => date.getUTCFullYear()) > 1 &&
    count((date) => date.getUTCMonth()) >= 4
  )
}
