"""Replays boosting with `xgboost.train`, on matrices that are binned once for each fold."""

from job import CLASSES, FOLDS, JOB, THREADS, replay

from functools import cache

from absent import absent

absent("sklearn")

import examples
import xgboost

X, Y, IS_CATEGORY = examples.load()

FIXED = {
    "objective": {0: "reg:squarederror", 2: "binary:logistic"}.get(CLASSES, "multi:softprob"),
    "num_class": CLASSES if CLASSES > 2 else 0,
    "tree_method": "hist",
    # One category against the rest, as in Foldwise, without the cost of a column for each.
    "max_cat_to_onehot": 256,
    "nthread": THREADS,
    "verbosity": 0,
}


@cache
def matrices(fold):
    train, test = FOLDS[fold]
    types = ["c" if is_category else "q" for is_category in IS_CATEGORY]
    options = {"feature_types": types, "enable_categorical": True, "nthread": THREADS}
    return xgboost.QuantileDMatrix(X[train], Y[train], **options), X[test]


def predict(trial, fold):
    train, test = matrices(fold)
    params = {**FIXED, **trial["model"], "seed": JOB["seed"] + fold}
    rounds = params.pop("n_estimators")
    return xgboost.train(params, train, rounds).inplace_predict(test)


if __name__ == "__main__":
    replay(predict, Y)
