"""Replays backtests of ridge in whole-array NumPy. A backtest pools the folds, so workers take trials."""

from job import FOLDS, JOB, TRIALS, pool

import json

import examples
import numpy as np
from metrics import regression_metrics, trading_metrics

X, Y, _ = examples.load()
MOVES = np.expm1(Y[np.concatenate([test for _, test in FOLDS])])


def prepared(train, test):
    features, labels = X[train].astype(float), Y[train]
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    features = (features - mean) / deviation
    return features.T @ features, features.T @ labels, labels.mean(), (X[test] - mean) / deviation, Y[test]


PREPARED = [prepared(*fold) for fold in FOLDS]


def score(trial):
    predictions = []
    for products, with_labels, intercept, test, labels in PREPARED:
        penalty = trial["model"]["alpha"] * np.eye(len(products))
        predictions.append(test @ np.linalg.solve(products + penalty, with_labels) + intercept)
        regression_metrics(labels, predictions[-1])
    sides = np.sign(np.concatenate(predictions))
    return trading_metrics(MOVES, sides, **JOB["backtest"])[JOB["objective"]]


with pool() as workers:
    scores = list(workers.map(score, TRIALS, chunksize=max(1, len(TRIALS) // 20)))
print(json.dumps({"mean": np.mean(scores)}))
