import { expect, test } from 'vitest'
import { readEntries } from '../../../src/features/text/lexicon-file.ts'

test.each(
  Object.entries({
    'mixed line ends': 'soars,0.5\r\nplunges,-0.25\n',
    'a title': 'My words,\n\nword,score\nsoars,0.5\nplunges,-0.25',
    "Excel's separator line": 'sep=;\nWort;Wert\nsoars;0,5\nplunges;−0,25',
    'quotes between tabs': '"soars"\t"0.5"\n"plunges"\t"(0.25)"',
    'the score first': 'score,word\n0.5,soars\n-0.25,plunges',
    'an index': ',word,score\n0,soars,0.5\n1,plunges,-0.25',
    'a total': 'word,score\nsoars,0.5\nplunges,-0.25\nTotal,0.25',
    'a row of units': 'word,score\n,points\nsoars,0.5\nplunges,-0.25',
  }),
)('reads a lexicon with %s', (_, file) => {
  expect(readEntries(file)).toEqual([
    { text: 'soars', positive: 0.5, negative: 0, weight: 1 },
    { text: 'plunges', positive: 0, negative: 0.25, weight: 1 },
  ])
})

test('keeps a last word "total" that is no sum', () => {
  expect(readEntries('soars,0.5\ntotal,0.1').map(({ text }) => text)).toEqual(['soars', 'total'])
})

test.each(['', 'NaN', 'about 1'])('does not take a first word scored "%s" for a header', (cell) => {
  expect(() => readEntries(`soars,${cell}\nplunges,-1`)).toThrow(/no score for "soars"/)
})
