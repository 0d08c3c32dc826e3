import { ENTRY, firstEntry, indexAt, setEntry, valueAt } from '../entries'

/** Writes the entries of some rows by column, by a counting sort. `columnStarts` has room for `columns + 2`. */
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
  for (let entry = entries, end = firstEntry(starts, entries, rows); entry < end; entry += ENTRY) {
    const count = columnStarts + indexAt(entry) * 4
    store<u32>(count, load<u32>(count, 8) + 1, 8)
  }
  for (let count = columnStarts; count < columnStarts + columns * 4; count += 4) {
    store<u32>(count, load<u32>(count, 8) + load<u32>(count, 4), 8)
  }
  for (let row: usize = 0, entry = entries; row < rows; row++) {
    for (const end = firstEntry(starts, entries, row + 1); entry < end; entry += ENTRY) {
      const cursor = columnStarts + indexAt(entry) * 4
      const place = load<u32>(cursor, 4)
      store<u32>(cursor, place + 1, 4)
      setEntry(columnEntries + usize(place) * ENTRY, row, valueAt(entry))
    }
  }
}
