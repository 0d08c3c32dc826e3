import { createRequire } from 'node:module'
import type Papa from 'papaparse'
import { InputError } from '../../base/input-error.ts'
import { quote } from '../../data/read/reading.ts'
import { isAlwaysMissing } from '../../data/read/spelling/missing.ts'
import { parseNumber } from '../../data/read/spelling/number-text.ts'
import type { Part } from './grammar.ts'

export interface Entry {
  /** A word or a phrase, as the file writes it. */
  readonly text: string
  /** Set if the scores hold for one part of speech alone. */
  readonly part?: Part
  readonly positive: number
  readonly negative: number
  /** Its share among the entries for the same word. */
  readonly weight: number
}

/** Part of speech, number, positive score, negative score, `word#rank` for each word; a gloss. */
const SYNSET = /^([anvr])\t\d+\t([\d.]+)\t([\d.]+)\t([^\t\r\n]+)/gm
const PART_OF_LETTER: Record<string, Part> = { a: 'adjective', n: 'noun', v: 'verb', r: 'adverb' }

/** Reads SentiWordNet's format, or a table of words and scores. */
export function readEntries(file: string): Entry[] {
  const senses = [...file.matchAll(SYNSET)].flatMap(sensesOf)
  return senses.length > 0 ? senses : tableEntries(file)
}

export function signedEntry(text: string, score: number): Entry {
  return { text, positive: Math.max(score, 0), negative: Math.max(-score, 0), weight: 1 }
}

/** Senses are ranked by how common they are, so the k-th weighs 1/k. */
function sensesOf([, letter, positive, negative, words]: RegExpExecArray): Entry[] {
  return words
    .trim()
    .split(' ')
    .map((sense) => {
      const [word, rank] = sense.split('#')
      return {
        text: word.replaceAll('_', ' '),
        part: PART_OF_LETTER[letter],
        positive: Number(positive),
        negative: Number(negative),
        weight: 1 / (Number(rank) || 1),
      }
    })
}

function tableEntries(file: string): Entry[] {
  const rows = rowsOf(file)
  const first = rows.findIndex((row) => row.some(isScore) && row.some(isName))
  if (first < 0)
    throw new InputError(`the lexicon has no words with scores; ${LAYOUTS}`, ['lexicon'])
  // Titles stand above the header, and units below it have no word.
  const header = rows
    .slice(0, first)
    .findLastIndex((row) => row.filter(isName).length > 1 && !/\d/.test(row.join()))
  const names = rows[header]?.map((name) => name.toLowerCase()) ?? []
  const word = rows[first].findIndex(isName)
  const after = rows[first].findIndex((cell, at) => at > word && isScore(cell))
  const score = after < 0 ? rows[first].findLastIndex(isScore) : after
  const [positive, negative] = [names.indexOf('positive'), names.indexOf('negative')]

  const body = rows.slice(header + 1).filter((row) => row[word] !== '')
  if (endsInTotal(body, word, score)) body.pop()
  const entries = body.map((row) => {
    const text = row[word] ?? row[0]
    if (positive < 0 || negative < 0) return signedEntry(text, scoreOf(text, row[score]))
    const [up, down] = [positive, negative].map((at) => Math.max(0, scoreOf(text, row[at])))
    return { text, positive: up, negative: down, weight: 1 }
  })
  const scale = entries.reduce((most, entry) => Math.max(most, entry.positive, entry.negative), 1)
  return entries.map((entry) => ({
    ...entry,
    positive: entry.positive / scale,
    negative: entry.negative / scale,
  }))
}

/** "Total" is a word too, so it is a spreadsheet's sum only if it adds up. */
function endsInTotal(body: readonly string[][], word: number, score: number): boolean {
  const last = body[body.length - 1]
  if (!/^(grand )?total:?$/i.test(last[word])) return false
  const sum = body.slice(0, -1).reduce((total, row) => total + numberIn(row[score]), 0)
  return Math.abs(sum - numberIn(last[score])) < 1e-6
}

function rowsOf(file: string): string[][] {
  const papa: typeof Papa = createRequire(import.meta.url)('papaparse')
  const lines = file.split(/\r\n?|\n/).filter((line) => !line.startsWith('#'))
  const linesWith = (sign: string): number => lines.filter((line) => line.includes(sign)).length
  const delimiter =
    ['\t', ';', '|'].find((sign) => 2 * linesWith(sign) >= linesWith(',') + 1) ?? ','
  // Tab-separated lexicons hold emoticons with bare quotes.
  const layout = { delimiter, fastMode: delimiter === '\t', skipEmptyLines: 'greedy' } as const
  const { data } = papa.parse<string[]>(lines.join('\n'), layout)
  return data.map((row) => row.map((cell) => cell.trim().replace(/^"(.+)"$/, '$1')))
}

const LAYOUTS =
  'write a word and its score on each line, such as "soars,0.8", or columns named word, positive and negative, or use SentiWordNet\'s format'

/** Scores are small, so a comma in one is a decimal mark. */
function numberIn(cell = ''): number {
  const number = parseNumber(cell)
  if (number?.unit !== '' && number?.unit !== '%') return Number.NaN
  return number[cell.includes(',') ? ',' : '.']
}

function isScore(cell: string): boolean {
  return !Number.isNaN(numberIn(cell))
}

function isName(cell: string): boolean {
  return !isScore(cell) && !isAlwaysMissing(cell)
}

function scoreOf(word: string, cell?: string): number {
  const score = numberIn(cell)
  if (!Number.isNaN(score)) return score
  throw new InputError(`the lexicon has no score for ${quote(word)}; ${LAYOUTS}`, ['lexicon'])
}
