import type { ItsFunction } from 'wink-nlp'
import { tokenStarts } from '../../data/news/tokens.ts'
import type { FeatureSource } from '../feature-set.ts'
import { corpusOf, distinctTexts } from './corpus.ts'
import { englishReader } from './english.ts'
import { Numbering } from './lists.ts'

export const PARTS = ['other', 'noun', 'adjective', 'verb', 'adverb'] as const
export type Part = (typeof PARTS)[number]

const PART_OF_TAG: Record<string, number> = { NOUN: 1, PROPN: 1, ADJ: 2, VERB: 3, ADV: 4 }

/** What the tagger says of each token of a corpus. */
export interface Grammar {
  /** Indices into `PARTS`. */
  readonly parts: Uint8Array
  /** 1 where a sentence starts. */
  readonly opens: Uint8Array
  /** The dictionary form of each token, as an index into `lemmas`. */
  readonly lemmaOf: Int32Array
  readonly lemmas: readonly string[]
}

export function grammarOf(source: FeatureSource, column?: string): Grammar {
  return source.cache.share(JSON.stringify(['grammar', column]), () => {
    const { tokens, offsets, spellings } = corpusOf(source, column)
    const reader = englishReader(['sbd', 'pos'])
    const parts = new Uint8Array(tokens.length)
    const opens = new Uint8Array(tokens.length)
    const lemmaOf = new Int32Array(tokens.length)
    const lemmas = new Numbering()
    const lemmaOfForm = new Int32Array(spellings.length * PARTS.length).fill(-1)

    for (const [number, text] of distinctTexts(source, column).texts.entries()) {
      const readable = forTagger(text)
      const document = reader.readDoc(readable)
      const pieces = document.tokens()
      const written = pieces.out()
      const tags = pieces.out(reader.its.pos) as string[]
      const sentences = document.sentences().out(reader.its.span) as number[][]
      // The tagger cuts text its own way. A token takes after the piece in which it starts.
      let [token, piece, pieceEnd, sentence] = [offsets[number], -1, 0, 0]
      for (const start of tokenStarts(text)) {
        while (pieceEnd <= start && piece + 1 < written.length) {
          piece++
          pieceEnd = Math.max(pieceEnd, readable.indexOf(written[piece], pieceEnd))
          pieceEnd += written[piece].length
        }
        for (; sentence < sentences.length && sentences[sentence][0] <= piece; sentence++) {
          opens[token] = 1
        }
        if (token === offsets[number] || FULL_STOPS.has(spellings[tokens[token - 1]])) {
          opens[token] = 1
        }
        parts[token] = PART_OF_TAG[tags[piece]] ?? 0
        const spelling = spellings[tokens[token]]
        if (written[piece]?.toLowerCase() === spelling) {
          const form = tokens[token] * PARTS.length + parts[token]
          if (lemmaOfForm[form] < 0) {
            const lemma = pieces.itemAt(piece).out(reader.its.lemma as ItsFunction<string>)
            lemmaOfForm[form] = lemmas.of(lemma)
          }
          lemmaOf[token] = lemmaOfForm[form]
        } else lemmaOf[token] = lemmas.of(spelling)
        token++
      }
    }
    return { parts, opens, lemmaOf, lemmas: lemmas.keys }
  })
}

/** The ends of sentences that the English tagger does not know. */
const FULL_STOPS = new Set('。！？')

/** The text with every character in its place, but without what misleads or stalls the tagger. */
function forTagger(text: string): string {
  return (
    text
      // Its time grows with the square of a run without spaces.
      .replace(/\S{100,}/g, (run) => ' '.repeat(run.length))
      .replace(/[^\S\n]/g, ' ')
      // In A Title Like This It Takes Every Word For A Name.
      .replace(/.+/g, (line) =>
        /(^| )[a-z]{5}/.test(line) ? line : line.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
      )
  )
}
