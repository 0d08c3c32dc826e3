/**
 * Each trial's front: 0 where no other trial dominates it, 1 where only trials of front 0 do, and
 * so on. Lower losses are better, and NaN is worst.
 *
 * In lexical order a trial can only be dominated by earlier ones, and a front that does not
 * dominate it has no successor that does, so its front is found by bisection (Zhang and others'
 * efficient non-dominated sort).
 */
export function paretoRanks(losses: readonly (readonly number[])[]): number[] {
  const rows = losses.map((row) => row.map((loss) => (Number.isNaN(loss) ? Infinity : loss)))
  const order = rows.map((_, trial) => trial).sort((a, b) => compareLexically(rows[a], rows[b]))
  const ranks = rows.map(() => 0)
  const fronts: (readonly number[])[][] = []
  order.forEach((trial, place) => {
    const row = rows[trial]
    if (place > 0 && compareLexically(row, rows[order[place - 1]]) === 0) {
      ranks[trial] = ranks[order[place - 1]]
      return
    }
    let low = 0
    for (let high = fronts.length; low < high; ) {
      const middle = (low + high) >>> 1
      if (fronts[middle].some((member) => covers(member, row))) low = middle + 1
      else high = middle
    }
    // A member that the new one covers can dominate nothing later that the new one does not.
    fronts[low] = (fronts[low] ?? []).filter((member) => !covers(row, member))
    fronts[low].push(row)
    ranks[trial] = low
  })
  return ranks
}

/** Whether `a` is at least as low as `b` in every loss but the first, which the order settles. */
function covers(a: readonly number[], b: readonly number[]): boolean {
  for (let objective = 1; objective < a.length; objective++)
    if (a[objective] > b[objective]) return false
  return true
}

/** By the first loss, and where that ties by the next. The least of some trials is on their front. */
export function compareLexically(a: readonly number[], b: readonly number[]): number {
  for (let objective = 0; objective < a.length; objective++)
    if (a[objective] !== b[objective]) return a[objective] < b[objective] ? -1 : 1
  return 0
}
