/** Which rows and features a tree, a level and a node may use. */

import { toBytes } from '../tree-bytes'
import { featureCount, stride } from '../tree-data'
import { read, reserve, reserveZeros, write } from '../tree-memory'
import { drawInto, randomBits, reseed, seed } from '../tree-random'
import { featuresPerLevel, featuresPerNode, featuresPerTree, kept, subsample } from './settings'

const IN_TREE: u8 = 1
const IN_NODE: u8 = 2

/** The set of the rows that the tree learns from. */
export let drawn: usize = 0
/** All features, with the tree's first; and a copy of those for a node to draw from. */
let deck: usize = 0
let hand: usize = 0
/** u8 by feature. */
let standing: usize = 0
let treeSeed: u64 = 0

export function prepareSampling(): void {
  drawn = subsample < 1 ? reserve(stride / 8) : kept
  deck = reserve(featureCount * 4)
  hand = reserve(featureCount * 4)
  standing = reserveZeros(featureCount)
  for (let feature = 0; feature < featureCount; feature++) write<i32>(deck, feature, feature)
}

export function isInTree(feature: i32): bool {
  return read<u8>(standing, feature) >= IN_TREE
}

export function isInNode(feature: i32): bool {
  return read<u8>(standing, feature) === IN_NODE
}

/** Sixteen linear congruential generators draw a row each, by their upper bits, which are good. */
export function sampleRows(): void {
  if (subsample === 1) return
  const firstLoser = i32x4.splat(i32(subsample * 4294967296 - 2147483648))
  const multiplier = i32x4.splat(0x2c9277b5)
  const increments = v128.or(randomVector(), i32x4.splat(1))
  const from = kept
  const to = drawn
  const end = usize(stride / 8)
  let a = randomVector()
  let b = randomVector()
  let c = randomVector()
  let d = randomVector()
  let at: usize = 0
  do {
    a = i32x4.add(i32x4.mul(a, multiplier), increments)
    b = i32x4.add(i32x4.mul(b, multiplier), increments)
    c = i32x4.add(i32x4.mul(c, multiplier), increments)
    d = i32x4.add(i32x4.mul(d, multiplier), increments)
    const winners = toBytes(
      i32x4.lt_s(a, firstLoser),
      i32x4.lt_s(b, firstLoser),
      i32x4.lt_s(c, firstLoser),
      i32x4.lt_s(d, firstLoser),
    )
    store<u16>(to + at, i8x16.bitmask(winners) & load<u16>(from + at))
    at += 2
  } while (at < end)
}

function randomVector(): v128 {
  return i64x2(randomBits(), randomBits())
}

export function sampleTreeFeatures(): void {
  mark(deck, featuresPerTree, 0)
  draw(deck, featuresPerTree, featureCount)
  mark(deck, featuresPerTree, IN_NODE)
  treeSeed = randomBits()
}

/** Returns whether the node's features may differ from the tree's. */
export function sampleNodeFeatures(depth: i32, path: u64): bool {
  if (featuresPerNode === featuresPerTree) return false
  memory.copy(hand, deck, featuresPerTree * 4)
  // Each draw has a seed of its own, so that the order in which nodes are visited changes nothing.
  const resumed = seed
  seedWith(~u64(depth))
  draw(hand, featuresPerLevel, featuresPerTree)
  seedWith(path)
  draw(hand, featuresPerNode, featuresPerLevel)
  reseed(resumed)
  mark(deck, featuresPerTree, IN_TREE)
  mark(hand, featuresPerNode, IN_NODE)
  return true
}

function seedWith(name: u64): void {
  reseed(treeSeed + name)
  reseed(randomBits())
}

function draw(features: usize, wanted: i32, count: i32): void {
  if (wanted < count) for (let place = 0; place < wanted; place++) drawInto(features, place, count)
}

function mark(features: usize, count: i32, value: u8): void {
  for (let at = 0; at < count; at++) write<u8>(standing, read<i32>(features, at), value)
}
