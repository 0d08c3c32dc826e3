import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { range } from '../../../src/base/rows.ts'
import { denseRows, matrixOf } from '../../../src/features/matrix.ts'
import { nodesOf, treeCount } from '../../../src/models/trees/ensemble.ts'
import { gradientBoosting } from '../../../src/models/trees/gradient-boosting.ts'
import { matrixFrom, targetFrom } from '../training.ts'
import { fitted, generated, largestGap } from './examples.ts'

const boost = (params, { features, target }, overrides) =>
  fitted(gradientBoosting, params, features, target, overrides)
const treesOf = ({ ensemble }) =>
  Array.from({ length: treeCount(ensemble) }, (_, tree) => nodesOf(ensemble, tree))
const featuresOf = (nodes) =>
  new Set(nodes.filter((node) => 'left' in node).map((node) => node.feature))

test('every fork has the gain of the best split that trying them all finds', () => {
  const cases = fc.record({
    seed: fc.nat(),
    count: fc.integer({ min: 2, max: 250 }),
    width: fc.integer({ min: 3, max: 19 }),
    reg_alpha: fc.constantFrom(0, 0.01, 2),
    reg_lambda: fc.constantFrom(0, 1, 30),
    min_child_weight: fc.constantFrom(0, 1, 6),
  })
  const check = ({ seed, count, width, ...params }) => {
    const { rows: whole, target } = generated(count, 0, seed, width)
    const rows = whole.map((row, at) =>
      row.map((value, index) => (index % 3 === 1 && (at + index) % 5 === 0 ? Number.NaN : value)),
    )
    const { state } = boost(
      { ...params, n_estimators: 1, max_depth: 5 },
      { features: matrixFrom(rows), target },
    )
    const [nodes] = treesOf(state)
    const sumOf = (some) => some.reduce((sum, row) => sum + target.values[row] - state.base, 0)
    const score = (sum, size) =>
      Math.max(0, Math.abs(sum) - params.reg_alpha) ** 2 / (size + params.reg_lambda)
    const bestGain = (some) => {
      const total = sumOf(some)
      let best = 0
      for (let feature = 0; feature < width; feature++) {
        const missing = some.filter((row) => Number.isNaN(rows[row][feature]))
        const sorted = some
          .filter((row) => !missing.includes(row))
          .sort((a, b) => rows[a][feature] - rows[b][feature])
        for (const start of [[], missing]) {
          let [sum, size] = [sumOf(start), start.length]
          for (const row of sorted) {
            sum += sumOf([row])
            if (Math.min(++size, some.length - size) < Math.max(1, params.min_child_weight))
              continue
            best = Math.max(
              best,
              score(sum, size) + score(total - sum, some.length - size) - score(total, some.length),
            )
          }
        }
      }
      return best
    }
    const visit = (index, some, depth) => {
      const node = nodes[index]
      expect(node.cover).toBe(some.length)
      if (depth < 5) expect(node.gain ?? 0).toBeCloseTo(bestGain(some), 3)
      if (!('left' in node)) return
      const isRight = (row) =>
        Number.isNaN(rows[row][node.feature])
          ? node.missingRight
          : rows[row][node.feature] >= node.threshold
      visit(
        node.left,
        some.filter((row) => !isRight(row)),
        depth + 1,
      )
      visit(node.left + 1, some.filter(isRight), depth + 1)
    }
    visit(0, [...range(0, count)], 0)
  }
  fc.assert(fc.property(cases, check), { seed: 1, numRuns: 40 })
})

// On dense rows, shallow trees grow level by level and others have a trunk. A sparse feature makes
// them all grow from lists of rows.
test.each([
  [33_003, 0, 7, { max_depth: 6, subsample: 0.8, colsample_bynode: 0.7, gamma: 3 }],
  [33_003, 2, 4, { max_depth: 6, subsample: 0.55, monotone_constraints: { x1: 1 } }],
  [9000, 3, 5, { max_depth: 4, colsample_bytree: 0.6, early_stopping_rounds: 3 }],
  [2000, 2, 6, { max_depth: 1, colsample_bylevel: 0.5 }],
  [3001, 0, 6, { max_depth: 9, subsample: 0.6, gamma: 1 }],
  [1024, 2, 5, { max_depth: 8, min_child_weight: 0 }],
])(
  'a tree is the same in any order of growth (%i rows, %i classes)',
  (count, classes, width, params) => {
    const { features, target } = generated(count, classes, 1, width)
    const [{ names, columns }] = features.blocks
    for (let row = 0; row < count; row += 7) columns[2][row] = Number.NaN
    const levels = { kind: 'one-hot', names: ['low', 'high'], codes: new Int32Array(count) }
    for (let row = 0; row < count; row++)
      levels.codes[row] = (row % 3) - +(target.values[row] > 0) - +(row % 3 > 1)
    const last = {
      kind: 'sparse',
      names: names.slice(-1),
      offsets: range(0, count + 1),
      indices: new Int32Array(count),
      values: columns.at(-1),
    }
    const others = { kind: 'dense', names: names.slice(0, -1), columns: columns.slice(0, -1) }
    const [dense, sparse] = [features.blocks, [others, last]].map((blocks) =>
      boost(
        { ...params, n_estimators: 4 },
        { features: matrixOf([levels, ...blocks], 'test'), target },
      ),
    )
    expect(largestGap(dense.predict(), sparse.predict())).toBe(0)
    expect(dense.state.curves).toEqual(sparse.state.curves)
    expect(dense.state.ensemble.starts).toEqual(sparse.state.ensemble.starts)
  },
)

test.each([3, 8])(
  'small categories on many rows give what their dense form gives (depth %i)',
  (max_depth) => {
    const count = 4500
    const random = new Random(1)
    const blocks = [2, 9, 0, 1, 40, 3, 5].map((levels) => ({
      kind: 'one-hot',
      names: Array.from({ length: levels }, (_, level) => `${level} of ${levels}`),
      codes: new Int32Array(count).map(() => random.below(levels + 1) - 1),
    }))
    const features = matrixOf(blocks, 'test')
    const rows = Array.from({ length: count }, (_, row) => denseRows(features, Int32Array.of(row)))
    const target = targetFrom(
      rows.map((row) => row.reduce((sum, value, at) => sum + value * Math.sin(at), 0)),
    )
    const params = { max_depth, n_estimators: 6, colsample_bytree: 0.4 }
    const [joined, dense] = [features, matrixFrom(rows.map((row) => [...row]))].map((features) =>
      boost(params, { features, target }).predict(),
    )
    expect(largestGap(joined, dense)).toBe(0)
  },
)

test.each([0, 2])(
  'predictions move only the way that a constraint allows (%i classes)',
  (classes) => {
    const data = generated(800, classes)
    const { predict } = boost(
      { n_estimators: 40, subsample: 0.7, monotone_constraints: { x0: 1, x1: -1 } },
      data,
    )
    for (const [feature, direction] of [
      [0, 1],
      [1, -1],
    ]) {
      for (const row of data.rows.slice(0, 20)) {
        const line = matrixFrom(
          Array.from({ length: 60 }, (_, step) => row.with(feature, step / 10 - 3)),
        )
        const along = predict(range(0, 60), line).filter((_, at) => classes === 0 || at % 2)
        expect(
          Math.min(...along.slice(1).map((value, at) => direction * (value - along[at]))),
        ).toBeGreaterThan(-1e-12)
        if (feature === 0) expect(along[59]).toBeGreaterThan(along[0])
      }
    }
  },
)

test.each([0, 2, 3])(
  'early stopping keeps the round with the least held-back loss (%i classes)',
  (classes) => {
    const data = generated(500, classes)
    const split = { train: range(0, 350), test: range(400, 500) }
    const params = { n_estimators: 500, early_stopping_rounds: 7, subsample: 0.8 }
    const { state, predict } = boost(params, data, { holdBack: () => split })
    const { validation, training } = gradientBoosting.explain(state).curves
    const best = validation.indexOf(Math.min(...validation))
    expect(validation).toHaveLength(best + 1 + 7)
    expect(treeCount(state.ensemble)).toBe((best + 1) * (classes === 3 ? 3 : 1))
    const lossOn = (rows) => {
      const predictions = predict(rows)
      const losses = [...rows].map((row, at) => {
        const label = data.target.values[row]
        return classes
          ? -Math.log(predictions[at * classes + label])
          : (predictions[at] - label) ** 2
      })
      return (losses.reduce((a, b) => a + b) / rows.length) ** (classes ? 1 : 0.5)
    }
    expect(validation[best]).toBeCloseTo(lossOn(split.test), 5)
    expect(training[best]).toBeCloseTo(lossOn(split.train), 5)
  },
)

test('trees learn from neither held-back nor purged rows', () => {
  const holdBack = () => ({ train: range(0, 350), test: range(400, 500) })
  const { state } = boost({ n_estimators: 1, early_stopping_rounds: 1 }, generated(500, 0), {
    holdBack,
  })
  expect(treesOf(state)[0][0].cover).toBe(350)
})

test('each tree draws its own share of rows and features', () => {
  const trees = treesOf(
    boost({ n_estimators: 50, subsample: 0.6, colsample_bytree: 0.3 }, generated(1000, 0, 1, 10))
      .state,
  )
  expect(trees.reduce((sum, [root]) => sum + root.cover, 0) / 50_000).toBeCloseTo(0.6, 2)
  expect(Math.max(...trees.map((nodes) => featuresOf(nodes).size))).toBe(3)
  expect(featuresOf(trees.flat()).size).toBe(10)
})

test('the nodes of a level share one draw of features', () => {
  const trees = treesOf(
    boost({ n_estimators: 20, max_depth: 2, colsample_bylevel: 0.2 }, generated(500, 0)).state,
  )
  expect(trees.map((nodes) => featuresOf(nodes.slice(1, 3)).size)).toEqual(Array(20).fill(1))
  expect(trees.some((nodes) => featuresOf(nodes).size === 2)).toBe(true)
})

test('max_bin cuts a feature at its quantiles', () => {
  const values = Array.from({ length: 1000 }, (_, row) => row ** 2)
  const data = { features: matrixFrom(values.map((value) => [value])), target: targetFrom(values) }
  const thresholds = treesOf(boost({ max_bin: 4 }, data).state)
    .flat()
    .flatMap((node) => node.threshold ?? [])
  expect(new Set(thresholds)).toEqual(new Set([250 ** 2, 500 ** 2, 750 ** 2]))
})

test('a value on a threshold goes right, and the number just below it left', () => {
  const edges = [-1, 0, 1]
  const below = [-1 - 2 ** -23, -(2 ** -149), 1 - 2 ** -24]
  const column = (values) => matrixFrom(values.map((value) => [value]))
  const { predict } = boost(
    { n_estimators: 1, learning_rate: 1, reg_lambda: 0 },
    { features: column([-2, ...edges]), target: targetFrom([0, 1, 2, 3]) },
  )
  expect([...predict(range(0, 7), column([...edges, ...below, -0]))]).toEqual([1, 2, 3, 0, 1, 2, 2])
})

test.each([50, 2.5])('a fit that diverges throws (learning_rate %f)', (learning_rate) => {
  expect(() => boost({ learning_rate }, generated(100, 0))).toThrow(/diverged by round \d+/)
})

test('the scale of the weights does not matter without penalties', () => {
  const data = generated(200, 2)
  const [large, small] = [1, 2 ** -60].map((weight) =>
    boost({ n_estimators: 5, max_depth: 3, reg_lambda: 0, min_child_weight: 0 }, data, {
      weights: new Float64Array(200).fill(weight),
    }).predict(),
  )
  expect(small).toEqual(large)
})

test('a constraint on a feature that this trial lacks changes nothing', () => {
  const data = generated(50, 2)
  expect(boost({ monotone_constraints: { absent: 1 } }, data).state).toEqual(boost({}, data).state)
})

test.each([
  [{ scale_pos_weight: 2 }, 3],
  [{ monotone_constraints: { x0: 1 } }, 3],
  [{ class_weight: 'balanced' }, 0],
])('%j is refused for %i classes', (params, classes) => {
  const check = () =>
    gradientBoosting.check(gradientBoosting.schema.parse(params), targetFrom([0], classes))
  expect(check).toThrow(Object.keys(params)[0])
})
