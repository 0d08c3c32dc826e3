import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { DAY } from '../../src/base/duration.ts'
import { Random } from '../../src/base/random.ts'
import type { Bench } from './case.ts'

/** Writes a file of so many rows, and gives its path. */
export type Generate = (bench: Bench, rows: number, name?: string) => Promise<string>

export interface TableShape {
  readonly features: number
  /** 0 for a number. */
  readonly classes?: number
  /** The share of empty cells. */
  readonly missing?: number
}

const FIRST_MONDAY = Date.UTC(2010, 0, 4)
const TRADING_DAYS = 2520
const WORDS = 'price rise fall order late paid refund store online card item stock'.split(' ')
const SYLLABLES = 'ba de fi go ku la me ni po ru'.split(' ')
const VOCABULARY = 30_000

/** Correlated normal features, of which eight bear on the noisy label `y`, some of them jointly. */
export function table({ features, classes = 2, missing = 0 }: TableShape): Generate {
  const x = new Float64Array(features)
  const header = [...Array.from(x, (_, column) => `x${column}`), 'y']
  return csv(header, (random) => {
    const common = random.normal()
    const cells = []
    for (let column = 0; column < features; column++) {
      x[column] = 0.5 * common + random.normal()
      cells.push(missing && random.float() < missing ? '' : rounded(x[column], 5))
    }
    const signal = x[0] - 0.7 * x[1] + 0.6 * x[2] * x[3] + Math.sin(2 * x[4]) + 0.3 * (x[5] - x[6])
    const y = (signal + Math.abs(x[7]) - 1) / 2 + 0.7 * random.normal()
    const label = Math.max(0, Math.min(classes - 1, Math.floor(y + classes / 2)))
    return [...cells, classes ? label : rounded(y, 5)]
  })
}

/** Neighbouring features are correlated. Every 30th bears on the label `y`, each less than the last. */
export function wideTable(features: number, label: (y: number) => number): Generate {
  const header = [...Array.from({ length: features }, (_, column) => `x${column}`), 'y']
  return csv(header, (random) => {
    const common = random.normal()
    const cells = []
    let y = 0.5 * random.normal()
    for (let column = 0, own = random.normal(); column < features; column++) {
      own = 0.8 * own + 0.6 * random.normal()
      cells.push(rounded(0.5 * common + own, 3))
      if (column % 30 === 0) y += ((column % 60 ? -30 : 30) * own) / (column + 90)
    }
    return [...cells, rounded(label(y), 5)]
  })
}

/** Texts of 20 to 80 made-up words, as common as Zipf's law has it. Every fifth word bears on `y`. */
export const reviews: Generate = csv(['text', 'y'], (random) => {
  const words = []
  let tone = 0
  for (let left = 20 + random.below(61); left > 0; left--) {
    const rank = Math.floor(10 * (VOCABULARY / 10) ** random.float())
    words.push([...String(rank)].map((digit) => SYLLABLES[Number(digit)]).join(''))
    if (rank % 5 === 0) tone += Math.sin(rank)
  }
  return [words.join(' '), Number(tone > random.normal())]
})

/** Times, dates, categories, free text with commas, and numbers with gaps. */
export const orders: Generate = csv(
  ['id', 'time', 'due', 'store', 'status', 'quantity', 'price', 'discount', 'comment'],
  (random, row) => {
    const time = FIRST_MONDAY + 1000 * (row * 60 + random.below(60))
    const word = (): string => WORDS[random.below(WORDS.length)]
    return [
      row,
      new Date(time).toISOString().slice(0, 19).replace('T', ' '),
      dateOf(time + random.below(60) * DAY),
      `S${random.below(500)}`,
      word(),
      1 + random.below(20),
      rounded(30 * Math.exp(random.normal()), 2),
      random.float() < 0.3 ? '' : rounded(random.float() / 2, 3),
      `"${word()} ${word()} ${word()}, ${word()} ${word()} ${word()}"`,
    ]
  },
)

/** Ten years of daily bars for each ticker: random walks that share a market's moves. */
export const panel: Generate = (bench, rows, name) => {
  const tickers = Math.max(3, Math.round(rows / TRADING_DAYS))
  const closes = new Float64Array(tickers).fill(100)
  let market = 0
  let date = ''
  return csv(['date', 'ticker', 'close', 'volume'], (random, row) => {
    const ticker = row % tickers
    if (ticker === 0) {
      date = weekday(row / tickers)
      market = 0.01 * random.normal()
    }
    closes[ticker] *= Math.exp(market + (0.008 + (0.015 * ticker) / tickers) * random.normal())
    const volume = Math.round(1e6 * Math.exp(0.5 * random.normal()))
    return [date, `T${String(ticker).padStart(3, '0')}`, rounded(closes[ticker], 4), volume]
  })(bench, tickers * TRADING_DAYS, name)
}

/** One price whose moves follow the last a little: a bar for each weekday, or a tick about every second. */
export function prices(pace: 'daily' | 'ticks'): Generate {
  const volatility = pace === 'daily' ? 0.01 : 0.0001
  return (bench, rows, name) => {
    let [close, move] = [100, 0]
    return csv(['time', 'close', 'high', 'low'], (random, row) => {
      move = 0.1 * move + volatility * random.normal()
      close *= Math.exp(move)
      const time =
        pace === 'daily'
          ? weekday(row)
          : new Date(FIRST_MONDAY + 1000 * row + random.below(1000)).toISOString()
      const ends = [1, -1].map((side) => close * (1 + side * volatility * random.float()))
      return [time, ...[close, ...ends].map((price) => rounded(price, 5))]
    })(bench, rows, name)
  }
}

/** Streams of noise. Every tenth is close to the one before it. */
export function streams(count: number): Generate {
  const header = Array.from({ length: count }, (_, stream) => `s${stream}`)
  return csv(header, (random) => {
    let last = 0
    return header.map((_, stream) => {
      last = stream % 10 === 1 ? last + 0.1 * random.normal() : random.normal()
      return rounded(last, 4)
    })
  })
}

function csv(
  header: readonly string[],
  cellsOf: (random: Random, row: number) => (string | number)[],
): Generate {
  return async ({ folder, seed }, rows, name = 'data.csv') => {
    const random = new Random(seed, 'bench')
    function* chunks(): Generator<string> {
      let chunk = `${header.join(',')}\n`
      for (let row = 0; row < rows; row++) {
        chunk += `${cellsOf(random, row).join(',')}\n`
        if (chunk.length < 2 ** 16) continue
        yield chunk
        chunk = ''
      }
      yield chunk
    }
    const path = join(folder, name)
    // Flushed, or the system would write it out during a timing.
    await pipeline(chunks, createWriteStream(path, { flush: true }))
    return path
  }
}

function rounded(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals
}

function weekday(day: number): string {
  return dateOf(FIRST_MONDAY + (day + 2 * Math.floor(day / 5)) * DAY)
}

function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}
