import { read, write } from './tree-memory'

/** The state of a SplitMix64 generator. The caller seeds it from the trial's own. */
export let seed: u64 = 0

export function reseed(state: u64): void {
  seed = state
}

export function randomBits(): u64 {
  seed += 0x9e3779b97f4a7c15
  let bits = seed
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb
  return bits ^ (bits >> 31)
}

/** A step of Knuth's linear congruential generator, whose upper half is good. */
export function stepped(state: u64): u64 {
  return state * 6364136223846793005 + 1442695040888963407
}

function randomBelow(count: i32): i32 {
  seed = stepped(seed)
  return i32(((seed >> 32) * u64(count)) >> 32)
}

/** One step of a shuffle: moves a random one of the items from `place` on to `place`. */
export function drawInto(items: usize, place: i32, count: i32): i32 {
  const other = place + randomBelow(count - place)
  const drawn = read<i32>(items, other)
  write<i32>(items, other, read<i32>(items, place))
  write<i32>(items, place, drawn)
  return drawn
}
