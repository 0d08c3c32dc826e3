import { sum } from '../../src/base/moments.ts'
import { Random } from '../../src/base/random.ts'
import type { Dimension, Params } from '../../src/search/space.ts'
import { noise, type Task } from './task.ts'

function floats(count: number, prefix = 'x', when?: Dimension['when']): Dimension[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `${prefix}${index}`,
    distribution: { float: [0, 1] },
    when,
  }))
}

/** The distances of `x0`, `x1`, … from an optimum that each seed puts somewhere else. */
function offsets(seed: number, count: number, prefix = 'x'): (params: Params) => number[] {
  const random = new Random(seed, 'optimum', prefix)
  const optimum = Array.from({ length: count }, () => 0.1 + 0.8 * random.float())
  return (params) => optimum.map((best, index) => Number(params[`${prefix}${index}`]) - best)
}

/** A task on the unit cube whose loss depends on the distances from the optimum. */
function shifted(name: string, count: number, loss: (gaps: number[]) => number): Task {
  return {
    name,
    heldOut: false,
    space: floats(count),
    objective(seed) {
      const gaps = offsets(seed, count)
      return (params) => loss(gaps(params))
    },
  }
}

const HARTMANN = [
  { depth: 1, a: [10, 3, 17, 3.5, 1.7, 8], p: [1312, 1696, 5569, 124, 8283, 5886] },
  { depth: 1.2, a: [0.05, 10, 17, 0.1, 8, 14], p: [2329, 4135, 8307, 3736, 1004, 9991] },
  { depth: 3, a: [3, 3.5, 1.7, 10, 17, 8], p: [2348, 1451, 3522, 2883, 3047, 6650] },
  { depth: 3.2, a: [17, 8, 0.05, 10, 0.1, 14], p: [4047, 8828, 8732, 5743, 1091, 381] },
]

const hartmann: Task = {
  name: 'hartmann-6',
  heldOut: false,
  space: floats(6),
  objective: () => (params) => {
    const wells = HARTMANN.map(({ depth, a, p }) => {
      const squares = a.map((scale, i) => scale * (Number(params[`x${i}`]) - p[i] / 1e4) ** 2)
      return depth * Math.exp(-sum(squares))
    })
    return 3.32237 - sum(wells)
  },
}

const rosenbrock = shifted('rosenbrock-4', 4, (gaps) => {
  const x = gaps.map((gap) => 1 + 5 * gap)
  return sum(x.slice(1).map((next, i) => 100 * (next - x[i] ** 2) ** 2 + (1 - x[i]) ** 2))
})

const rastrigin = shifted('rastrigin-12', 12, (gaps) =>
  sum(gaps.map((gap) => (10 * gap) ** 2 + 10 - 10 * Math.cos(20 * Math.PI * gap))),
)

const ackley = shifted('ackley-5', 5, (gaps) => {
  const radius = Math.sqrt(sum(gaps.map((gap) => (30 * gap) ** 2)) / gaps.length)
  const ripple = sum(gaps.map((gap) => Math.cos(60 * Math.PI * gap))) / gaps.length
  return 20 + Math.E - 20 * Math.exp(-0.2 * radius) - Math.exp(ripple)
})

const KINDS = ['a', 'b', 'c', 'd', 'e']

/** Choices that interact with numbers, parameters that do nothing, noise, and a failing corner. */
const mixed: Task = {
  name: 'mixed-noisy-11',
  heldOut: false,
  space: [
    { name: 'kind', distribution: { choice: KINDS } },
    { name: 'mode', distribution: { choice: KINDS.slice(0, 3) } },
    { name: 'flag', distribution: { choice: [true, false] } },
    { name: 'rate', distribution: { float: [1e-5, 1], log: true } },
    { name: 'depth', distribution: { int: [1, 12] } },
    { name: 'width', distribution: { int: [8, 1024], log: true } },
    ...floats(5),
  ],
  objective(seed) {
    const random = new Random(seed, 'mixed')
    const [kinds, modes] = [5, 3].map((count) => random.shuffle(KINDS.slice(0, count)))
    const gaps = offsets(seed, 2)
    return (params) => {
      const [rate, depth] = [Math.log10(Number(params.rate)), Number(params.depth)]
      if (rate + depth / 12 > -0.3) return Number.NaN
      const kind = kinds.indexOf(String(params.kind))
      const choices = 0.12 * kind + 0.1 * modes.indexOf(String(params.mode))
      const fit = Math.log1p((rate + 1.7 + 0.3 * kind) ** 2) + 0.02 * (depth - 8) ** 2
      const size = 0.05 * Math.abs(Math.log2(Number(params.width)) - 8)
      const rest = sum(gaps(params).map((gap) => gap ** 2))
      return choices + 0.5 * fit + size + rest + 0.02 * noise(seed, params)
    }
  },
}

/** Three models, of which the best is the hardest to tune, and two feature sets to switch. */
const conditional: Task = {
  name: 'conditional-16',
  heldOut: false,
  space: [
    { name: 'model', distribution: { choice: ['a', 'b', 'c'] } },
    ...['a', 'b', 'c'].flatMap((is, index) => floats(1 + 2 * index, is, { name: 'model', is })),
    ...['f', 'g'].flatMap((name) => [
      { name, distribution: { choice: [true, false] } },
      ...floats(2, name, { name, is: true }),
    ]),
  ],
  objective(seed) {
    const bowl = (count: number, prefix: string): ((params: Params) => number) => {
      const gaps = offsets(seed, count, prefix)
      return (params) => sum(gaps(params).map((gap, index) => gap ** 2 / (1 + index / 2)))
    }
    const models = { a: bowl(1, 'a'), b: bowl(3, 'b'), c: bowl(5, 'c') }
    const floors = { a: 0.25, b: 0.12, c: 0 }
    const [f, g] = [bowl(2, 'f'), bowl(2, 'g')]
    return (params) => {
      const model = params.model as keyof typeof models
      const features = (params.f ? f(params) : 0.15) + (params.g ? 0.05 + g(params) : 0)
      return floors[model] + models[model](params) + features
    }
  },
}

/** Twenty parameters whose weights halve every second one, under noise. */
const sparse: Task = {
  name: 'sparse-noisy-20',
  heldOut: true,
  space: floats(20),
  objective(seed) {
    const gaps = offsets(seed, 20)
    return (params) =>
      sum(gaps(params).map((gap, index) => Math.abs(gap) * 2 ** (-index / 2))) +
      0.02 * noise(seed, params)
  },
}

/** A choice among four terraced valleys, each with parameters of its own and two shared ones. */
const terraces: Task = {
  name: 'conditional-terraces-12',
  heldOut: true,
  space: [
    { name: 'valley', distribution: { choice: KINDS.slice(0, 4) } },
    { name: 'count', distribution: { int: [1, 40] } },
    ...floats(2),
    ...KINDS.slice(0, 4).flatMap((is) => floats(2, is, { name: 'valley', is })),
  ],
  objective(seed) {
    const valleys = new Random(seed, 'valleys').shuffle(KINDS.slice(0, 4))
    const own = valleys.map((valley) => offsets(seed, 2, valley))
    const shared = offsets(seed, 2)
    return (params) => {
      const place = valleys.indexOf(String(params.valley))
      const [[a, b], [x, y]] = [own[place](params), shared(params)]
      const steps = Math.floor(12 * Math.abs(a + x)) + Math.floor(12 * Math.abs(b - y))
      const count = Math.abs(Math.log(Number(params.count) / (6 + 5 * place)))
      return 0.1 * place + 0.05 * steps + 0.2 * count + x ** 2 + y ** 2 + 0.01 * noise(seed, params)
    }
  },
}

export const FUNCTIONS: readonly Task[] = [
  hartmann,
  rosenbrock,
  rastrigin,
  mixed,
  conditional,
  { ...ackley, heldOut: true },
  sparse,
  terraces,
]
