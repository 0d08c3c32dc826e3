import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { Cache } from '../../../src/base/cache.ts'
import type { TableProblem } from '../../../src/evaluate/table-problem.ts'
import { termCountsOf } from '../../../src/features/text/term-counts.ts'
import type { Bench, Case } from '../case.ts'
import type { Sections } from '../foldwise.ts'
import { replayed } from '../replay.ts'

export const textCases: Record<string, Case> = {
  headlines: headlineStudy(50),
  'headlines-short': headlineStudy(2),
}

function headlineStudy(repeats: number): Case {
  return replayed({
    work: `the AAPL headline study, ${repeats} repeats`,
    source: publishedStudy,
    sections: {},
    validation: { method: 'stratified_kfold', shuffle: true, folds: 10, repeats },
    trials: 40,
    peers: ['scikit-learn'],
    target: 10,
    extras: freeTokens,
  })
}

async function publishedStudy(bench: Bench): Promise<Sections> {
  const file = new URL('../../studies/aapl-published.yaml', import.meta.url)
  const study = parse(readFileSync(file, 'utf8'))
  for (const part of [study.data, study.data.news]) {
    part.path = bench.dataFile(`studies/${part.path}`)
  }
  return study
}

/** scikit-learn has no tagger or stemmer, so it is given our labels and tokens at no cost. */
function freeTokens({ dataset }: TableProblem): object {
  const source = { dataset, cache: new Cache() }
  const texts = (['all', 'nouns_adjectives'] as const).flatMap((parts_of_speech) =>
    [false, true].map((stem) => {
      const params = { parts_of_speech, stem, stop_words: false, ngrams: 1 }
      const { terms, offsets, indices, counts } = termCountsOf(source, params)
      const tokens = Array.from(dataset.bar, (_, row) =>
        Array.from(indices.subarray(offsets[row], offsets[row + 1])).flatMap((term, at) =>
          Array(counts[offsets[row] + at]).fill(terms[term]),
        ),
      )
      return { parts_of_speech, stem, tokens }
    }),
  )
  return { texts, labels: Array.from(dataset.target.values) }
}
