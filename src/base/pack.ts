/**
 * Plain data with typed arrays as one run of bytes, which threads share and the store keeps.
 *
 *     uint32 length of the JSON · the JSON · each array, little-endian, at a multiple of 8
 *
 * In the JSON an array is `{ "$array": type, "offset": bytes, "length": elements }`, and a number
 * that JSON lacks is `{ "$number": "NaN" }`. An object that has such a key of its own is
 * `{ "$entries": [[key, value], …] }`.
 */

const ARRAYS = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
}
const HEADER = 4

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8

function isMarked(part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return false
  return '$array' in part || '$number' in part || '$entries' in part
}

/** The result is in shared memory, so posting it to a thread copies nothing. */
export function pack(value: unknown): Uint8Array {
  const offsets = new Map<ArrayBufferView, number>()
  let arrayBytes = 0
  const json = JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part === 'number' && !Number.isFinite(part)) return { $number: String(part) }
    if (!ArrayBuffer.isView(part))
      return isMarked(part) ? { $entries: Object.entries(part as object) } : part
    if (!offsets.has(part)) {
      offsets.set(part, arrayBytes)
      arrayBytes += aligned(part.byteLength)
    }
    const array = part as Uint8Array
    return { $array: array[Symbol.toStringTag], offset: offsets.get(part), length: array.length }
  })
  const text = Buffer.from(json)
  const start = aligned(HEADER + text.length)
  const bytes = new Uint8Array(new SharedArrayBuffer(start + arrayBytes))
  new DataView(bytes.buffer).setUint32(0, text.length, true)
  bytes.set(text, HEADER)
  for (const [array, offset] of offsets) {
    bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), start + offset)
  }
  return bytes
}

/** The arrays of the result are views of `packed`, unless it must be copied to align them. */
export function unpack<Value>(packed: Uint8Array): Value {
  const { buffer, byteOffset } = packed.byteOffset % 8 === 0 ? packed : new Uint8Array(packed)
  const textBytes = new DataView(buffer, byteOffset).getUint32(0, true)
  const start = byteOffset + aligned(HEADER + textBytes)
  const json = Buffer.from(buffer, byteOffset + HEADER, textBytes).toString()
  return JSON.parse(json, (_key, part) => {
    if (!isMarked(part)) return part
    if (part.$number) return Number(part.$number)
    if (part.$entries) return Object.fromEntries(part.$entries)
    const View = ARRAYS[part.$array as keyof typeof ARRAYS]
    return new View(buffer as ArrayBuffer, start + part.offset, part.length)
  })
}
