import { isValue, kindOf } from '../spelling/kind.ts'
import { type Fields, isFields } from './records.ts'

/** The rows of a list, of a list inside a wrapper, or of the layouts that pandas writes. */
export function rowsOf(document: unknown): unknown[] {
  if (!isFields(document)) return Array.isArray(document) ? document : []
  const { columns, index, data } = document
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    if (!Array.isArray(index) || isCounter(index)) return [columns, ...data]
    return [['index', ...columns], ...data.map((row, at) => [index[at], ...row])]
  }
  const parts = Object.values(document)
  const lists = parts.filter(Array.isArray).sort((a, b) => b.length - a.length)
  const wrapped = lists.find((list) => typeof list[0] === 'object' && list[0] !== null)
  if (wrapped) return wrapped
  if (lists.length > 0 && lists.every((list) => list.length === lists[0].length)) {
    const entries = Object.entries(document).filter(([, part]) => Array.isArray(part))
    return transposed(entries as [string, Fields][], Object.keys(lists[0]))
  }
  if (parts.length === 0 || !parts.every(isFields)) return [document]
  const entries = Object.entries(document as Record<string, Fields>)
  const tables = parts.filter(
    (part) => Object.keys(part).length > 1 && Object.values(part).every(isFields),
  )
  if (tables.length === 1) return rowsOf(tables[0])
  // Row labels are numbers or times, where column names are words.
  const areLabels = (fields: Fields): boolean =>
    Object.keys(fields).every((key) => isValue(kindOf(key)))
  if (areLabels(document) && !areLabels(parts[0])) {
    const keepsIndex = !isCounter(Object.keys(document))
    return entries.map(([key, row]) => (keepsIndex ? { index: key, ...row } : row))
  }
  return transposed(entries, [...new Set(parts.flatMap(Object.keys))])
}

function transposed(columns: readonly [string, Fields][], keys: readonly string[]): Fields[] {
  const keepsIndex = !isCounter(keys)
  return keys.map((key) => ({
    ...(keepsIndex && { index: key }),
    ...Object.fromEntries(columns.map(([name, cells]) => [name, cells[key]])),
  }))
}

function isCounter(keys: readonly unknown[]): boolean {
  return keys.every((key, at) => String(key) === String(at))
}
