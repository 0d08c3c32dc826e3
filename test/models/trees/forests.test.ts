import { DecisionTreeClassifier } from 'ml-cart'
import { RandomForestRegression } from 'ml-random-forest'
import { expect, test } from 'vitest'
import { range } from '../../../src/base/rows.ts'
import { adaboost } from '../../../src/models/trees/adaboost.ts'
import { decisionTree } from '../../../src/models/trees/decision-tree.ts'
import { eachLeaf } from '../../../src/models/trees/predict.ts'
import { randomForest } from '../../../src/models/trees/random-forest.ts'
import { matrixFrom, targetFrom } from '../training.ts'
import { fitted, generated, largestGap } from './examples.ts'

const rmse = (predictions, labels) =>
  Math.hypot(...predictions.map((value, at) => value - labels[at])) / Math.sqrt(labels.length)

test('a tree classifies as ml-cart does', () => {
  const { rows, features, target } = generated(200, 2)
  const peer = new DecisionTreeClassifier({ maxDepth: 3, minNumSamples: 1, gainThreshold: 0 })
  peer.train(rows, [...target.values])
  const ours = fitted(decisionTree, { max_depth: 3 }, features, target).predict()
  expect(rows.map((_, row) => +(ours[2 * row + 1] > 0.5))).toEqual(peer.predict(rows))
})

test('a forest is as accurate as ml-random-forest', () => {
  const { rows, features, target } = generated(500, 0, 1, 3)
  const labels = [...target.values]
  const peer = new RandomForestRegression({
    nEstimators: 15,
    maxFeatures: 3,
    replacement: false,
    seed: 1,
    noOOB: true,
  })
  peer.train(rows.slice(0, 120), labels.slice(0, 120))
  const ours = fitted(randomForest, { n_estimators: 15 }, features, target, { rows: range(0, 120) })
  const theirs = rmse(peer.predict(rows.slice(120)), labels.slice(120))
  expect(rmse(ours.predict(range(120, 500)), labels.slice(120))).toBeLessThan(1.05 * theirs)
})

test.each([0, 2, 7])(
  'a full tree recalls every one of 6,000 distinct rows (%i classes)',
  (classes) => {
    const { features, target } = generated(6000, classes)
    const expected = classes
      ? [...target.values].flatMap((label) =>
          [...range(0, classes)].map((index) => +(index === label)),
        )
      : target.values
    expect(largestGap(fitted(decisionTree, {}, features, target).predict(), expected)).toBe(0)
  },
)

test('a forest of over a million nodes, each tree of which knows every row, recalls them all', () => {
  const { features, target } = generated(6000, 0)
  const { state, predict } = fitted(
    randomForest,
    { bootstrap: false, max_features: 0.2, max_bin: 6000 },
    features,
    target,
  )
  expect(state.ensemble.starts.at(-1)).toBe(100 * (2 * 6000 - 1))
  expect(largestGap(predict(), target.values)).toBeLessThan(1e-12)
})

test('a tree as deep as its rows are many is grown', () => {
  const labels = Array.from({ length: 3000 }, (_, row) => row % 2)
  const { predict } = fitted(
    decisionTree,
    {},
    matrixFrom(labels.map((_, row) => [row])),
    targetFrom(labels),
  )
  expect([...predict()]).toEqual(labels)
})

test.each([[[1, 1, 1, 1]], [[0, 5, 0.5, 0, 2.5, 0]]])(
  'rows are drawn in proportion to %j',
  (weights) => {
    // Each row is a class of its own, and all share one leaf.
    const shares = fitted(
      randomForest,
      { n_estimators: 1, max_samples: 100_000 },
      matrixFrom(weights.map(() => [0])),
      targetFrom([...weights.keys()], weights.length),
      { weights: Float64Array.from(weights) },
    ).predict(range(0, 1))
    const total = weights.reduce((a, b) => a + b)
    expect(
      largestGap(
        shares,
        weights.map((weight) => weight / total),
      ),
    ).toBeLessThan(0.005)
    expect([...shares].map(Boolean)).toEqual(weights.map(Boolean))
  },
)

test('a balanced forest gives a rare class half the probability where features say nothing', () => {
  const target = targetFrom(
    Array.from({ length: 500 }, (_, row) => +(row < 50)),
    2,
  )
  const { predict } = fitted(
    randomForest,
    { class_weight: 'balanced' },
    matrixFrom(Array(500).fill([0])),
    target,
  )
  expect(predict()[1]).toBeCloseTo(0.5, 1)
})

test('AdaBoost.R2 predicts the weighted median of its trees, and beats one of them', () => {
  const { features, target } = generated(1000, 0)
  const [training, rows] = [{ rows: range(0, 700) }, range(700, 1000)]
  const { state, predict } = fitted(adaboost, {}, features, target, training)
  const leaves = eachLeaf(state.ensemble, { features, rows })
  const says = [...state.says]
  const medians = [...rows].map((_, at) => {
    const votes = says
      .map((say, tree) => [leaves[at * says.length + tree], say])
      .sort(([a], [b]) => a - b)
    let lacking = says.reduce((a, b) => a + b) / 2
    return votes.find(([, say]) => {
      lacking -= say
      return lacking <= 0
    })[0]
  })
  expect([...predict(rows)]).toEqual(medians)
  const tree = fitted(decisionTree, { max_depth: 3 }, features, target, training).predict(rows)
  const labels = target.values.slice(700)
  expect(rmse(medians, labels)).toBeLessThan(rmse(tree, labels))
})

test.each([
  [{ criterion: 'gini' }, 0, 'use squared_error'],
  [{ criterion: 'squared_error' }, 2, 'use gini or entropy'],
  [{ bootstrap: false, max_samples: 0.5 }, 2, 'needs bootstrap'],
])('%j is refused for %i classes', (params, classes, message) => {
  expect(() =>
    randomForest.check(randomForest.schema.parse(params), targetFrom([0], classes)),
  ).toThrow(message)
})
