import { stripVTControlCharacters } from 'node:util'
import { parseDocument } from 'yaml'
import { definedMetrics, type Metrics } from '../result.ts'

/** On a line of its own, or indented over several. */
const PRINTED_MAP = /^\{.*\}$|^\{$[\s\S]*?^\}$/gm
/** How Python and JavaScript print the numbers that JSON lacks. */
const NOT_FINITE = /^[-+]?(nan|inf|infinity)$/i

/** Metrics from what the user's code gave: the value of `objective`, or a map whose numbers count. */
export function metricsFrom(scores: unknown, objective: string): Metrics {
  const named = typeof scores === 'number' ? { [objective]: scores } : scores
  const isMap = typeof named === 'object' && named !== null && !Array.isArray(named)
  if (!isMap || typeof ((named as Record<string, unknown>)[objective] ?? 0) !== 'number') {
    const given = JSON.stringify(scores)?.slice(0, 200)
    throw new Error(`expected a number, or numbers by name, but the code gave ${given}`)
  }
  return definedMetrics(Object.entries(named))
}

/** The number on a program's last line, or else the last map that it printed, whatever follows that. */
export function printedScores(output: string, program: string): unknown {
  const text = stripVTControlCharacters(output).replace(/\r\n?/g, '\n').trim()
  const last = text.slice(text.lastIndexOf('\n') + 1).trim()
  if (NOT_FINITE.test(last) || (last !== '' && !Number.isNaN(Number(last)))) return Number(last)
  // YAML reads both JSON and a Python dict.
  const map = parseDocument(text.match(PRINTED_MAP)?.at(-1) ?? '')
  if (map.contents && map.errors.length === 0) {
    return map.toJS({
      reviver: (_key, value) => (NOT_FINITE.test(String(value)) ? Number.NaN : value),
    })
  }
  throw new Error(
    `${program} must print JSON such as {"loss": 0.3}, or end with a number; its last line was ${JSON.stringify(last.slice(0, 200))}`,
  )
}
