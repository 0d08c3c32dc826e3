import { markdownHeader, markdownRow, withCommas } from '../markdown.ts'
import type { Row } from './case.ts'
import type { PeerRun } from './peer.ts'

export const HEADER = markdownHeader('case work Foldwise peer ratio target met check'.split(' '))

export function markdownOf(name: string, row: Row): string {
  const ratio = row.ratio === undefined ? '' : `${row.ratio.toFixed(2)}×`
  const met = row.met === undefined ? '' : row.met ? 'yes' : '**no**'
  return markdownRow([name, row.work, row.ours, row.peer, ratio, row.target, met, row.check])
}

/** Says of each row how large its sweep was. */
export function ofTrials(trials: number, rows: readonly Row[]): Row[] {
  return rows.map((row) => ({ ...row, work: `${withCommas(trials)} trials: ${row.work}` }))
}

export function inSeconds(seconds: number): string {
  return `${seconds.toPrecision(3)} s`
}

/** Our time against the fastest of `peers`, which should be `target` times as long. */
export function versus(
  seconds: number,
  peers: readonly Omit<PeerRun, 'answer'>[],
  target: number,
): Omit<Row, 'work'> {
  const ratio = Math.min(...peers.map((peer) => peer.seconds)) / seconds
  const times = peers.map(
    (peer) =>
      `${peer.name} ${inSeconds(peer.seconds)}${peer.recorded ? ` (recorded ${peer.recorded})` : ''}`,
  )
  return {
    ours: inSeconds(seconds),
    peer: times.join(', '),
    ratio,
    target: `${target}×`,
    met: ratio >= target,
  }
}
