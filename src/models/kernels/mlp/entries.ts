export const ENTRY: usize = 8
export const VALUE: usize = 4

/** The address of a row's first entry. */
export function entryAt(starts: usize, entries: usize, row: usize): usize {
  return entries + usize(load<u32>(starts + row * 4)) * ENTRY
}

export function indexOf(entry: usize): usize {
  return load<u32>(entry)
}

export function setEntry(entry: usize, index: usize, value: f32): void {
  store<u32>(entry, index)
  store<f32>(entry, value, VALUE)
}

/** The same entries by column, by a counting sort. `columnStarts` has room for `columns + 2`. */
export function transpose(
  starts: usize,
  entries: usize,
  rows: usize,
  columns: usize,
  columnStarts: usize,
  columnEntries: usize,
): void {
  // Counts sit two places late and cursors one, so that used cursors are the next column's starts.
  memory.fill(columnStarts, 0, (columns + 2) * 4)
  for (let entry = entries, end = entryAt(starts, entries, rows); entry < end; entry += ENTRY) {
    const count = columnStarts + indexOf(entry) * 4
    store<u32>(count, load<u32>(count, 8) + 1, 8)
  }
  for (let count = columnStarts; count < columnStarts + columns * 4; count += 4) {
    store<u32>(count, load<u32>(count, 8) + load<u32>(count, 4), 8)
  }
  for (let row: usize = 0, entry = entries; row < rows; row++) {
    for (const end = entryAt(starts, entries, row + 1); entry < end; entry += ENTRY) {
      const cursor = columnStarts + indexOf(entry) * 4
      const place = load<u32>(cursor, 4)
      store<u32>(cursor, place + 1, 4)
      setEntry(columnEntries + usize(place) * ENTRY, row, load<f32>(entry, VALUE))
    }
  }
}
