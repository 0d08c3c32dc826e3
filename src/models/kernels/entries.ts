// Sparse rows.
//
//   starts    u32[rows + 1]      row r owns the entries from starts[r] up to starts[r + 1]
//   entries   { index: u32, value: f32 }[]

export const ENTRY: usize = 8
export const VALUE: usize = 4

/** The address of a row's first entry. */
export function firstEntry(starts: usize, entries: usize, row: usize): usize {
  return entries + usize(load<u32>(starts + row * 4)) * ENTRY
}

export function indexAt(entry: usize): usize {
  return load<u32>(entry)
}

export function valueAt(entry: usize): f32 {
  return load<f32>(entry, VALUE)
}

export function setEntry(entry: usize, index: usize, value: f32): void {
  store<u32>(entry, index)
  store<f32>(entry, value, VALUE)
}
