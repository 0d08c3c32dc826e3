import { LRUCache } from 'lru-cache'
import { pack, unpack } from './pack.ts'

interface Entry {
  readonly value: unknown
  /** The memory behind its typed arrays, which other entries may point into too. */
  readonly buffers: Set<ArrayBufferLike>
  /** All the rest. */
  bytes: number
}

/** Entries in shared memory, by key. Posting them to a thread copies nothing. */
export type Parcels = Map<string, Uint8Array>

const MOST_ENTRIES = 50_000

/** Keeps the results of pure work within a memory budget. A hit or a miss changes no result. */
export class Cache {
  #shelf: Shelf
  #prefix = ''
  readonly #adopted = new Map<string, unknown>()
  #outbox?: Parcels

  constructor(budgetBytes: number = 384 * 2 ** 20) {
    this.#shelf = new Shelf(budgetBytes)
  }

  /** A cache with keys of its own, within this one's budget. */
  within(): Cache {
    const scoped = new Cache()
    scoped.#shelf = this.#shelf
    scoped.#prefix = `${this.#shelf.scopes++}|`
    return scoped
  }

  /** `key` must name all that `compute` depends on. Callers never change the value. */
  get<Value>(key: string, compute: () => Value): Value {
    const hit = this.#shelf.entries.get(this.#prefix + key)
    if (hit) return hit.value as Value
    const value = compute()
    this.#shelf.add(this.#prefix + key, value)
    return value
  }

  /** As `get`, for plain data that no fold changes. One thread's copy may then serve them all. */
  share<Value>(key: string, compute: () => Value): Value {
    if (this.#outbox && !this.#adopted.has(key)) {
      const parcel = pack(compute())
      this.#outbox.set(key, parcel)
      this.#adopted.set(key, unpack(parcel))
    }
    return (this.#adopted.get(key) as Value) ?? this.get(key, compute)
  }

  /** Whatever `work` shares in a new cache. */
  static parcelsOf(work: (cache: Cache) => void): Parcels {
    const cache = new Cache()
    cache.#outbox = new Map()
    work(cache)
    return cache.#outbox
  }

  /** They count against no budget, and stay for as long as this cache does. */
  adopt(parcels: Parcels): void {
    for (const [key, parcel] of parcels) this.#adopted.set(key, unpack(parcel))
  }
}

/** Each fold's features point to the same columns, so a buffer counts once however many hold it. */
class Shelf {
  readonly entries = new LRUCache<string, Entry>({
    maxSize: MOST_ENTRIES,
    sizeCalculation: () => 1,
    dispose: (entry) => this.#count(entry, -1),
  })
  scopes = 0
  readonly #holders = new Map<ArrayBufferLike, number>()
  #bytes = 0

  constructor(readonly budgetBytes: number) {}

  add(key: string, value: unknown): void {
    const entry: Entry = { value, buffers: new Set(), bytes: 64 + key.length }
    if (this.budgetBytes < Infinity) measure(value, entry)
    let whole = entry.bytes
    for (const buffer of entry.buffers) whole += buffer.byteLength
    if (whole > this.budgetBytes) return
    this.#count(entry, 1)
    this.entries.set(key, entry)
    while (this.#bytes > this.budgetBytes) this.entries.pop()
  }

  #count({ buffers, bytes }: Entry, change: 1 | -1): void {
    this.#bytes += change * bytes
    for (const buffer of buffers) {
      const before = this.#holders.get(buffer) ?? 0
      const after = before + change
      if (after > 0) this.#holders.set(buffer, after)
      else this.#holders.delete(buffer)
      if (before === 0 || after === 0) this.#bytes += change * buffer.byteLength
    }
  }
}

function measure(value: unknown, entry: Entry): void {
  if (typeof value === 'string') entry.bytes += 16 + 2 * value.length
  else if (typeof value !== 'object' || value === null) entry.bytes += 8
  else if (ArrayBuffer.isView(value)) {
    entry.bytes += 64
    // Shared memory holds the data set and parcels, which are there whether we point to them or not.
    if (!(value.buffer instanceof SharedArrayBuffer)) entry.buffers.add(value.buffer)
  } else {
    entry.bytes += 32
    for (const part of value instanceof Map ? value : Object.values(value)) measure(part, entry)
  }
}
