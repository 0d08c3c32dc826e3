/** The key with the greatest sum of weights; the first of equals. */
export function heaviest<Key>(votes: Iterable<readonly [Key, number]>): Key | undefined {
  const sums = new Map<Key, number>()
  for (const [key, weight] of votes) sums.set(key, (sums.get(key) ?? 0) + weight)
  return [...sums].sort((a, b) => b[1] - a[1])[0]?.[0]
}

/** The one value that all witnesses agree on. */
export function consensus<Value>(witnesses: readonly (Value | undefined)[]): Value | undefined {
  const distinct = new Set(witnesses.filter((witness) => witness !== undefined))
  return distinct.size === 1 ? [...distinct][0] : undefined
}
