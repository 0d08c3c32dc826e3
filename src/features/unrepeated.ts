import { denseBlock } from './inputs.ts'
import type { Block, OneHotBlock } from './matrix.ts'

/** Leaves out the features that earlier blocks had, for sets that name features alike. */
export class Unrepeated {
  /** A column of numbers may be called `region=EU`, and is no category for that. */
  readonly #numbers = new Set<string>()
  readonly #categories = new Set<string>()

  /** The block itself if all of it is new, and none if nothing is. */
  of(block: Block): Block[] {
    if (block.kind === 'sparse') return [block]
    const seen = block.kind === 'dense' ? this.#numbers : this.#categories
    const fresh: number[] = []
    for (const [at, name] of block.names.entries()) {
      if (!seen.has(name)) fresh.push(at)
      seen.add(name)
    }
    if (fresh.length === block.names.length) return [block]
    if (fresh.length === 0) return []
    if (block.kind === 'one-hot') return [someCategories(block, fresh)]
    return [denseBlock(fresh.map((at) => [block.names[at], block.columns[at]]))]
  }
}

function someCategories({ names, codes }: OneHotBlock, kept: readonly number[]): OneHotBlock {
  const places = names.map((_, code) => kept.indexOf(code))
  return {
    kind: 'one-hot',
    names: kept.map((code) => names[code]),
    codes: codes.map((code) => (code < 0 ? -1 : places[code])),
  }
}
