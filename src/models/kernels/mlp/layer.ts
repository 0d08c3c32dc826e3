// The layer in hand. index.ts describes the layout.

export let inputs: usize = 0
export let weights: usize = 0
export let sums: usize = 0
export let stride: usize = 0
export let span: usize = 0

export function useLayer(
  inputCount: usize,
  weightsAt: usize,
  sumsAt: usize,
  strideBytes: usize,
  spanBytes: usize,
): void {
  inputs = inputCount
  weights = weightsAt
  sums = sumsAt
  stride = strideBytes
  span = spanBytes
}
