// Copies of the columns that a Newton step may move, each row times the root of its curvature. Their
// products are the Hessian. A step need not be exact, so the products are taken in 32 bits.
//
// Centring would fill a sparse column. Each keeps its centre apart, and its total: its product
// with the roots.
//
//   members   { column, centre: f64, total: f64 }[size] by place, and then the
//             values of the columns admitted
//   image     { centre: f64, total: f64 }, padding, f32[rows]      those of a sum of members
//   roots     f32[rows]
//   wide      f64[rows], all 0 between uses

import { plusProduct, set, total } from '../../doubles'
import { ENTRY, indexAt, setEntry, valueAt } from '../../entries'
import { highPair, lowPair, widened } from '../../singles'
import { addColumn, dotColumn, endOf, isDense, startOf } from '../column'
import { curvatures, placeOf, size } from './state'

export const MEMBER: usize = 32
const CENTRE: usize = 16
const TOTAL: usize = 24
export const IMAGE_HEAD: usize = 64

/** A column that centring leaves less than this share of its square is constant but for rounding. */
const CONSTANT = 1e-10

let members: usize = 0
let roots: usize = 0
let wide: usize = 0
/** The sum of the roots' squares. */
let weight: f64 = 0
/** Where the next member's values go. */
let top: usize = 0
/** How many were admitted, and the time of a product and a sum with each. */
let count: f64 = 0
let cost: f64 = 0

/** Empties the set. */
export function startSet(room: usize, rootsAt: usize, totalWeight: f64, wideAt: usize): void {
  members = room
  roots = rootsAt
  weight = totalWeight
  wide = wideAt
  top = members + (size + (size % 2)) * MEMBER
  count = 0
  cost = 0
}

/** Writes the place's curvature, and returns its centre: `centre`, or for NaN the weighted mean. */
export function admit(place: usize, column: usize, centre: f64): f64 {
  const member = members + place * MEMBER
  const bytes = endOf(column) - startOf(column)
  store<u32>(member, u32(top))
  store<u32>(member, u32(top + bytes), 4)
  store<u32>(member, isDense(column), 8)
  const sums = isDense(column) ? copyDense(column) : copyEntries(column)
  count++
  cost += 20 + f64(bytes) / (isDense(column) ? 6 : 1)

  const own = f64x2.extract_lane(sums, 0)
  const square = f64x2.extract_lane(sums, 1)
  if (Number.isNaN(centre)) centre = own / weight
  store<f64>(member, centre, CENTRE)
  store<f64>(member, own, TOTAL)
  const curvature = centred(square, member, centre, own)
  set(curvatures, place, curvature > CONSTANT * square ? curvature : 0)
  return centre
}

export function centreOf(place: usize): f64 {
  return load<f64>(members + place * MEMBER, CENTRE)
}

export function memberCost(): f64 {
  return cost / count
}

export function addMember(image: usize, place: usize, change: f64): void {
  const member = members + place * MEMBER
  addColumn<f32>(member, change, image + IMAGE_HEAD)
  v128.store(image, plusProduct(v128.load(image), f64x2.splat(change), v128.load(member, CENTRE)))
}

export function memberProduct(image: usize, place: usize): f64 {
  const member = members + place * MEMBER
  const product = dotColumn<f32>(member, image + IMAGE_HEAD)
  return centred(product, member, load<f64>(image), load<f64>(image, 8))
}

/** Of a free member with those up to it. These are in 64 bits, which show a dependence. */
export function writeMemberProducts(rank: usize, into: usize): void {
  const own = members + placeOf(rank) * MEMBER
  addColumn<f64>(own, 1, wide)
  for (let at: usize = 0; at <= rank; at++) {
    const other = members + placeOf(at) * MEMBER
    const product = dotColumn<f64>(other, wide)
    set(into, at, centred(product, other, load<f64>(own, CENTRE), load<f64>(own, TOTAL)))
  }
  addColumn<f64>(own, -1, wide)
}

/** What a member's product with a vector of this centre and total becomes once both are centred. */
function centred(product: f64, member: usize, centre: f64, sum: f64): f64 {
  const ownCentre = load<f64>(member, CENTRE)
  return product - centre * load<f64>(member, TOTAL) - ownCentre * (sum - centre * weight)
}

/** Returns the copy's total and its square, as does `copyEntries`. */
function copyDense(column: usize): v128 {
  let totals = f64x2.splat(0)
  let squares = totals
  let into = top
  const end = endOf(column)
  for (let at = startOf(column), root = roots; at < end; at += 16, root += 16, into += 16) {
    const copy = f32x4.mul(v128.load(at), v128.load(root))
    const low = lowPair(copy)
    const high = highPair(copy)
    v128.store(into, copy)
    totals = f64x2.add(totals, plusProduct(f64x2.mul(low, widened(root)), high, widened(root + 8)))
    squares = f64x2.add(squares, plusProduct(f64x2.mul(low, low), high, high))
  }
  top = into
  return f64x2(total(totals), total(squares))
}

function copyEntries(column: usize): v128 {
  let sum: f64 = 0
  let square: f64 = 0
  let into = top
  for (let at = startOf(column), end = endOf(column); at < end; at += ENTRY, into += ENTRY) {
    const root = load<f32>(roots + indexAt(at) * 4)
    const copy = root * valueAt(at)
    setEntry(into, indexAt(at), copy)
    sum += f64(copy) * f64(root)
    square += f64(copy) * f64(copy)
  }
  top = into
  return f64x2(sum, square)
}
