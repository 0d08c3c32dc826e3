/** A seeded generator: Doty-Humphrey's sfc32, which is the same on every platform. */
export class Random {
  #a = 0x9e3779b9 | 0
  #b = 0x243f6a88 | 0
  #c = 0xb7e15162 | 0
  #counter = 1

  /** Each list of keys, such as `(seed, 'folds', repeat)`, gives a stream of its own. */
  constructor(...keys: (number | string)[]) {
    for (const character of keys.join('\0')) {
      this.#a ^= character.charCodeAt(0)
      for (let round = 0; round < 4; round++) this.uint32()
    }
    for (let round = 0; round < 12; round++) this.uint32()
  }

  uint32(): number {
    const drawn = (this.#a + this.#b + this.#counter) | 0
    this.#counter = (this.#counter + 1) | 0
    this.#a = this.#b ^ (this.#b >>> 9)
    this.#b = (this.#c + (this.#c << 3)) | 0
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + drawn) | 0
    return drawn >>> 0
  }

  /** Uniform on [0, 1). */
  float(): number {
    return this.uint32() / 2 ** 32
  }

  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    return Math.floor(this.float() * count)
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.float())) * Math.cos(2 * Math.PI * this.float())
  }

  /** Shuffles `items` in place and returns them. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1)
      const held = items[last]
      items[last] = items[other]
      items[other] = held
    }
    return items
  }
}
