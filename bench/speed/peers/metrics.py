"""Foldwise's metrics in plain NumPy, which skips the input checks and repeated sorts of scikit-learn's."""

import numpy as np


def two_class_metrics(labels, probabilities):
    """It takes no two probabilities to be equal."""
    counts = np.bincount(2 * labels + (probabilities > 0.5), minlength=4).astype(float)
    true_negatives, false_positives, false_negatives, true_positives = counts
    positives, negatives = counts[2:].sum(), counts[:2].sum()
    called = true_positives + false_positives
    agreement = true_positives * true_negatives - false_positives * false_negatives
    # Where the positives stand, from 1, with the likeliest row first.
    places = np.flatnonzero(labels[np.argsort(-probabilities)]) + 1
    found = np.arange(1, len(places) + 1)
    of_label = np.where(labels, probabilities, 1 - probabilities)
    return {
        "accuracy": (true_positives + true_negatives) / len(labels),
        "balanced_accuracy": (true_positives / positives + true_negatives / negatives) / 2,
        "matthews_correlation": agreement / np.sqrt(positives * negatives * called * (len(labels) - called)),
        "true_positive_rate": true_positives / positives,
        "true_negative_rate": true_negatives / negatives,
        "precision": true_positives / called,
        "f1": 2 * true_positives / (called + positives),
        "roc_auc": 1 - (places - found).sum() / (positives * negatives),
        "average_precision": (found / places).mean(),
        "log_loss": -np.log(of_label).mean(),
        "brier": ((1 - of_label) ** 2).mean(),
    }


def regression_metrics(labels, predictions):
    errors = labels - predictions
    mse, sizes, variance = errors @ errors / len(errors), np.abs(errors), labels.var()
    return {
        "mse": mse,
        "rmse": np.sqrt(mse),
        "mae": sizes.mean(),
        "relative_error": (sizes / np.abs(labels))[labels != 0].mean(),
        "r2": 1 - mse / variance,
        "explained_variance": 1 - (mse - errors.mean() ** 2) / variance,
    }


def trading_metrics(moves, sides, cost_bps, periods_per_year):
    """Of holding each bar's side, 1 or -1, for its move."""
    traded = np.abs(np.diff(sides, prepend=0))
    traded[-1] += 1
    gains = sides * moves
    returns = gains - cost_bps * 1e-4 * traded
    equity, mean = np.cumprod(1 + returns), returns.mean()
    return {
        "profit_per_decision": mean,
        "total_return": equity[-1] - 1,
        "sharpe": mean / returns.std(ddof=1) * np.sqrt(periods_per_year),
        "max_drawdown": 1 - (equity / np.maximum.accumulate(equity)).min(),
        "hit_rate": np.count_nonzero(gains > 0) / np.count_nonzero(gains),
        "trades": np.count_nonzero(traded),
        "turnover": traded.mean(),
        "exposure": np.count_nonzero(sides) / len(sides),
    }
