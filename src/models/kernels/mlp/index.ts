// The layers of a perceptron, in 32-bit floats.
//
// About half of a ReLU layer's outputs are zero, and nearly all of a bag of words. So a layer's
// input is always a list of entries, and every product adds up only the matrix rows that they name.
//
//   entries  as ../entries.ts has them      each row ends with (inputs, 1), which brings in the bias
//   weights  f32[inputs + 1][stride]        then Adam's two moments, each of the same shape
//   sums     f32[rows][stride]              a layer's outputs; on the way back, the loss's slopes
//
// `stride` and `span`, the part of a row in use, are in bytes. A span is a multiple of 64.

export { activate } from './activation'
export { setAdam } from './adam'
export { useLayer } from './layer'
export { transpose } from './transpose'

import { ENTRY, firstEntry, indexAt, VALUE } from '../entries'
import { RELU, slopeAt } from './activation'
import { adamStep, flushed, flushRow } from './adam'
import { inputs, span, stride, sums, weights } from './layer'
import { NARROW, sumAndDot, sumNarrow, sumWide, WIDE } from './products'

/** Steps between two flushes of a row: too few for what is not yet negligible to turn denormal. */
const FLUSH_EVERY = 32

/** sums = input · weights, a panel of columns at a time so that the panel stays in the cache. */
export function forward(starts: usize, entries: usize, rows: usize): void {
  for (let panel: usize = 0; panel < span; panel += WIDE) {
    for (let row: usize = 0; row < rows; row++) {
      const first = firstEntry(starts, entries, row)
      const end = firstEntry(starts, entries, row + 1)
      sumPanel(first, end, weights, panel, sums + row * stride)
    }
  }
}

/**
 * Takes the layer's input by column, and the slopes of its outputs. While an input's weights are in
 * the cache, it finds their gradient, passes the slopes back through them and updates them.
 *
 * The first layer has no `earlier` slopes, 0, and leaves alone the inputs that the batch lacks.
 * `gradient` has room for a span, and `dots` holds 16 bytes of zeros for each row of the batch.
 */
export function backward(
  starts: usize,
  entries: usize,
  gradient: usize,
  dots: usize,
  earlier: usize,
  earlierStride: usize,
  activation: i32,
  step: i32,
): void {
  const size = (inputs + 1) * stride
  for (let input: usize = 0; input <= inputs; input++) {
    const first = firstEntry(starts, entries, input)
    const end = firstEntry(starts, entries, input + 1)
    if (earlier === 0 && first === end) continue
    const own = weights + input * stride
    if (earlier !== 0 && input < inputs && first < end) {
      for (let panel: usize = 0; panel < span; panel += NARROW) {
        sumAndDot(first, end, sums + panel, stride, gradient + panel, own + panel, dots)
      }
      passBack(first, end, dots, earlier + input * 4, earlierStride, activation)
    } else {
      for (let panel: usize = 0; panel < span; panel += WIDE) {
        sumPanel(first, end, sums, panel, gradient)
      }
    }
    adamStep(own, size, gradient, span, input < inputs)
    if (step % FLUSH_EVERY === 0) flushRow(own, size, span)
  }
}

/** The last panel of a row may be narrow. */
function sumPanel(first: usize, end: usize, matrix: usize, panel: usize, into: usize): void {
  if (panel + WIDE <= span) sumWide(first, end, matrix + panel, stride, into + panel)
  else sumNarrow(first, end, matrix + panel, stride, into + panel)
}

/** Writes one input's slope in each row where it is active, and clears `dots` for the next. */
function passBack(
  entry: usize,
  end: usize,
  dots: usize,
  earlier: usize,
  earlierStride: usize,
  activation: i32,
): void {
  do {
    let slope = v128.load(dots)
    v128.store(dots, f32x4.splat(0))
    slope = f32x4.add(slope, f32x4.shuffle(slope, slope, 2, 3, 0, 1))
    slope = f32x4.add(slope, f32x4.shuffle(slope, slope, 1, 0, 3, 2))
    if (activation !== RELU) {
      slope = f32x4.mul(slope, slopeAt(v128.load32_splat(entry, VALUE), activation))
    }
    v128.store32_lane(earlier + indexAt(entry) * earlierStride, flushed(slope), 0)
    entry += ENTRY
    dots += 16
  } while (entry < end)
}
