import { Random } from '../../src/base/random.ts'
import { dateOf } from '../data/experiment.ts'

/**
 * A made-up market whose every cell records the instant at which it became known, so that a test
 * can rewrite the future without asking the code under test where the future starts.
 */

export const HOUR = 3600e3
export const DAY = 24 * HOUR
export const DAYS = 56
export const LABEL_DELAY_DAYS = 3
export const startOf = (day) => Date.UTC(2024, 0, 1 + day)
/** 16:00 in New York, in winter. */
export const closeOf = (day) => startOf(day) + 21 * HOUR
export const isWeekday = (day) => day % 7 < 5

const WORDS = 'shares profit loss strong weak gain fraud great terrible market bank chip not'.split(
  ' ',
)
const number = (random) => (50 + 50 * random.float()).toFixed(3)
const sentence = (random) =>
  Array.from({ length: 6 }, () => WORDS[random.below(WORDS.length)]).join(' ')
const stamp = (instant) => new Date(instant).toISOString()

/** A file's rows: when each exists, its fixed cells, and how to draw the others. */
function* rowsOf(file, layout, gaps) {
  for (let day = 0; day < DAYS; day++) {
    const close = closeOf(day)
    if (file === 'weekly.csv' && day % 7 === 0)
      yield { known: startOf(day + 7), fixed: [dateOf(day)] }
    if (file === 'news.csv' && (gaps || isWeekday(day))) {
      for (const hour of gaps ? [3, 15, 22] : [15, 18]) {
        const known = startOf(day) + hour * HOUR + (1 + layout.below(3000)) * 1e3
        yield { known, day, fixed: [stamp(known), 'ABC'[layout.below(3)]] }
      }
    }
    if (!isWeekday(day)) continue
    if (file === 'index.csv') yield { known: close, fixed: [dateOf(day)] }
    if (file === 'hourly.csv') {
      // Each is stamped with its start.
      for (let start = close - 3 * HOUR; start <= close + HOUR; start += HOUR) {
        yield { known: start + HOUR, fixed: [stamp(start)] }
      }
    }
    if (file === 'ticks.csv') {
      for (const known of [1, 1, 3, 4.5].map((hours) => close - 5 * HOUR + hours * HOUR + 7e3)) {
        yield { known, day, fixed: [stamp(known), 'A'] }
      }
    }
    if (file === 'panel.csv') {
      const listed = { A: true, B: day >= 9 && layout.float() > 0.1, C: day < 40 }
      for (const ticker of 'ABC') {
        if (gaps && !listed[ticker]) continue
        // Labels settle out of order.
        const wait = 1 + ((day + ticker.charCodeAt(0)) % 4)
        yield { known: close, day, wait, fixed: [dateOf(day), ticker, dateOf(day + wait)] }
      }
    }
  }
}

const BAR = {
  close: number,
  high: (random) => 100 + random.below(9),
  low: (random) => 40 + random.below(9),
  volume: (random) => (random.float() < 0.1 ? '' : random.below(1000)),
  // Categories that no other draw has, as well as common ones.
  sector: (random) => (random.float() < 0.1 ? `rare${random.below(9)}` : 'xyz'[random.below(3)]),
  remark: sentence,
  outcome: (random) => random.normal().toFixed(3),
}

const FILES = {
  'panel.csv': { fixed: ['time', 'ticker', 'settled'], drawn: BAR },
  'ticks.csv': { fixed: ['time', 'ticker'], drawn: BAR },
  'index.csv': { fixed: ['time'], drawn: { index: number } },
  'weekly.csv': { fixed: ['time'], drawn: { mood: number } },
  'hourly.csv': { fixed: ['time'], drawn: { future: number } },
  'news.csv': { fixed: ['time', 'ticker'], drawn: { title: sentence } },
}

/**
 * The files' texts. Cells for which `redraw` holds get other values, and rows for which `remove`
 * holds are left out. With `delayed`, a bar's `outcome` is known only some days after the bar:
 * always the same number, or if it is 'stated', on the date in `settled`.
 */
export function marketFiles(
  seed,
  { gaps = true, delayed = false, redraw = (_cell) => false, remove = (_row) => false },
) {
  const files = Object.entries(FILES).map(([file, { fixed, drawn }]) => {
    const [usual, other] = [new Random(seed, file), new Random(seed, file, 'other')]
    const lines = [[...fixed, ...Object.keys(drawn)]]
    for (const row of rowsOf(file, new Random(seed, file, 'layout'), gaps)) {
      const cells = Object.entries(drawn).map(([name, draw]) => {
        const days = delayed === 'stated' ? row.wait : LABEL_DELAY_DAYS
        const wait = delayed && name === 'outcome' ? days * DAY : 0
        const [first, second] = [draw(usual), draw(other)]
        return redraw({ ...row, known: row.known + wait }) ? second : first
      })
      if (!remove(row)) lines.push([...row.fixed, ...cells])
    }
    return [file, lines.join('\n')]
  })
  return Object.fromEntries(files)
}
